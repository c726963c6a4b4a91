fn on_start() {
    this.collider.sensor = true;
}

fn on_touch(msg) {
    let tag = this.checkpoint.tag;
    // A solid limb counts as its body.
    let who = if msg.other?.collider?.sensor == false && !is_target(msg.other, tag) { msg.other_body } else { msg.other };
    if !this.checkpoint.enabled || who == () || !is_target(who, tag) || is_checkpoint_of(who) {
        return;
    }
    who.give("respawn");
    send(who, "set_checkpoint", #{ offset: vec2(0, -headroom(who)) });
    send(this, "reached", #{ other: who });
    if this.checkpoint.save_slot != "" {
        save(this.checkpoint.save_slot);
    }
}

// A hero who is taller than the checkpoint must not come back with its feet in the floor.
fn headroom(who) {
    if who.has("platformer") { max(height(who) - height(this), 0.0) / 2.0 } else { 0.0 }
}

fn height(thing) {
    if thing.collider.shape == "circle" { thing.collider.radius * 2.0 } else { thing.collider.size.y }
}

// The hero holds the checkpoint, so this is right again when the room is entered anew.
fn on_tick() {
    let active = is_checkpoint_of(nearest_target(this.checkpoint.tag));
    if this.checkpoint.active != active {
        this.checkpoint.active = active;
    }
}

fn is_checkpoint_of(who) {
    who?.respawn?.world == world_name() && who.respawn.at == this.id
}
