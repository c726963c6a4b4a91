// What sets the speed where nothing falls.
const USUAL_GRAVITY = 980.0;

fn on_start() {
    if !this.has("collider") && !this.has("tilemap") {
        this.add("collider", this.sprite_box());
    }
}

fn on_touch(msg) {
    let spring = this.spring;
    let other = msg.other_body;
    if !spring.enabled || other == () || other.body.kind != "dynamic" {
        return;
    }
    let up = this.world_direction(vec2(0, -1));
    let is_on_face = msg.normal.dot(up) < -0.5 || this.has("collider") && this.collider.sensor;
    if !is_on_face || msg.other.collider.sensor || spring.only_tag != "" && !other.has_tag(spring.only_tag) {
        return;
    }

    let velocity = other.body.velocity;
    let is_upright = abs(up.x) < 0.1;
    // Only a spring that points straight up or down leaves the run as it is.
    velocity = up * speed_for(other) + if is_upright { vec2(velocity.x, 0) } else { vec2(0, 0) };
    let seconds = if is_upright && !other.has("topdown") { 0.0 } else { spring.seconds };
    send(other, "launch_body", #{ velocity: velocity, seconds: seconds });
    send(this, "sprung", #{ other: other });
}

fn speed_for(other) {
    let height = this.spring.height;
    if other.has("topdown") {
        // It coasts and then brakes, and covers `height` in all.
        let seconds = this.spring.seconds;
        let braking = max(other.topdown.speed, 100.0) / max(other.topdown.acceleration_time, 0.01);
        return braking * (sqrt(seconds * seconds + 2 * height / braking) - seconds);
    }
    let pull = abs(gravity().y * other.body.gravity_scale);
    sqrt(2 * height * if pull > 0 { pull } else { USUAL_GRAVITY })
}

// Throws what was on it already when it was switched on.
fn on_touching(msg) {
    let other = msg.other_body;
    if other != () && abs(other.body.velocity.dot(this.world_direction(vec2(0, -1)))) < 1 && this.spring.height > 0 {
        on_touch(msg);
    }
}
