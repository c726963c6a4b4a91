fn on_touch(msg) {
    if msg.other.has("satchel") { ask(msg.other, "hand_over", #{ "tag": this.barred_gate.key }, "offered"); }
}

fn on_offered(msg) {
    if msg.item == () { return say(this.barred_gate.refusal, this.barred_gate.title); }
    msg.item.despawn();
    send(this, "raise");
}

fn on_raise(msg) {
    this.collider.enabled = false;
    this.animator.animation = "open";
    send(this, "play", #{ animation: "opening" });
    play_sound("assets/sounds/lever.wav");
}
