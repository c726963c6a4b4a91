fn on_tick(msg) {
    let chase = this.chase;
    let target = if chase.enabled { nearest_target(chase.tag) } else { () };
    if target == () {
        chase.chasing = false;
        return;
    }

    let is_noticed = chase.sight == 0 || can_see(target, chase.sight);
    chase.time_left = if is_noticed { chase.memory } else { max(chase.time_left - msg.dt, 0) };
    chase.chasing = is_noticed || chase.time_left > 0;
    if !chase.chasing || this.walker.steered {
        return;
    }

    if chase.stop_at > 0 && can_see(target, chase.stop_at) {
        walk(vec2(0, 0));
    } else {
        walk_to(target.world_position, chase.speed);
    }
}
