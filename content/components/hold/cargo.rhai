fn on_start(msg) {
    let hold = nearest("hold");
    this.transform.position = this.take(hold.cell_at(this.world_position));
    this.show();
}

fn on_shove(msg) {
    let target = this.take(msg.cell);
    this.add("move_to", #{ target: target, speed: msg.speed, then: "set_down" });
    send(nearest("hold"), "tally");
}

fn on_set_down(msg) {
    this.show();
    if this.cargo.stowed {
        play_sound("assets/hold/stow.wav");
        this.add("flash", #{ seconds: 0.25 });
        send(this, "burst");
    }
}

// The crate holds its new cell at once, and its picture follows. Returns the cell's centre.
fn take(cell) {
    let hold = nearest("hold");
    this.cargo.cell = cell;
    this.cargo.stowed = "berth" in hold.tile_tags(cell.x, cell.y);
    hold.cell_center(cell.x, cell.y)
}

fn show() {
    this.sprite.frame = if this.cargo.stowed { 1 } else { 0 };
}
