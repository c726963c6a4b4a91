// Standing on an end is as hopeless as lying on the roof.
const TIPPED = 75;
const RESTING_SPEED = 40;

fn on_tick(msg) {
    let buggy = this.buggy;
    let throttle = strength("right") - strength("left");
    let grounded = false;
    for wheel in buggy.wheels {
        wheel.joint.motor = throttle != 0;
        wheel.joint.motor_speed = throttle * buggy.wheel_speed;
        let rolls = raycast(wheel.world_position, wheel.world_position + vec2(0, wheel.collider.radius + 4), "ground") != ();
        wheel.particles.emitting = rolls && throttle != 0;
        grounded = grounded || rolls;
    }
    this.buggy.grounded = grounded;
    if !grounded { this.body.angular_velocity -= throttle * buggy.tilt * msg.dt; }

    let tipped = abs(this.transform.rotation) > TIPPED && this.body.velocity.length < RESTING_SPEED;
    this.buggy.on_roof = if tipped { this.buggy.on_roof + msg.dt } else { 0.0 };
    if this.buggy.on_roof > buggy.roof_seconds { send(this, "wrecked"); }
}

fn on_pressed(msg) {
    if msg.action != "jump" || !this.buggy.grounded { return; }
    for part in this.buggy.wheels + [this] { part.body.velocity.y -= this.buggy.hop_speed; }
    this.buggy.grounded = false;
    play_sound("assets/sounds/jump.wav", 0.6);
}
