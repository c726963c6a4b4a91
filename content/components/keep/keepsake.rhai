const HUD_LAYER = 50;

fn on_touch(msg) {
    if msg.other.has("satchel") && !this.for_sale() {
        this.join(msg.other);
        say(this.keepsake.note, this.keepsake.title);
    }
}

fn on_give(msg) {
    this.join(msg.owner);
}

fn for_sale() {
    this.parent != () && this.parent.has("trader")
}

fn join(owner) {
    this.remove("collider");
    this.remove("particles");
    this.set_parent(owner);
    this.sprite.layer = HUD_LAYER;
    play_sound("assets/sounds/item.wav");
    send(owner, "gained");
    send(this, "taken", #{ other: owner });
}
