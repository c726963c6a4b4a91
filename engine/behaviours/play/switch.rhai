// `switch` is a word of the language, so the component is reached as this["switch"].

fn on_start() {
    let lever = this["switch"];
    if lever.mode == "hold" {
        lever.on = false;
    }
    if !this.has("interactable") {
        this.collider.sensor = true;
    }
    for target in targets() {
        send(target, "set_enabled", #{ enabled: lever.on });
    }
    // Gates that start later than this switch have no tag yet.
    if lever.on {
        send(this, "switch_started");
    }
}

fn on_switch_started() {
    announce();
}

fn on_touch(msg) {
    let lever = this["switch"];
    if this.has("interactable") || !is_target(msg.other, lever.tag) {
        return;
    }
    lever.holders.push(msg.other);
    if lever.holders.len() == 1 {
        turn(lever.mode != "toggle" || !lever.on);
    }
}

fn on_untouch(msg) {
    let lever = this["switch"];
    let gone = msg.other;
    lever.holders = lever.holders.filter(|holder| holder != () && holder != gone);
    if lever.mode == "hold" && lever.holders.is_empty() && !this.has("interactable") {
        turn(false);
    }
}

fn on_used() {
    turn(this["switch"].mode == "once" || !this["switch"].on);
}

fn turn(is_on) {
    let lever = this["switch"];
    if lever.on == is_on {
        return;
    }
    lever.on = is_on;
    if lever.sound != () {
        play_sound(lever.sound);
    }
    for target in targets() {
        send(target, "set_enabled", #{ enabled: is_on });
    }
    announce();
}

// The switch gets the message too, so that a rule of its own can change its picture.
fn announce() {
    let lever = this["switch"];
    let is_linked = !lever.targets.is_empty() || lever.target_tag != "";
    for target in if is_linked { targets() + [this] } else { tagged("gate") + [this] } {
        if lever.on {
            send(target, "turn_on");
        } else {
            send(target, "turn_off");
        }
    }
}

fn targets() {
    let lever = this["switch"];
    if lever.target_tag == "" { lever.targets } else { lever.targets + tagged(lever.target_tag) }
}
