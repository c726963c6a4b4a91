fn on_hurt(msg) {
    this.add("flash");
    play_sound(this.flinch.sound);
    if msg.sender != () {
        this.body.velocity = (this.world_position - msg.sender.world_position).normalized * this.flinch.speed;
    }
}
