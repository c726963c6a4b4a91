fn on_challenge(msg) {
    send(this, "say");
    send(this, "stalk");
}

fn on_stalk(msg) {
    this.captain.state = "stalk";
    this.armour.rating = this.captain.plate;
    after(this.captain.stalk, "wind_up");
}

fn on_tick(msg) {
    let hero = nearest("hero");
    let follows = this.captain.state == "stalk" && hero.parent == this.parent;
    this.topdown["move"] = if follows { hero.world_position - this.world_position } else { vec2(0, 0) };
}

fn on_wind_up(msg) {
    let hero = nearest("hero");
    if hero.parent != this.parent { return send(this, "stalk"); }
    this.captain.state = "windup";
    let mark = create(this.captain.mark, hero.world_position);
    after(this.captain.windup, "charge", #{ mark: mark });
}

fn on_charge(msg) {
    this.collider.enabled = false;
    this.add("move_to", #{ target: msg.mark.world_position, speed: this.captain.charge_speed, then: "slam" });
}

fn on_slam(msg) {
    this.collider.enabled = true;
    send(this, "play", #{ animation: "attack" });
}

fn on_swing(msg) {
    this.captain.state = "winded";
    this.armour.rating = 0;
    for mark in tagged("danger") { send(mark, "clear"); }
    send(this, "exclaim", #{ text: "Huff...", color: "#8ff0d8" });
    after(this.captain.winded, "stalk");
}

fn on_hurt(msg) {
    let health = this.health;
    let bar = this.child("bar");
    bar.transform.scale.x = health.current / health.max;
    if health.current <= this.captain.rally_at && health.current + msg.amount > this.captain.rally_at {
        play_sound("assets/sounds/shout.wav", 1, 0.7);
        send(this, "exclaim", #{ text: "Guards! To me!", color: "#ff7a85" });
        emit("noise", #{}, "room");
    }
}
