// `switch` is a word of the language, so the component is reached as this["switch"].

fn on_start() {
    let lever = this["switch"];
    if lever.mode == "hold" {
        lever.on = false;
    }
    if !this.has("body") {
        this.collider.sensor = true;
    }
    this.tag("switch");
    // The other switches and the gates may not have started yet.
    send(this, "switch_started");
}

fn on_switch_started() {
    for target in linked_to(this) {
        send(target, "set_enabled", #{ enabled: is_switched_on(target) });
    }
    if this["switch"].on {
        announce();
    }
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
    for target in linked_to(this) {
        send(target, "set_enabled", #{ enabled: is_switched_on(target) });
    }
    announce();
}

// The switch gets the message too, so that a rule of its own can change its picture.
fn announce() {
    if this["switch"].on {
        for target in targets_of(this) + [this] {
            send(target, "turn_on");
        }
    } else {
        for target in targets_of(this).filter(|target| !is_switched_on(target)) + [this] {
            send(target, "turn_off");
        }
    }
}

// A target of several switches is on while any of them is.
fn is_switched_on(target) {
    tagged("switch").some(|other| other["switch"]?.on == true && target in targets_of(other))
}

fn targets_of(entity) {
    let lever = entity["switch"];
    if lever.targets.is_empty() && lever.target_tag == "" { tagged("gate") } else { linked_to(entity) }
}

fn linked_to(entity) {
    let lever = entity["switch"];
    if lever.target_tag == "" { lever.targets } else { lever.targets + tagged(lever.target_tag) }
}
