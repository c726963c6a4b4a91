fn on_joined(msg) {
    let hero = tagged("hero")[0];
    let companion = create(this.fellowship.companion, hero.world_position, #{ seat: #{ number: msg.seat } });
    send(companion, "exclaim", #{ text: tr("keep-player", #{ number: msg.seat + 1 }), color: "#8ff0d8" });
    play_sound("assets/sounds/power_up.wav");
}
