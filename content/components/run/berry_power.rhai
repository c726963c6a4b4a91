fn on_grow(msg) {
    if !this.berry_power.active { this.resize(true); }
}

fn on_damage(msg) {
    if !this.berry_power.active || this.health.recovering > 0 { return; }
    msg.cancel();
    this.resize(false);
    this.health.recovering = this.health.recovery;
    send(this, "hurt");
}

fn resize(big) {
    let power = this.berry_power;
    let scale = if big { power.scale } else { 1.0 };
    // The feet stay where they are.
    this.transform.position.y -= (scale - this.transform.scale.y) * this.collider.size.y / 2;
    this.transform.scale = vec2(scale, scale);
    this.platformer.jump_height += if big { power.extra_jump } else { -power.extra_jump };
    this.berry_power.active = big;
}
