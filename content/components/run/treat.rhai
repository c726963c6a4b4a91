fn on_touch(msg) {
    if !msg.other.has("fox") { return; }
    send(msg.other, this.treat.message);
    game.score.points += this.treat.points;
    create("run/fx/caption", this.world_position - vec2(0, 12), #{ text: #{ text: this.treat.caption } });
    create("run/fx/sparkle", this.world_position);
    play_sound("assets/sounds/power_up.wav");
    this.despawn();
}
