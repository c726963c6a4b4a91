// A shot is often gone by the time that its damage arrives, so the touch has to tell where it came from.
fn on_touch(msg) {
    let other = msg.other;
    if other == () || other.has("damager") || other.parent != () && other.parent.has("damager") {
        this.knockback.touch_normal = msg.normal;
        this.knockback.touch_tick = tick();
    }
}

fn on_damage(msg) {
    let knock = this.knockback;
    let is_recovering = this.has("health") && this.health.recovering > 0;
    if !knock.enabled || is_recovering || (msg.amount ?? 1) <= 0 || this.body.kind != "dynamic" {
        return;
    }
    let pull = if this.has("topdown") { 0.0 } else { max(gravity().y * this.body.gravity_scale, 0.0) };
    let away = away_from(msg.sender);
    if pull > 0 {
        away.y = 0;
    }
    knock.direction = if away.length > 0.01 { away.normalized } else { backward() };
    knock.remaining = knock.seconds;
    let velocity = knock.direction * knock.distance / knock.seconds - vec2(0, sqrt(2 * pull * knock.height));
    send(this, "launch_body", #{ velocity: velocity, seconds: knock.seconds });
}

fn on_tick(msg) {
    let knock = this.knockback;
    if knock.remaining == 0 {
        return;
    }
    if knock.remaining > msg.dt / 2 {
        knock.remaining = max(knock.remaining - msg.dt, msg.dt / 4);
        if this.has("animator") {
            this.animator.pose = "hurt";
        }
        return;
    }
    // Takes back what is left of the throw, so that it ends at its distance.
    knock.remaining = 0;
    let left = clamp(this.body.velocity.dot(knock.direction), 0.0, knock.distance / knock.seconds);
    this.body.velocity -= knock.direction * left;
}

fn away_from(attacker) {
    if this.knockback.touch_tick == tick() {
        this.knockback.touch_normal
    } else if attacker != () && !attacker.has("tilemap") {
        this.world_position - attacker.world_position
    } else {
        vec2(0, 0)
    }
}

fn backward() {
    if this.has("platformer") {
        return vec2(-this.platformer.facing, 0);
    }
    if !this.has("topdown") {
        return -this.body.velocity.normalized;
    }
    switch this.topdown.facing {
        "left" => vec2(1, 0),
        "right" => vec2(-1, 0),
        "up" => vec2(0, 1),
        _ => vec2(0, -1),
    }
}
