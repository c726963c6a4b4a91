const WARNING = 0.7;
const FLICKERS_A_SECOND = 6;

fn on_tick(msg) {
    this.glimmer.clock += msg.dt;
    let glimmer = this.glimmer;
    let left = glimmer.solid_for - (glimmer.clock + glimmer.head_start) % glimmer.period;
    let is_dim = left < WARNING && fraction(left * FLICKERS_A_SECOND) < 0.5;
    this.tilemap.collides = left > 0;
    this.tilemap.color = if left <= 0 { "#ffffff30" } else if is_dim { "#ffffff90" } else { "#ffffff" };
}
