fn on_tick(msg) {
    let ground = this.platformer.ground;
    this.platformer.acceleration_time = if is_tagged(ground, "ice") { this.paws.ice_grip } else { this.paws.grip };
    if is_tagged(ground, "spring") {
        this.body.velocity.y = -this.paws.spring_speed;
        create("run/fx/sparkle", this.world_position + vec2(0, 9));
        play_sound("assets/sounds/bounce.wav");
    }
}

fn on_touch(msg) {
    if is_tagged(msg.other, "water") { send(this, "soak"); }
}

fn on_touching(msg) {
    if is_tagged(msg.other, "updraft") { this.body.velocity.y = min(this.body.velocity.y, -this.paws.updraft_speed); }
}

// There is no ground in the air, and a coin is gone before the fox hears of the touch.
fn is_tagged(thing, tag) { thing != () && thing.has_tag(tag) }
