// The ways that it considers, in degrees from straight away, and how far it looks along each.
const TURNS = [0, 30, -30, 60, -60, 90, -90, 120, -120];
const LOOK_AHEAD = 48;

fn on_tick(msg) {
    let flee = this.flee;
    let danger = if flee.enabled { nearest_target(flee.tag) } else { () };
    if danger == () {
        flee.fleeing = false;
        return;
    }

    let is_noticed = can_see(danger, flee.sight);
    flee.time_left = if is_noticed { flee.memory } else { max(flee.time_left - msg.dt, 0) };
    flee.fleeing = is_noticed || flee.time_left > 0;
    if flee.fleeing && !this.walker.steered {
        let way = way_from(danger.world_position);
        walk(if ledge_ahead(way) { vec2(0, 0) } else { way }, flee.speed);
    }
}

// The way that gains the most distance before a wall ends it. In a corner there is none.
fn way_from(danger) {
    let here = this.world_position;
    let away = if here == danger { vec2(1, 0) } else { (here - danger).normalized };
    if this.has("platformer") {
        return vec2(if away.x < 0 { -1 } else { 1 }, 0);
    }
    let best = here;
    for turn in TURNS {
        let spot = clear_until(here, here + away.rotated(turn) * LOOK_AHEAD);
        if spot.distance(danger) > best.distance(danger) + 2 {
            best = spot;
        }
    }
    best - here
}
