fn on_take_wing(msg) { this.feather_power.active = true; }

fn on_tick(msg) {
    let power = this.feather_power;
    if !power.active { return; }
    // A fresh press may still be a late jump off a ledge, which braking would spoil.
    let wishes = this.platformer.jump && !pressed("jump");
    let glides = wishes && !this.platformer.grounded && this.body.velocity.y >= power.sink_speed;
    if glides { this.body.velocity.y = power.sink_speed; }
    let plume = power.plume;
    plume.sprite.visible = glides;
    plume.particles.emitting = glides;
}
