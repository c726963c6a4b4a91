fn on_start(msg) {
    after(this.pest_wave.delay, "send_pest");
}

fn on_send_pest(msg) {
    let wave = this.pest_wave;
    create(wave.enemy, this.world_position + wave.step * wave.sent, #{
        motion: #{ velocity: wave.velocity },
        slide: #{ by: wave.swoop, seconds: wave.swoop_seconds, ease: "out" },
    });
    this.pest_wave.sent += 1;
    if this.pest_wave.sent < wave.count { after(wave.interval, "send_pest"); }
}
