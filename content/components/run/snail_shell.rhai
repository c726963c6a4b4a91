fn on_stomped(msg) {
    this.remove("prowl");
    this.platformer.speed = this.snail_shell.speed;
    this.roll(0);
    play_sound("assets/sounds/stomp.wav");
}

fn on_touch(msg) {
    if this.snail_shell.state != "resting" || !msg.other.has("fox") { return; }
    msg.cancel();
    this.roll(if msg.other.world_position.x < this.world_position.x { 1 } else { -1 });
    play_sound("assets/sounds/kick.wav");
}

fn on_tick(msg) {
    if this.snail_shell.state == "sliding" && this.platformer.at_wall { this.roll(-this.platformer.facing); }
}

fn roll(direction) {
    let slides = direction != 0;
    let bumper = this.snail_shell.bumper;
    bumper.collider.enabled = slides;
    this.damager.amount = if slides { 1 } else { 0 };
    this.snail_shell.state = if slides { "sliding" } else { "resting" };
    this.platformer["move"] = direction;
    // Or the wall that it has just left would turn it again.
    this.platformer.at_wall = false;
}
