fn on_start(msg) {
    game.manifest.moves = 0;
    game.manifest.pushes = 0;
    save("hold", #{ moves: game.manifest.total_moves });
}

fn on_pressed(msg) {
    if msg.action == "pause" { push_world("ui/pause", #{ text: score() }); }
}

fn on_tally(msg) {
    if tagged("cargo").all(|other| other.cargo.stowed) {
        emit("all_stowed");
        after(1.2, "sign_off");
    }
}

fn on_sign_off(msg) {
    game.manifest.total_moves += game.manifest.moves;
    game.manifest.total_pushes += game.manifest.pushes;
    play_sound("assets/sounds/win.wav");
    push_world("hold/stowed", #{ text: score() + "\nThe fewest moves: " + this.stowage.par });
}

fn on_resumed(msg) {
    if msg.result == "next" { goto_world(this.stowage.next); }
    if msg.result == "quit" { new_game(); }
}

fn score() {
    `Moves ${game.manifest.moves}   Pushes ${game.manifest.pushes}`
}
