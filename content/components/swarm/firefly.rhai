fn on_tick(msg) {
    this.topdown.speed = if held("fire") { this.firefly.firing_speed } else { this.firefly.speed };
    if held("fire") && !this.firefly.reloading {
        for side in [-3, 3] { create(this.firefly.shot, this.world_position + vec2(side, -6)); }
        play_sound("assets/sounds/shoot.wav", 0.15);
        this.firefly.reloading = true;
        after(this.firefly.reload, "reloaded");
    }
}

fn on_reloaded(msg) {
    this.firefly.reloading = false;
}

fn on_pressed(msg) {
    if msg.action == "jump" && this.firefly.flares > 0 {
        this.firefly.flares -= 1;
        this.health.recovering = max(this.health.recovering, 1);
        create(this.firefly.flare, this.world_position);
        play_sound("assets/sounds/fireball.wav");
    }
}

fn on_gain_flare(msg) {
    this.firefly.flares += 1;
}

fn on_hurt(msg) {
    create(this.firefly.mercy, this.world_position);
    play_sound("assets/sounds/hurt.wav");
    for view in tagged("airspace") { send(view, "shake"); }
}

fn on_died(msg) {
    create("swarm/downfall", this.world_position);
}
