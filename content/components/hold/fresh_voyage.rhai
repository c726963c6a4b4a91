fn on_clicked(msg) {
    if !has_save("hold") { return; }
    msg.cancel();
    play_sound("assets/sounds/confirm.wav");
    let moves = save_info("hold").moves;
    let progress = if moves == () || moves < 2 { "Your saved game" } else { `Your saved game of ${moves} moves` };
    push_world("hold/erase", #{ text: progress + " will be erased." });
}

fn on_resumed(msg) {
    if msg.result == "erase" {
        delete_save("hold");
        goto_world(this.choice.world);
    }
}
