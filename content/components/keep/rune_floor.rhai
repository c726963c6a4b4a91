const CELESTA = 8;
const SCALE = [0, 2, 3, 5, 7, 8, 10];

fn on_tick(msg) {
    let cell = this.trodden();
    if this.rune_floor.solved || cell == this.rune_floor.underfoot { return; }
    this.rune_floor.underfoot = cell;
    let is_rune = "rune" in this.tile_tags(cell.x, cell.y);
    if !is_rune || this.tile(cell.x, cell.y) == this.rune_floor.lit { this.put_out(); }
    if is_rune { this.light(cell); }
}

// Of several heroes, the first who stands on a rune counts.
fn trodden() {
    let heroes = tagged("hero");
    for hero in heroes {
        let cell = this.cell_at(hero.world_position);
        if "rune" in this.tile_tags(cell.x, cell.y) {
            return cell;
        }
    }
    this.cell_at(heroes[0].world_position)
}

fn light(cell) {
    this.set_tile(cell.x, cell.y, this.rune_floor.lit);
    let step = this.cells_with(this.rune_floor.lit).len - 1;
    play_note(CELESTA, 62 + step / SCALE.len * 12 + SCALE[step % SCALE.len], 0.4);
    if this.cells_with(this.rune_floor.dark).is_empty() {
        this.rune_floor.solved = true;
        send(this, "solved");
    }
}

fn put_out() {
    let lit = this.cells_with(this.rune_floor.lit);
    for cell in lit { this.set_tile(cell.x, cell.y, this.rune_floor.dark); }
    if lit.len > 1 { play_sound("assets/sounds/ball_lost.wav", 0.5); }
}

fn cells_with(tile) {
    let size = this.rune_floor.cells;
    let found = [];
    for y in 0..size.y.to_int() {
        for x in 0..size.x.to_int() {
            if this.tile(x, y) == tile { found.push(vec2(x, y)); }
        }
    }
    found
}
