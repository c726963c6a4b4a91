const PLAIN_BULLET = #{ sprite: #{ color: "#ffe08a", layer: 10 }, collider: #{ shape: "circle", radius: 3, sensor: true } };
const FACINGS = #{ left: vec2(-1, 0), right: vec2(1, 0), up: vec2(0, -1), down: vec2(0, 1) };

fn on_tick() {
    let gun = this.shooter;
    if gun.cooling || !gun.enabled {
        return;
    }
    let trigger = if gun.trigger != "auto" { gun.trigger } else if is_heros() { "key" } else { "in_range" };
    let is_pulled = switch trigger {
        "key" => held(gun.action) || pressed(gun.action),
        "in_range" => to_target() != (),
        "always" => true,
        _ => false,
    };
    if is_pulled {
        fire();
    }
}

fn on_shoot() {
    if this.shooter.enabled {
        fire();
    }
}

fn on_reloaded() {
    this.shooter.cooling = false;
}

fn fire() {
    let gun = this.shooter;
    let direction = aim().normalized();
    for index in 0..gun.count {
        launch(direction.rotated((index - (gun.count - 1) / 2.0) * gun.spread) * gun.speed);
    }
    if gun.sound != () {
        play_sound(gun.sound);
    }
    gun.cooling = true;
    after(gun.seconds, "reloaded");
}

fn launch(velocity) {
    let gun = this.shooter;
    let shot = if gun.type == () { create_blank(this.world_position, PLAIN_BULLET) } else { create(gun.type, this.world_position) };
    shot.transform.rotation = velocity.angle();
    if !shot.has("projectile") {
        shot.add("projectile", #{ damage: gun.damage });
    }
    shot.projectile.owner = this;
    shot.projectile.tag = gun.tag;
    shot.projectile.hurts_all = gun.tag == "" && is_heros();
    if !shot.has("lifetime") {
        shot.add("lifetime", #{ seconds: gun.range / max(gun.speed, 1) });
    }
    if shot.has("body") {
        shot.body.velocity = velocity;
    } else {
        shot.add("motion", #{ velocity: velocity, spin: shot.motion?.spin ?? 0 });
    }
}

fn aim() {
    let gun = this.shooter;
    let aim = if gun.aim != "auto" { gun.aim } else if is_heros() { "facing" } else { "target" };
    let mover = lineage().find(|entity| entity.has("platformer") || entity.has("topdown")) ?? this;
    let chosen = switch aim {
        "target" => to_target(),
        "pointer" => pointer() - this.world_position,
        "facing" if mover.has("platformer") => vec2(mover.platformer.facing, 0),
        "facing" if mover.has("topdown") => if mover.topdown.moving { mover.topdown.move } else { FACINGS[mover.topdown.facing] },
        _ => (),
    };
    if chosen == () || chosen.length() == 0 { gun.direction.rotated(this.transform.rotation) } else { chosen }
}

// The way to the nearest target, or () if none is in range.
fn to_target() {
    let target = nearest_target(this.shooter.tag);
    let way = if target != () { target.world_position - this.world_position };
    if way != () && way.length() <= this.shooter.range { way }
}

// A gun that is a child of the hero is the hero's too.
fn is_heros() {
    lineage().some(|entity| is_target(entity, ""))
}

fn lineage() {
    let all = [this];
    while all[-1].parent != () {
        all.push(all[-1].parent);
    }
    all
}
