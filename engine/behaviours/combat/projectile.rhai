fn on_start() {
    if !this.has("body") {
        this.collider.sensor = true;
    }
}

fn on_touch(msg) {
    let shot = this.projectile;
    let other = msg.other;
    if other == () {
        return;
    }
    let is_solid = other.collider?.sensor != true;
    // A solid limb counts as its body.
    let whole = if is_solid && !other.has("health") { msg.other_body ?? other } else { other };
    let is_victim = if shot.hurts_all { whole.has("health") } else { is_target(other, shot.tag) };
    let is_alive = whole.has("health") || whole.has("platformer") || whole.has("topdown") || whole.has("projectile");
    if carries(whole, shot.owner) || carries(other, shot.owner) || !is_victim && (is_alive || !is_solid || other.collider?.one_way == true) {
        msg.cancel();
        return;
    }
    if is_victim && !this.has("damager") {
        send(whole, "damage", #{ amount: shot.damage });
    }
    if !is_victim || !shot.pierces {
        this.despawn();
    }
}

// Whether the gun is the entity, or is mounted on it.
fn carries(entity, gun) {
    gun != () && (gun == entity || carries(entity, gun.parent))
}
