// Only a new game enters a world by no door. Loading this save later also forgets all that persists.
fn on_start(msg) {
    if msg.at == () {
        save("keep_start");
        after(0.1, "checkpoint");
    }
}

fn on_checkpoint(msg) {
    save("keep");
}

fn on_win(msg) {
    this.chronicle.won = true;
}

fn on_retry(msg) {
    msg.cancel();
    load(if this.chronicle.won { "keep_start" } else { "keep" });
}
