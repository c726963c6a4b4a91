fn on_hurt(msg) {
    this.add("flash");
    play_sound("assets/sounds/enemy_hit.wav", 0.25);
}

fn on_died(msg) {
    game.score.points += this.pest.points;
    create("swarm/explosion", this.world_position);
    if this.pest.drop != () { create(this.pest.drop, this.world_position); }
}
