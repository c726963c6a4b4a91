fn on_start() {
    this.collider.sensor = true;
}

fn on_touch(msg) {
    // With `interactable`, the door waits until it is used.
    if this.door.action == "" && !this.has("interactable") {
        let_through(visitor(msg));
    } else {
        on_touching(msg);
    }
}

fn on_touching(msg) {
    if this.door.action != "" && pressed(this.door.action) {
        let_through(visitor(msg));
    }
}

fn on_used(msg) {
    let_through(msg.other);
}

// A solid limb counts as its body, and a sensor such as a sword only as itself.
fn visitor(touch) {
    let other = touch.other;
    if other?.collider?.sensor == false && !is_target(other, this.door.tag) { touch.other_body } else { other }
}

fn let_through(who) {
    let door = this.door;
    if !door.enabled || who == () || !is_target(who, door.tag) {
        return;
    }
    if door.world != () && door.world != world_name() {
        travel(who, door.world, door.at);
    } else if door.at != "" && entity(door.at) != () {
        teleport(who, entity(door.at));
    }
}
