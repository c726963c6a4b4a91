fn on_start() {
    this.follow_path.home = this.transform.position;
}

fn on_tick(msg) {
    let path = this.follow_path;
    if !path.enabled || path.finished || path.route.is_empty || this.walker.steered {
        return;
    }
    if path.time_left > 0 {
        path.time_left -= msg.dt;
        walk(vec2(0, 0));
        return;
    }

    path.next = min(path.next, path.route.len);
    let point = if path.next == 0 { path.home } else { path.home + path.route[path.next - 1] };
    if this.parent != () {
        point = this.parent.to_world(point);
    }
    // Walls stop a dynamic body, so it goes around them. A platform keeps to the line that is drawn.
    let is_stopped_by_walls = this.has("body") && this.body.kind == "dynamic";
    let has_arrived = if is_stopped_by_walls { walk_to(point, path.speed) } else { walk_straight_to(point, path.speed) };
    if has_arrived {
        path.time_left = path.pause;
        choose_next(path);
    }
}

fn choose_next(path) {
    let last = path.route.len;
    if path.repeat == "back_and_forth" {
        path.returning = path.next == last || (path.returning && path.next > 0);
        path.next += if path.returning { -1 } else { 1 };
    } else if path.next < last {
        path.next += 1;
    } else if path.repeat == "loop" {
        path.next = 0;
    } else {
        path.finished = true;
    }
}
