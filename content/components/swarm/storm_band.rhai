const CRASH = 49;

fn on_queen_woke(msg) {
    this.music.track = this.storm_band.boss_track;
    this.storm_band.steps = 0;
}

fn on_queen_phase(msg) {
    this.storm_band.part = min(msg.phase, this.storm_band.parts.len());
    play_drum(CRASH);
}

fn on_queen_fell(msg) {
    this.storm_band.part = 0;
    this.music.track = ();
}

// A step is no whole number of ticks, so a timer would drift off the track's beat.
fn on_tick(msg) {
    let before = this.storm_band.steps.to_int();
    this.storm_band.steps += msg.dt * this.storm_band.tempo / 30;
    let step = this.storm_band.steps.to_int();
    if step == before || this.storm_band.part == 0 { return; }

    let part = this.storm_band.parts[this.storm_band.part - 1];
    let note = key_at(part.notes, step);
    let drum = key_at(part.drums, step);
    if note > 0 { play_note(part.instrument, note, 30 / this.storm_band.tempo, part.volume); }
    if drum > 0 { play_drum(drum, part.volume); }
    this.storm_band.played += sign(note) + sign(drum);
}

fn key_at(keys, step) {
    if keys.is_empty() { 0 } else { keys[step % keys.len()] }
}
