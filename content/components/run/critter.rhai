// Less than the height of a clean landing, so that a near miss counts.
const STOMP_HEIGHT = 10;

fn on_touch(msg) {
    if msg.other.has_tag("water") { send(this, "damage"); }
    let fox = msg.other;
    if !fox.has("fox") { return; }
    if fox.star_power.left > 0 {
        msg.cancel();
        send(this, "damage");
    } else if fox.health.recovering > 0 {
        msg.cancel();
    } else if msg.normal.y > 0.5 || this.is_grazed_by(fox) {
        msg.cancel();
        send(fox, "bounce");
        send(this, "stomped");
    }
}

fn is_grazed_by(fox) {
    !fox.platformer.grounded && this.world_position.y - fox.world_position.y > STOMP_HEIGHT
}

// Only a new touch stomps, so a fox that is inside cannot. Once it has recovered, `damager` sees this message again.
fn on_touching(msg) {
    if msg.other.has("fox") && msg.other.health.recovering > 0 { msg.cancel(); }
}
