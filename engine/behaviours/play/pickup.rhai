fn on_start() {
    // With a body it needs its solid collider, to lie on the ground.
    if !this.has("body") {
        this.collider.sensor = true;
    }
}

fn on_touch(msg) {
    let pickup = this.pickup;
    if pickup.taken || !is_target(msg.other, pickup.tag) {
        return;
    }
    pickup.taken = true;
    if pickup.counter != "" {
        count_up(pickup.counter.split("."), pickup.amount);
    }
    if pickup.message != "" {
        send(msg.other_body ?? msg.other, pickup.message, #{ amount: pickup.amount });
    }
    if pickup.sound != () {
        play_sound(pickup.sound);
    }
    send(this, "collected", #{ other: msg.other });
}

// A rule on `collected` runs first, and keeps the entity by cancelling the message.
fn on_collected() {
    this.despawn();
}

fn count_up(path, amount) {
    if path.len() != 3 || path[0] != "game" {
        throw "`counter` must be a field of `game`, such as `game.score.points`; to change the collector, use `message`";
    }
    if !game.has(path[1]) {
        game.add(path[1]);
    }
    game[path[1]][path[2]] += amount;
}
