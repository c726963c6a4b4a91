fn on_start(msg) { this.second_wind.points = game.score.points; }

fn on_win(msg) { this.second_wind.won = true; }

fn on_retry(msg) {
    msg.cancel();
    if this.second_wind.won {
        game.score.points = 0;
        // Or it would bring its powers along.
        for fox in tagged("fox") { send(fox, "stay_behind"); }
        goto_world(this.second_wind.first_level);
    } else {
        game.score.points = this.second_wind.points;
        restart_world();
    }
}
