fn on_start(msg) {
    send(this, "refill");
}

fn on_refill(msg) {
    let field = this.prism_field;
    if field.number == field.layouts.len() {
        send(field.referee, "win");
        return;
    }
    for (row, y) in field.layouts[field.number].rows {
        for (letter, x) in row.chars() {
            let entry = field.legend.find(|entry| entry.letter == `${letter}`);
            if entry == () { continue; }
            create(entry.brick, vec2((x - (row.len() - 1) / 2.0) * field.cell.x, y * field.cell.y), #{}, this);
        }
    }
    this.prism_field.number += 1;
    this.say("number", `${this.prism_field.number}/${field.layouts.len()}`);
    this.load_ball();
}

// Both checks wait a moment: a pending message is replaced, so two events in one tick count once.
fn on_brick_broken(msg) {
    after(0.1, "count_bricks");
}

fn on_ball_lost(msg) {
    if tagged("ball").is_empty() { after(0.6, "lose_life"); }
}

fn on_count_bricks(msg) {
    if !tagged("brick").is_empty() { return; }
    emit("field_cleared");
    this.say("banner", "Field clear!");
    play_sound("assets/sounds/checkpoint.wav");
    after(1.2, "refill");
}

fn on_lose_life(msg) {
    if tagged("brick").is_empty() { return; }
    this.prism_field.lives -= 1;
    if this.prism_field.lives == 0 { send(this.prism_field.referee, "lose"); } else { this.load_ball(); }
}

fn on_extra_life(msg) {
    this.prism_field.lives = min(this.prism_field.lives + 1, this.prism_field.max_lives);
}

fn on_served(msg) {
    this.say("banner", "");
}

fn load_ball() {
    let field = this.prism_field;
    send(field.paddle, "load_ball", #{ speed: field.layouts[field.number - 1].ball_speed });
    this.say("banner", "{@breaker-help left=key:left right=key:right jump=key:jump}");
}

fn say(name, text) {
    let label = this.child(name);
    label.text.text = text;
}
