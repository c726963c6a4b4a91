fn on_touch(msg) {
    if msg.other.has_tag("hero") {
        play_sound("assets/sounds/door.wav");
        goto_world(this.doorway.world, #{ at: this.doorway.at });
    }
}
