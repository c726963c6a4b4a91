fn on_talk(msg) {
    this.sprite.flip_x = !this.sprite.flip_x;
    play_sound("assets/sounds/lever.wav");
    send(this.sluice_lever.flood, "shift", #{ stones: this.sluice_lever.stones });
}
