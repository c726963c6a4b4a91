fn on_start() {
    // With a body it needs its solid collider, to lie on the ground.
    if !this.has("body") {
        this.collider.sensor = true;
    }
}

fn on_touch(msg) {
    if is_target(msg.other, this.pickup.tag) {
        send(this, "collected", #{ other: msg.other_body ?? msg.other });
    }
}

// A rule on `collected` runs first, and leaves the pickup where it is by cancelling the message.
fn on_collected(msg) {
    let pickup = this.pickup;
    if pickup.counter != "" {
        count_up(pickup.counter, pickup.amount);
    }
    if pickup.message != "" {
        send(other_party(), pickup.message, #{ amount: pickup.amount });
    }
    if pickup.sound != () {
        play_sound(pickup.sound);
    }
    this.despawn();
}

fn count_up(counter, amount) {
    let path = counter.split(".");
    if path[0] == "game" {
        path.shift();
    }
    if path.len() != 2 {
        throw "`counter` must be a field of `game`, such as `game.score.points`; to change the collector, use `message`";
    }
    if !game.has(path[0]) {
        game.add(path[0]);
    }
    game[path[0]][path[1]] += amount;
}
