fn on_start(msg) {
    after(this.bullet_pattern.delay, "volley");
}

fn on_volley(msg) {
    let pattern = this.bullet_pattern;
    let from = this.world_position;
    let heading = this.heading();
    for velocity in this.arm() {
        for arm in 0..pattern.arms {
            let turned = velocity.rotated(heading + arm * 360.0 / pattern.arms);
            create(pattern.bullet, from, #{ motion: #{ velocity: turned }, transform: #{ rotation: turned.angle() } });
        }
    }
    this.bullet_pattern.volleys += 1;
    let rest = if this.bullet_pattern.volleys % pattern.burst == 0 { pattern.rest } else { 0.0 };
    after(pattern.interval + rest, "volley");
}

fn heading() {
    let pattern = this.bullet_pattern;
    let prey = tagged("firefly");
    let base = if pattern.aimed && prey.len() > 0 { (prey[0].world_position - this.world_position).angle() } else { 90.0 };
    base + pattern.angle + pattern.turn * pattern.volleys + pattern.sway * sin(360.0 * pattern.volleys / pattern.sway_volleys)
}

// Bullets fly straight, so a shape is drawn in velocities: it keeps its form and grows as it flies.
fn arm() {
    let pattern = this.bullet_pattern;
    let velocities = [];
    for place in 0..pattern.count {
        let across = (2.0 * place + 1 - pattern.count) / max(pattern.count - 1, 1);
        let around = 360.0 * place / pattern.count;
        let point = switch pattern.shape {
            "fan" => vec2(across, 1 - across * across),
            "dart" => vec2(across, 1 - abs(across)),
            "petal" => vec2(sin(around) * (1 - 0.45 * cos(around)), cos(around)),
        };
        velocities.push(vec2(pattern.speed + pattern.depth * point.y, 0).rotated(point.x * pattern.spread / 2));
    }
    velocities
}
