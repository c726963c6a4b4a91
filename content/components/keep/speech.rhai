fn on_talk(msg) {
    send(this, "say");
}

fn on_say(msg) {
    push_world(this.speech.panel, #{ title: this.speech.title, lines: msg.lines ?? this.speech.lines });
}
