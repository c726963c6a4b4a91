fn on_start() {
    // With a body it needs its solid collider, to lie on the ground.
    if !this.has("body") {
        this.collider.sensor = true;
    }
}

fn on_touch(msg) {
    if is_target(msg.other, this.key.tag) {
        send(this, "collected", #{ other: msg.other_body ?? msg.other });
    }
}

// A rule on `collected` runs first, and leaves the key where it is by cancelling the message.
fn on_collected() {
    // Keys are kept on `game`, so that none is lost with a hero who dies.
    if !game.has("keyring") {
        game.add("keyring");
    }
    game.keyring.keys.push(this.key.kind);
    game.keyring.count = game.keyring.keys.len();
    if this.key.sound != () {
        play_sound(this.key.sound);
    }
    this.despawn();
}
