fn on_start(msg) {
    if has_save("hold") { return; }
    this.button.enabled = false;
    this.sprite.color = "#ffffff80";
}

fn on_clicked(msg) {
    msg.cancel();
    play_sound("assets/sounds/confirm.wav");
    load("hold");
}
