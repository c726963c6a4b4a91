fn on_died(msg) {
    let brick = this.prism_brick;
    game.score.points += brick.points;
    play_sound("assets/sounds/brick.wav", 0.8, 0.8 + brick.points / 100.0);
    create(brick.shards, this.world_position, #{ particles: #{ color: brick.color, end_color: brick.color } });
    if random() < brick.drop_chance && !brick.drops.is_empty() {
        create(brick.drops[random_int(0, brick.drops.len() - 1)], this.world_position);
    }
    if this.parent != () { send(this.parent, "brick_broken"); }
}
