fn on_start(msg) {
    game.manifest.moves = 0;
    game.manifest.pushes = 0;
    save("hold");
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
    let text = `${game.manifest.moves} moves, ${game.manifest.pushes} pushes` + "\n" + `The fewest moves: ${this.stowage.par}`;
    push_world("hold/stowed", #{ text: text });
}

fn on_resumed(msg) {
    if msg.result == "quit" { new_game(); } else { goto_world(this.stowage.next); }
}
