fn on_damage(msg) {
    msg.amount -= this.armour.rating;
    if msg.amount <= 0 {
        msg.cancel();
        play_sound("assets/sounds/steel.wav");
        send(this, "exclaim", #{ text: "Clang!", color: "#b8c4e0" });
    }
}
