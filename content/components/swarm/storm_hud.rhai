const ICON_WIDTH = 9;
const BAR_WIDTH = 96;

fn on_tick(msg) {
    let firefly = this.storm_hud.firefly;
    fill(this.child("lives"), if firefly == () { 0 } else { firefly.health.current * ICON_WIDTH });
    fill(this.child("flares"), if firefly == () { 0 } else { firefly.firefly.flares * ICON_WIDTH });

    let queen = this.storm_hud.queen;
    let fighting = queen != () && queen.moth_queen.phase > 0;
    fill(this.child("bar"), if fighting { BAR_WIDTH * queen.health.current / queen.health.max } else { 0 });
    fill(this.child("track"), if fighting { BAR_WIDTH + 2 } else { 0 });
}

fn on_queen_phase(msg) {
    let phases = this.storm_hud.queen.moth_queen.phases;
    let title = this.child("title");
    title.text.text = `${msg.phase}/${phases.len()}  ${phases[msg.phase - 1].title}`;
}

// The offset keeps the left end in place.
fn fill(gauge, width) {
    gauge.sprite.visible = width > 0;
    gauge.sprite.size.x = width;
    gauge.sprite.offset.x = width / 2.0;
}
