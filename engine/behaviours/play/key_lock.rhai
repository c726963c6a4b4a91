fn on_touch(msg) {
    if waits_for_press() {
        on_touching(msg);
        return;
    }
    if this.key_lock.locked && !this.has("interactable") && is_target(msg.other, this.key_lock.tag) {
        try_key(msg.other);
    }
    hide_while_locked(msg);
}

fn on_touching(msg) {
    if !waits_for_press() {
        hide_while_locked(msg);
    } else if this.key_lock.locked && pressed(this.door.action) {
        if is_target(msg.other, this.key_lock.tag) {
            try_key(msg.other);
        }
        hide_while_locked(msg);
    }
}

// Walking past such a door must not use a key up.
fn waits_for_press() {
    (this.door?.action ?? "") != ""
}

fn on_used(msg) {
    if this.key_lock.locked {
        try_key(other_party());
    }
    if this.key_lock.locked {
        msg.cancel();
    }
}

// The entity's other components must not see the touch. A cancelled touch of a solid would let the hero through.
fn hide_while_locked(msg) {
    if this.key_lock.locked && this.collider.sensor {
        msg.cancel();
    }
}

fn try_key(opener) {
    let lock = this.key_lock;
    let index = if game.has("keyring") { game.keyring.keys.index_of(lock.kind) } else { -1 };
    if index < 0 {
        send(this, "refused", #{ other: opener });
        return;
    }
    if lock.uses_up {
        game.keyring.keys.remove(index);
        game.keyring.count = game.keyring.keys.len();
    }
    if lock.sound != () {
        play_sound(lock.sound);
    }
    lock.locked = false;
    send(this, "unlocked", #{ other: opener });
}

fn on_unlocked() {
    let is_barrier = !this.collider.sensor && !this.has("interactable") && !this.has("door");
    if is_barrier {
        this.despawn();
    }
}
