fn on_pressed(msg) {
    if !this.topdown.input { return; }
    if msg.action == "fire" { this.attack(); }
    if msg.action == "jump" {
        let near = in_circle(this.world_position, this.adventurer.earshot);
        for other in near {
            if other.has_tag("talker") { send(other, "talk"); }
        }
    }
}

fn attack() {
    if this.animator.current.starts_with("attack") { return; }
    let facing = this.topdown.facing;
    this.blade.aim = #{ right: 0, down: 90, left: 180, up: 270 }[facing];
    let view = if facing == "left" || facing == "right" { "side" } else { facing };
    send(this, "play", #{ animation: "attack_" + view });
}

fn on_hurt(msg) {
    this.camera.shake = 3;
}

// The body stays, or the camera and the inventory would go with it.
fn on_died(msg) {
    msg.cancel();
    this.topdown.input = false;
    this.topdown["move"] = vec2(0, 0);
    this.collider.enabled = false;
    this.transform.rotation = 90;
    after(0.7, "fallen");
}
