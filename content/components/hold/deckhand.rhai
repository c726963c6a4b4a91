const SPEED = 120;
const FIRST_REPEAT = 0.25;
const NEXT_REPEAT = 0.13;

fn on_start(msg) {
    let hold = nearest("hold");
    this.deckhand.cell = hold.cell_at(this.world_position);
    this.transform.position = center_of(this.deckhand.cell);
}

fn on_pressed(msg) {
    if this.deckhand.done { return; }
    if msg.action == "restart" {
        play_sound("assets/hold/undo.wav", 1, 0.6);
        restart_world();
    } else if msg.action in ["left", "right", "up", "down", "undo"] {
        this.act(msg.action);
        after(FIRST_REPEAT, "repeat", #{ action: msg.action });
    }
}

// A key that is held goes on, until the deckhand meets something that does not give.
fn on_repeat(msg) {
    if !this.deckhand.done && held(msg.action) && this.act(msg.action) {
        after(NEXT_REPEAT, "repeat", #{ action: msg.action });
    }
}

fn on_rest(msg) {
    if this.deckhand.done { this.animator.animation = "cheer"; } else { this.pose("stand", this.deckhand.facing); }
}

fn on_all_stowed(msg) {
    this.deckhand.done = true;
}

fn act(action) {
    if action == "undo" { this.undo() } else { this.step(action) }
}

fn step(way) {
    let ahead = this.deckhand.cell + toward(way);
    let beyond = ahead + toward(way);
    let cargo = cargo_at(ahead);
    let pushes = cargo != ();
    if !is_floor(ahead) || pushes && (!is_floor(beyond) || cargo_at(beyond) != ()) {
        this.pose("push", way);
        play_sound("assets/hold/bump.wav");
        return false;
    }
    if pushes { send(cargo, "shove", #{ cell: beyond, speed: SPEED }); }
    play_sound(if pushes { "assets/hold/push.wav" } else { "assets/hold/step.wav" }, 0.8, random(0.9, 1.1));
    this.deckhand.trail += if pushes { way[0].to_upper() } else { way[0] };
    this.walk_to(ahead, way, pushes, 1);
    true
}

fn undo() {
    let trail = this.deckhand.trail;
    if trail == "" { return false; }
    let letter = trail.pop();
    this.deckhand.trail = trail;
    let way = switch letter.to_lower() { 'l' => "left", 'r' => "right", 'u' => "up", _ => "down" };
    let pushed = letter != letter.to_lower();
    let here = this.deckhand.cell;
    if pushed { send(cargo_at(here + toward(way)), "shove", #{ cell: here, speed: SPEED }); }
    play_sound("assets/hold/undo.wav");
    this.walk_to(here - toward(way), way, pushed, -1);
    true
}

fn walk_to(cell, way, pushing, count) {
    this.deckhand.cell = cell;
    this.add("move_to", #{ target: center_of(cell), speed: SPEED });
    this.pose(if pushing { "push" } else { "walk" }, way);
    game.manifest.moves += count;
    if pushing { game.manifest.pushes += count; }
    save("hold", #{ moves: game.manifest.total_moves + game.manifest.moves });
}

fn pose(doing, way) {
    this.deckhand.facing = way;
    this.sprite.flip_x = way == "left";
    this.animator.animation = doing + "_" + if way in ["left", "right"] { "side" } else { way };
    if doing != "stand" { after(0.2, "rest"); }
}

fn toward(way) {
    switch way { "left" => vec2(-1, 0), "right" => vec2(1, 0), "up" => vec2(0, -1), _ => vec2(0, 1) }
}

fn center_of(cell) {
    tagged("hold")[0].cell_center(cell.x, cell.y)
}

fn is_floor(cell) {
    "floor" in tagged("hold")[0].tile_tags(cell.x, cell.y)
}

fn cargo_at(cell) {
    for other in tagged("cargo") {
        if other.cargo.cell == cell { return other; }
    }
}
