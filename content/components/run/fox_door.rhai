fn on_touch(msg) {
    if !msg.other.has("fox") { return; }
    game.score.points += this.fox_door.points;
    play_sound("assets/sounds/door.wav");
    goto_world(this.fox_door.to);
}
