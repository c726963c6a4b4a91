fn on_wake(msg) {
    emit("queen_woke");
    this.regroup(2.5);
}

fn on_next_phase(msg) {
    let phase = this.moth_queen.phases[this.moth_queen.phase];
    this.moth_queen.phase += 1;
    this.moth_queen.attack = create(phase.attack, vec2(0, 0), #{}, this);
    this.health.max = phase.health;
    this.health.current = phase.health;
    this.animator.animation = phase.animation;
    this.collider.enabled = true;
    emit("queen_phase", #{ phase: this.moth_queen.phase });
    send(this, "wander");
}

fn on_wander(msg) {
    let drift = this.moth_queen.phases[this.moth_queen.phase - 1].drift;
    let side = if this.transform.position.x > this.moth_queen.perch.x { -1 } else { 1 };
    this.glide(this.moth_queen.perch + vec2(side * drift, 0), 3.5, "wander");
}

fn on_hurt(msg) {
    game.score.points += 10;
    this.add("flash", #{ color: "#ffffff40", seconds: 0.08 });
}

fn on_died(msg) {
    let queen = this.moth_queen;
    game.score.points += queen.phases[queen.phase - 1].points;
    create("swarm/blast", this.world_position);
    play_sound("assets/sounds/boss_explode.wav");
    if queen.phase < queen.phases.len() {
        msg.cancel();
        queen.attack.despawn();
        create("swarm/lantern", this.world_position);
        this.regroup(1.2);
    } else {
        create("swarm/triumph", this.world_position);
        emit("queen_fell");
    }
}

fn regroup(seconds) {
    this.collider.enabled = false;
    this.glide(this.moth_queen.perch, seconds, "next_phase");
}

fn glide(to, seconds, then) {
    this.add("slide", #{ by: to - this.transform.position, seconds: seconds, then: then });
}
