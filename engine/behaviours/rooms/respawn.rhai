// Measuring the world is work, so a fall is looked at only in every so many ticks.
const FALL_CHECK_TICKS = 10;

fn on_start() {
    if this.respawn.world == () {
        remember("", this.world_position);
    }
}

fn on_set_checkpoint(msg) {
    this.respawn.offset = msg.offset ?? vec2(0, 0);
    remember(msg.sender.id, msg.sender.world_position);
}

fn remember(at, position) {
    this.respawn.world = world_name();
    this.respawn.at = at;
    this.respawn.position = position;
}

fn on_tick() {
    let respawn = this.respawn;
    if tick() % FALL_CHECK_TICKS != 0 || !respawn.enabled || respawn.fall_depth == 0.0 || !is_falling() {
        return;
    }
    let extent = world_extent();
    if extent != () && this.world_position.y > extent.max.y + respawn.fall_depth {
        send(this, "died", #{ amount: 0.0 });
    }
}

fn is_falling() {
    this.has("platformer") && !this.platformer.grounded && this.body.velocity.y > 0.0
}

fn on_died(msg) {
    if !this.respawn.enabled || this.respawn.world == () {
        return;
    }
    // Two deaths in one tick take one life.
    if this.respawn.died_at != tick() {
        this.respawn.died_at = tick();
        if this.respawn.lives > 0 {
            this.respawn.lives -= 1;
            if this.respawn.lives == 0 {
                this.respawn.enabled = false;
                return;
            }
        }
        go_back();
        send(this, "respawned");
    }
    restore();
    msg.cancel();
}

fn go_back() {
    let respawn = this.respawn;
    if respawn.resets_room || respawn.world != world_name() {
        travel(this, respawn.world, respawn.position + respawn.offset);
    } else {
        // The checkpoint may have moved since, as on a lift.
        let checkpoint = if respawn.at != "" { entity(respawn.at) };
        teleport(this, (checkpoint?.world_position ?? respawn.position) + respawn.offset);
    }
}

fn restore() {
    if this.has("health") {
        let full = max(this.health.max, this.authored("health")?.current ?? 0.0);
        this.health.current = if full > 0.0 { full } else { 1.0 };
        this.health.recovering = this.respawn.grace;
    }
    if this.has("body") {
        this.body.velocity = vec2(0, 0);
    }
}
