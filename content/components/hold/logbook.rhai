fn on_start(msg) {
    if has_save("hold") {
        this.button.selected = true;
        send(this, "selected");
    } else {
        this.dim();
    }
}

fn on_clicked(msg) {
    msg.cancel();
    play_sound("assets/sounds/confirm.wav");
    load("hold");
}

fn on_load_failed(msg) {
    let label = this.child("label");
    label.text.text = "Cannot load";
    this.dim();
}

fn dim() {
    this.button.enabled = false;
    this.sprite.color = "#ffffff80";
}
