fn on_pressed(msg) {
    if msg.action == "pause" { push_world("ui/pause"); }
}

fn on_win(msg) {
    play_sound("assets/sounds/win.wav");
    push_world("ui/victory", #{ text: msg.text });
}

fn on_lose(msg) {
    play_sound("assets/sounds/lose.wav");
    push_world("ui/game_over", #{ text: msg.text });
}

fn on_resumed(msg) {
    if msg.result == "retry" { send(this, "retry"); }
    if msg.result == "quit" { new_game(); }
}

fn on_retry(msg) {
    game.score.points = 0;
    restart_world();
}
