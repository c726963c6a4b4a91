// How far below a door the floor may be that it stands on.
const SILL = 8;

fn on_start() {
    this.collider.sensor = true;
}

fn on_touch(msg) {
    // With `interactable`, the door waits until it is used.
    if this.door.action != "" || this.has("interactable") {
        on_touching(msg);
    } else if visitor(msg) != this.door.guest {
        let_through(visitor(msg));
    }
}

fn on_touching(msg) {
    let who = visitor(msg);
    if this.door.action != "" && pressed(this.door.action) {
        let_through(who);
    } else if who?.platformer != () && is_target(who, this.door.tag) {
        this.door.guest = who;
    }
}

// A hero who arrives in mid-jump comes down in the door again, and that is no new visit. A hole in the floor does take
// it back.
fn on_tick() {
    let guest = this.door.guest;
    if guest == () {
        return;
    }
    let here = this.world_position;
    let size = this.collider.size;
    let is_over_it = guest.has("platformer") && !guest.platformer.grounded
        && abs(guest.world_position.x - here.x) < (size.x + guest.collider.size.x) / 2.0;
    if !is_over_it || raycast(here, here + vec2(0, size.y / 2.0 + SILL)) == () {
        this.door.guest = ();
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
