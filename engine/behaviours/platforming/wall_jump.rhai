fn on_tick(msg) {
    let wall = this.wall_jump;
    let mover = this.platformer;
    wall.sliding = false;
    if !wall.enabled || mover.grounded || mover.climbing || mover.swimming {
        wall.side = 0;
        return;
    }
    if mover.at_wall {
        wall.side = mover.facing;
        wall.away = 0;
    } else if wall.side != 0 {
        wall.away += msg.dt;
        if wall.away > wall.grace {
            wall.side = 0;
        }
    }
    if wall.side == 0 {
        return;
    }

    let pull = max(gravity().y * this.body.gravity_scale, 0.0);
    if wall.height > 0 {
        mover.push_off = vec2(-wall.side * wall.distance / wall.seconds, -sqrt(2 * pull * wall.height));
    }
    wall.sliding = mover.at_wall && mover.move * wall.side > 0 && this.body.velocity.y >= 0;
    if wall.sliding {
        // Gravity still acts in the coming tick, and adds half of its pull on average.
        this.body.velocity.y = min(this.body.velocity.y, wall.slide_speed - pull * msg.dt / 2);
        if this.has("animator") {
            this.animator.pose = "wall_slide";
        }
    }
}

fn on_jumped(msg) {
    let wall = this.wall_jump;
    if msg.kind == "push_off" && wall.side != 0 {
        this.platformer.facing = -wall.side;
        this.platformer.at_wall = false;
        this.platformer.coasting = wall.seconds;
        wall.side = 0;
        wall.sliding = false;
    }
}
