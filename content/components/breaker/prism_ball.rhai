// A flatter ball would take ages to come back.
const LEAST_CLIMB = 0.25;

fn on_tick(msg) {
    this.mirror(this.prism_ball.corner);
    this.prism_ball.corner = vec2(0, 0);
    let heading = this.prism_ball.heading.normalized;
    if abs(heading.y) < LEAST_CLIMB { heading.y = if heading.y < 0 { -LEAST_CLIMB } else { LEAST_CLIMB }; }
    this.prism_ball.heading = heading.normalized;
    this.body.velocity = heading.normalized * this.prism_ball.speed;
}

fn on_touch(msg) {
    if msg.other != () && msg.other.has("paddle") { this.leave(msg.other); } else { this.hit(msg); }
}

fn on_touching(msg) {
    this.hit(msg);
}

// The solver alone will not do: a brick may break at a touch, before it has pushed back.
fn hit(msg) {
    if msg.other != () && msg.other.collider.sensor { return; }
    // Corners wait for the tick, so that the seam between two bricks acts as the flat face that it seems.
    if msg.normal.x == 0 || msg.normal.y == 0 { this.mirror(msg.normal); } else { this.prism_ball.corner = msg.normal; }
}

fn mirror(normal) {
    let approach = this.prism_ball.heading.dot(normal);
    if approach < 0 { this.prism_ball.heading -= normal * (2 * approach); }
}

fn leave(paddle) {
    let ball = this.prism_ball;
    if ball.heading.y < 0 { return; }
    let side = (this.world_position.x - paddle.world_position.x) / (paddle.collider.size.x / 2);
    this.prism_ball.heading = vec2(0, -1).rotated(clamp(side, -1, 1) * ball.max_aim);
    this.prism_ball.speed = min(ball.speed + ball.speed_gain, ball.top_speed);
    send(paddle, "returned");
}

fn on_split(msg) {
    let ball = this.prism_ball;
    for turn in [-25, 25] {
        if tagged("ball").len() >= ball.max_balls { return; }
        create(this.type, this.world_position, #{ prism_ball: #{ heading: ball.heading.rotated(turn), speed: ball.speed } });
    }
}

fn on_slow(msg) {
    this.prism_ball.speed = min(this.prism_ball.speed, this.prism_ball.slow_speed);
}
