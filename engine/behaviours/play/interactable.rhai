const LABEL = #{ size: 12, width: 200, valign: "bottom", shadow: "#000000", layer: 1000 };

fn on_start() {
    this.tag("interactable");
    // It must hear the keys of every player.
    if !this.has("seat") {
        this.add("seat", #{ everyone: true });
    }
}

fn on_tick() {
    let own = this.interactable;
    let user = user();
    if user == () && own.label != () {
        own.label.despawn();
    } else if user != () && own.label == () {
        own.awaited = action_of(user);
        let prompt = own.prompt;
        prompt.replace("{key}", "{key:" + own.awaited + "}");
        own.label = make_label(own.label_type, prompt);
    }
}

fn make_label(type, words) {
    if type != () {
        return create(type, entity_type(type).transform?.position ?? vec2(0, 0), #{ text: #{ text: words } }, this);
    }
    let top = if this.has("collider") { this.collider.size.y / 2.0 } else { 16 };
    create_blank(vec2(0, -top - 4), #{ text: LABEL + #{ text: words } }, this)
}

fn on_pressed(msg) {
    let user = user();
    if user != () && msg.action == action_of(user) && msg.seat == (user.seat?.number ?? 0) {
        send(this, "used", #{ other: user });
    }
}

// It comes here only if no lock or rule has cancelled it.
fn on_used() {
    let own = this.interactable;
    let label = own.label;
    if label != () && own.says != "" {
        label.text.text = own.says;
    }
    if own.once {
        own.enabled = false;
        own.label = if own.says == "" { label } else { () };
        after(3, "fall_silent", #{ label: label });
    }
}

fn on_fall_silent(msg) {
    if msg.label != () {
        msg.label.despawn();
    }
}

// The hero, if this is the nearest thing in reach.
fn user() {
    let user = if this.interactable.enabled { nearest_target(this.interactable.tag) } else { () };
    if user == () || gap(this, user) > this.interactable.reach {
        return ();
    }
    for rival in tagged("interactable") {
        let is_ready = rival.interactable?.enabled == true && gap(rival, user) <= rival.interactable.reach;
        if is_ready && gap(rival, user) < gap(this, user) {
            return ();
        }
    }
    user
}

fn gap(one, other) {
    (one.world_position - other.world_position).length()
}

fn action_of(user) {
    if this.interactable.action != "" {
        this.interactable.action
    } else if user.has("platformer") {
        "up"
    } else {
        "accept"
    }
}
