fn on_start() {
    if !this.has("topdown") && !this.has("platformer") {
        this.add("platformer");
    }
}

fn on_pressed(msg) {
    if msg.action == this.dash.action && mover().input {
        send(this, "start_dash");
    }
}

fn on_start_dash() {
    let dash = this.dash;
    let mover = mover();
    let is_spent = !has_footing() && dash.air_dashes_used >= dash.air_dashes;
    if !dash.enabled || dash.dashing || dash.waiting > 0 || mover.coasting > 0 || is_spent {
        return;
    }
    dash.dashing = true;
    dash.direction = aim();
    dash.air_dashes_used += 1;
    mover.coasting = dash.seconds;
    let velocity = dash.direction * dash.distance / dash.seconds;
    if this.has("platformer") {
        this.platformer.floating = dash.seconds;
        if dash.direction.x != 0 {
            this.platformer.facing = sign(dash.direction.x);
        }
        // A dash along the ground follows its slopes.
        if this.platformer.grounded && velocity.y == 0 {
            velocity.y = this.body.velocity.y;
        }
    }
    this.body.velocity = velocity;
    send(this, "dashed");
}

fn on_tick(msg) {
    let dash = this.dash;
    if has_footing() {
        dash.air_dashes_used = 0;
    }
    if !dash.dashing {
        dash.waiting -= msg.dt;
    } else if mover().coasting == 0 {
        finish();
    } else if this.has("animator") {
        this.animator.pose = "dash";
    }
}

fn on_jumped(msg) {
    if msg.kind == "push_off" {
        this.dash.air_dashes_used = 0;
    }
    if this.dash.dashing {
        this.dash.direction.y = 0;
        finish();
    }
}

// A spring or a blow takes over, and gives the dash back.
fn on_launch_body() {
    this.dash.dashing = false;
    this.dash.air_dashes_used = 0;
}

fn on_damage(msg) {
    if this.dash.dashing && this.dash.invulnerable {
        msg.cancel();
    }
}

// Drops to walking speed, so that the dash ends at its distance.
fn finish() {
    let dash = this.dash;
    let mover = mover();
    let excess = max(this.body.velocity.dot(dash.direction) - mover.speed, 0.0);
    this.body.velocity -= dash.direction * excess;
    mover.coasting = 0;
    dash.dashing = false;
    dash.waiting = dash.cooldown;
}

fn aim() {
    if this.has("topdown") {
        if this.topdown.moving {
            return this.topdown.move.normalized;
        }
        return switch this.topdown.facing {
            "left" => vec2(-1, 0),
            "right" => vec2(1, 0),
            "up" => vec2(0, -1),
            _ => vec2(0, 1),
        };
    }
    let mover = this.platformer;
    let wish = vec2(mover.move, if this.dash.any_direction { mover.climb } else { 0.0 });
    if wish.length > 0 { wish.normalized } else { vec2(mover.facing, 0) }
}

fn has_footing() {
    !this.has("platformer") || this.platformer.grounded || this.platformer.climbing || this.platformer.swimming
}

fn mover() {
    this.topdown ?? this.platformer
}
