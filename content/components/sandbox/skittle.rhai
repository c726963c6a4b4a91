// Slower than this, it is only settling in its stack.
const KNOCK_SPEED = 30;

fn on_touch(msg) {
    let rammed = msg.other != () && msg.other.has_tag("buggy");
    if !this.has_tag("standing") || !rammed && this.body.velocity.length < KNOCK_SPEED { return; }
    this.untag("standing");
    game.score.points += this.skittle.points;
    this.body.velocity.y -= this.skittle.leap * random(0.6, 1);
    this.body.angular_velocity += random(-400, 400);
    play_sound("assets/sounds/kick.wav", 0.4, random(0.8, 1.2));
    after(this.skittle.linger, "vanish");
}

fn on_vanish(msg) {
    this.add("fade", #{ seconds: 0.3, despawn: true });
}
