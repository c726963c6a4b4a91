fn on_touch(msg) {
    let other = msg.other;
    if !this.stomp.enabled || other == () {
        return;
    }
    if is_stomper(this) {
        // A victim with a `stomp` of its own deals with the touch itself.
        if other.has("health") && !other.has("stomp") && comes_down_on(this, other, -msg.normal) {
            this.stomp.last_tick = tick();
            stomp(this, other);
        }
    } else if is_stomper(other) && comes_down_on(other, this, msg.normal) {
        // Keeps this entity's `damager` from seeing the touch.
        msg.cancel();
        // With health from the start, enemies would hurt each other.
        if !this.has("health") {
            this.add("health");
        }
        stomp(other, this);
    }
}

// The victim's `damager` has seen the same touch, and must not hurt the stomper.
fn on_damage(msg) {
    if this.stomp.last_tick == tick() && msg.sender != () && msg.sender.has("health") {
        msg.cancel();
    }
}

fn is_stomper(entity) {
    is_target(entity, this.stomp.tag)
}

// `normal` points from the stomper to the victim.
fn comes_down_on(stomper, victim, normal) {
    if !stomper.has("platformer") {
        return stomper.has("body") && !stomper.has("topdown") && normal.y > 0.5;
    }
    if !victim.collider.sensor {
        return normal.y > 0.5;
    }
    // A fast fall ends deep in a sensor, so what counts is where the feet were before.
    let fall = stomper.platformer.moved.y;
    fall > 0 && stomper.collider_bounds().max.y - fall <= victim.collider_bounds().center.y
}

fn stomp(stomper, victim) {
    let height = this.stomp.bounce;
    if stomper.has("platformer") && stomper.platformer.jump {
        height = max(height, stomper.platformer.jump_height);
    }
    let speed = sqrt(2 * height * max(gravity().y * stomper.body.gravity_scale, 0.0));
    send(stomper, "launch_body", #{ velocity: vec2(stomper.body.velocity.x, -speed) });
    send(victim, "stomped", #{ other: stomper });
    send(victim, "damage", #{ amount: this.stomp.damage });
}
