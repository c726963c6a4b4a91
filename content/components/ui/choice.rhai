fn on_selected(msg) {
    this.sprite.image = "assets/ui/button_selected.png";
    play_sound("assets/sounds/select.wav", 0.5);
}

fn on_deselected(msg) {
    this.sprite.image = "assets/ui/button.png";
}

fn on_clicked(msg) {
    play_sound("assets/sounds/confirm.wav");
    if this.choice.world != () { goto_world(this.choice.world); } else { pop_world(this.choice.result); }
}
