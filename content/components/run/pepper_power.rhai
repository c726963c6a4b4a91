const MOST_IN_FLIGHT = 2;

fn on_ignite(msg) { this.kindle(true); }

fn on_pressed(msg) {
    let power = this.pepper_power;
    if !power.active || msg.action != power.action || tagged("fireball").len() >= MOST_IN_FLIGHT { return; }
    let velocity = vec2(this.platformer.facing * power.speed, 60);
    create(power.shot, this.world_position, #{ body: #{ velocity: velocity } });
    play_sound("assets/sounds/fireball.wav");
}

fn on_damage(msg) {
    if !this.pepper_power.active || this.health.recovering > 0 { return; }
    msg.cancel();
    this.kindle(false);
    this.health.recovering = this.health.recovery;
    send(this, "hurt");
}

fn kindle(lit) {
    let embers = this.pepper_power.embers;
    embers.particles.emitting = lit;
    this.sprite.color = if lit { "#ffb4a0" } else { "#ffffff" };
    this.pepper_power.active = lit;
}
