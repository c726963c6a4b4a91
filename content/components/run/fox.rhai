// A traveller brings its camera along, and gets no `start` in the next level.
fn on_arrive(msg) {
    let view = msg.sender.camera;
    this.camera.bounds_min = view.bounds_min;
    this.camera.bounds_max = view.bounds_max;
    this.camera.offset = view.offset;
    this.fox.haven = this.world_position;
    this.health.current = this.health.max;
}

fn on_stay_behind(msg) { this.remove("traveller"); }

fn on_lamp_lit(msg) { this.fox.haven = msg.sender.world_position; }

fn on_bounce(msg) {
    this.body.velocity.y = -(if this.platformer.jump { this.fox.high_bounce } else { this.fox.bounce });
}

fn on_soak(msg) {
    create("run/fx/splash", this.world_position);
    send(this, "damage");
    after(0.6, "rescue");
}

fn on_rescue(msg) {
    if this.health.current == 0 { return; }
    this.transform.position = this.fox.haven;
    this.body.velocity = vec2(0, 0);
}

// The fox stays, because it carries the camera.
fn on_died(msg) {
    msg.cancel();
    send(this, "halt");
    send(this, "hurt");
    this.collider.enabled = false;
    this.body.velocity = vec2(0, -260);
    after(1, "give_up");
}

fn on_give_up(msg) { send(this.fox.referee, "lose"); }
