// The longest stroll of one that roams freely.
const STROLL = 128;

fn on_start() {
    this.wander.home = this.world_position;
    choose_goal(this.wander);
}

fn on_tick(msg) {
    let wander = this.wander;
    if !wander.enabled || this.walker.steered {
        return;
    }
    if wander.time_left > 0 {
        wander.time_left -= msg.dt;
        walk(vec2(0, 0));
        return;
    }

    let way = wander.goal - this.world_position;
    if wall_ahead(way) || ledge_ahead(way) || walk_straight_to(wander.goal, wander.speed) {
        wander.time_left = wander.pause * random(0.5, 1.5);
        choose_goal(wander);
    }
}

// A random point within its range, or as far toward that as it gets in a straight line.
fn choose_goal(wander) {
    let here = this.world_position;
    let offset = vec2(sqrt(random()), 0).rotated(random(0, 360));
    let point = if wander.range > 0 { wander.home + offset * wander.range } else { here + offset * STROLL };
    // On the ground, a line that points down would end at once.
    let reached = clear_until(here, point);
    wander.goal = if reached.distance(here) < 1 { clear_until(here, vec2(point.x, here.y)) } else { reached };
}
