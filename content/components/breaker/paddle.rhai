const SERVE_ANGLE = 20;

fn on_tick(msg) {
    let x = if pointer_moved() { pointer().x } else { this.transform.position.x };
    x += (strength("right") - strength("left")) * this.paddle.speed * msg.dt;
    let limit = this.paddle.reach - this.collider.size.x / 2;
    this.transform.position.x = clamp(x, -limit, limit);
}

fn on_load_ball(msg) {
    this.paddle.ball_speed = msg.speed;
    let spare = this.child("spare");
    spare.sprite.visible = true;
}

fn on_pressed(msg) {
    if this.paddle.ball_speed == 0 || msg.action !in ["fire", "jump"] { return; }
    let spare = this.child("spare");
    let heading = vec2(0, -1).rotated(if this.transform.position.x > 0 { -SERVE_ANGLE } else { SERVE_ANGLE });
    create(this.paddle.ball, spare.world_position, #{ prism_ball: #{ heading: heading, speed: this.paddle.ball_speed } });
    spare.sprite.visible = false;
    this.paddle.ball_speed = 0;
    emit("served");
}

fn on_returned(msg) {
    this.add("flash");
    play_sound("assets/sounds/bounce.wav");
}

fn on_widen(msg) {
    this.collider.size.x = this.paddle.wide_width;
    after(this.paddle.wide_seconds, "narrow");
}

fn on_narrow(msg) {
    this.collider.size.x = this.paddle.width;
}
