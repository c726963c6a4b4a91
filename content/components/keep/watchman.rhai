const PATROL_PACE = 0.5;

fn on_start(msg) {
    this.watchman.goal = this.world_position + this.watchman.beat;
}

fn on_touch(msg) {
    if msg.other.has_tag("hero") { this.shout(); }
}

fn on_spotted(msg) {
    this.shout();
}

fn on_hurt(msg) {
    this.shout();
    // This also cuts short a blow that he was about to land.
    send(this, "play", #{ animation: "hurt" });
}

fn shout() {
    if this.watchman.state == "hunt" { return; }
    play_sound("assets/sounds/shout.wav");
    send(this, "exclaim", #{ text: "Intruder!", color: "#ff7a85" });
    emit("noise", #{}, "room");
}

fn on_noise(msg) {
    if this.watchman.state == "hunt" { return; }
    this.watchman.state = "hunt";
    this.watchman.goal = this.world_position;
    for sign in this.children { sign.despawn(); }
    create("keep/effects/alert", vec2(0, -22), #{}, this);
}

fn on_tick(msg) {
    switch this.watchman.state {
        "patrol" => this.patrol(),
        "hunt" => this.hunt(),
    }
}

fn patrol() {
    let way = this.watchman.goal - this.world_position;
    if way.length < 2 {
        this.watchman.beat *= -1;
        this.watchman.goal += this.watchman.beat;
    }
    this.topdown["move"] = way.normalized * PATROL_PACE;
    let beam = this.child("beam");
    if beam != () { beam.transform.rotation = way.angle; }
}

fn hunt() {
    this.topdown["move"] = vec2(0, 0);
    if this.animator.current in ["attack", "hurt"] { return; }
    let here = this.world_position;
    let hero = nearest("hero");
    let gap = hero.world_position - here;
    if gap.length < this.watchman.range {
        this.blade.aim = gap.angle;
        this.add("flash", #{ color: "#ff4050", seconds: 0.4 });
        return send(this, "play", #{ animation: "attack" });
    }
    // Making for where the hero was last seen leads him through doorways.
    if gap.length < this.watchman.sight && raycast(here, hero.world_position, "wall") == () {
        this.watchman.goal = hero.world_position;
    }
    let way = this.watchman.goal - here;
    if way.length > 4 { this.topdown["move"] = way.normalized; }
}
