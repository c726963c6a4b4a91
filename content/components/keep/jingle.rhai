fn on_jolt(msg) {
    let carrier = this.parent;
    while carrier != () && !carrier.has("topdown") { carrier = carrier.parent; }
    if carrier != () && carrier.topdown.moving { emit("noise", #{}, "room"); }
}

// Its own noise comes back down only if nothing muffled it.
fn on_noise(msg) {
    if msg.sender == this {
        play_sound("assets/sounds/bell.wav");
        emit("exclaim", #{ text: "DING!", color: "#ffd166" }, "hero");
    }
}
