const STEP = 16.0;
const DEPTH = 192.0;

fn on_start(msg) {
    let maker = this.hill_maker;
    this.hill_maker.end = this.world_position;
    this.lay(20, 0);
    let yard = random_int(0, 99);
    for hill in 0..maker.hills {
        let slope = lerp(maker.first_slope, maker.last_slope, hill / max(maker.hills - 1.0, 1.0));
        this.roll(-slope);
        this.roll(slope);
        if hill % 2 == 0 && !maker.yards.is_empty() {
            this.lay_yard(maker.yards[yard % maker.yards.len()]);
            yard += 1;
        }
    }
    this.lay_yard(maker.finish);
    this.lay(10, 0);
}

// Half a cosine wave is steepest in its middle, by pi / 2 of its mean slope.
fn roll(slope) {
    let slices = random_int(this.hill_maker.min_run, this.hill_maker.max_run);
    this.lay(slices, slices * STEP * tan(slope * random(0.55, 1)) / 1.571);
}

fn lay_yard(what) {
    this.lay(7, 0);
    create(what, this.hill_maker.end);
    this.lay(6, 0);
}

fn lay(slices, drop) {
    let start = this.hill_maker.end;
    let from = start;
    for index in 1..=slices {
        let to = start + vec2(index * STEP, drop * (1 - cos(180.0 * index / slices)) / 2);
        let half = (to - from) / 2;
        let points = [half * -1, half, vec2(half.x, DEPTH), vec2(-half.x, DEPTH)];
        let slice = create(this.hill_maker.slice, from + half, #{ collider: #{ points: points }, sprite: #{ frame: random_int(0, 3) } });
        let turf = slice.child("turf");
        turf.transform.rotation = half.angle;
        // The last coins float higher, and take a jump to reach.
        if drop < 0 && index > slices - 4 { create(this.hill_maker.coin, to - vec2(0, 18 + 12 * (index + 3 - slices))); }
        from = to;
    }
    this.hill_maker.end = from;
}
