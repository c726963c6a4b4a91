fn on_shift(msg) {
    play_sound("assets/sounds/crush.wav", 0.6, 0.7);
    let cells = this.causeways.cells;
    for y in 0..cells.y.to_int() {
        for x in 0..cells.x.to_int() {
            if msg.stones in this.tile_tags(x, y) { this.move_stone(x, y); }
        }
    }
}

fn move_stone(x, y) {
    let stone = this.tile(x, y);
    let spot = this.cell_center(x, y);
    create(this.causeways.splash, spot);
    for pair in this.causeways.pairs {
        if stone == pair.sunken { this.set_tile(x, y, pair.raised); }
        if stone == pair.raised {
            this.set_tile(x, y, pair.sunken);
            drown(in_box(spot, this.tilemap.cell_size));
        }
    }
}

fn drown(victims) {
    for victim in victims {
        if victim.has_tag("foe") { send(victim, "damage", #{ amount: victim.health.current }); }
    }
}
