fn on_start(msg) {
    let title = this.child("title");
    title.text.text = msg.title ?? "";
    this.dialogue.pages = msg.lines ?? [];
    this.turn_page();
}

fn on_pressed(msg) {
    if msg.action != "jump" && msg.action != "fire" { return; }
    let line = this.child("line");
    if line.text.typing { send(line, "skip"); } else { this.turn_page(); }
}

fn turn_page() {
    let pages = this.dialogue.pages;
    if pages.is_empty() { return pop_world("done"); }
    let line = this.child("line");
    line.text.text = pages.shift();
    this.dialogue.pages = pages;
    play_sound("assets/sounds/blip.wav", 0.6);
}
