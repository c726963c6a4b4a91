fn on_open(msg) {
    this.add("slide", #{ by: this.portcullis.travel, seconds: 1.2 });
    play_sound("assets/sounds/door.wav");
}
