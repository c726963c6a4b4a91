// How far beside its line it may walk, in pixels.
const STRAY = 4;

fn on_start() {
    let here = this.world_position;
    this.patrol.home = here;
    this.patrol.heading = (this.to_world(this.patrol.direction * 100) - here).normalized;
}

fn on_tick(msg) {
    let patrol = this.patrol;
    if !patrol.enabled || this.walker.steered {
        return;
    }
    if has_strayed(patrol) && path_step(this.world_position, patrol.home) != () {
        walk_to(patrol.home, patrol.speed);
        return;
    }
    if patrol.time_left <= 0 && must_turn(patrol) {
        patrol.heading *= -1;
        patrol.time_left = patrol.pause;
    }
    if patrol.time_left > 0 {
        patrol.time_left -= msg.dt;
        walk(vec2(0, 0));
    } else {
        walk(patrol.heading, patrol.speed);
    }
}

// Whether a chase or a blow has taken it off its line. What gravity pulls patrols the ground that it comes to stand on.
fn has_strayed(patrol) {
    let off_line = (this.world_position - patrol.home).dot(patrol.heading.rotated(90));
    abs(off_line) > STRAY && (this.has("topdown") || !this.has("body"))
}

fn must_turn(patrol) {
    let ahead = (this.world_position - patrol.home).dot(patrol.heading);
    let is_blocked = wall_ahead(patrol.heading) || (patrol.turns_at_ledges && ledge_ahead(patrol.heading));
    // After a chase it may be cut off from its range. It then patrols where it is.
    if is_blocked && ahead < -patrol.range {
        patrol.home = this.world_position;
    }
    is_blocked || (patrol.range > 0 && ahead >= patrol.range)
}
