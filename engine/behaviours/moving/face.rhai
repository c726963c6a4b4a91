// What faces the hero is not the hero, so the keys must not move it.
fn on_start() {
    if this.face.tag == "" || this.face.tag == "player" {
        if this.has("platformer") {
            this.platformer.input = false;
        }
        if this.has("topdown") {
            this.topdown.input = false;
        }
    }
}

fn on_tick(msg) {
    let face = this.face;
    let target = if face.enabled { nearest_target(face.tag) } else { () };
    face.facing = target != () && (face.sight == 0 || can_see(target, face.sight));
    if !face.facing || target.world_position == this.world_position {
        return;
    }

    let is_character = this.has("platformer") || this.has("topdown");
    if face.style == "mirror" || (face.style == "automatic" && is_character) {
        mirror(target.world_position - this.world_position);
    } else {
        turn(target.world_position, msg.dt);
    }
}

fn mirror(way) {
    if this.has("topdown") {
        let sideways = if way.x < 0 { "left" } else { "right" };
        let upright = if way.y < 0 { "up" } else { "down" };
        this.topdown.facing = if abs(way.x) >= abs(way.y) { sideways } else { upright };
    }
    if way.x == 0 {
        return;
    }
    if this.has("platformer") {
        this.platformer.facing = sign(way.x);
    }
    if this.has("sprite") {
        let is_drawn_leftward = abs(this.face.front) > 90;
        this.sprite.flip_x = (way.x * this.transform.scale.x < 0) != is_drawn_leftward;
    }
}

fn turn(point, dt) {
    let transform = this.transform;
    if this.parent != () {
        point = this.parent.to_local(point);
    }
    let front = (vec2(1, 0).rotated(this.face.front) * transform.scale).rotated(transform.rotation);
    let angle = (point - transform.position).rotated(-front.angle).angle;
    let most = if this.face.turn_speed > 0 { this.face.turn_speed * dt } else { 180.0 };
    transform.rotation = (transform.rotation + clamp(angle, -most, most)) % 360;
    // Walking mirrors its picture, which would then look the other way.
    if this.has("walker") && this.has("sprite") {
        this.sprite.flip_x = false;
    }
}
