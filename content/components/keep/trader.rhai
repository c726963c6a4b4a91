fn on_used(msg) {
    msg.cancel();
    if this.trader.ware?.parent != this {
        this.chat();
    } else {
        this.lock.locked = true;
        ask(msg.other, "hand_over", #{ "tag": this.trader.wants }, "offered");
    }
}

fn on_offered(msg) {
    let item = msg.item;
    if item == () {
        send(this, "unlock");
        return this.chat();
    }
    play_sound("assets/sounds/trade.wav");
    item.add("transform", #{ position: vec2(0, -8) });
    item.add("slide", #{ by: vec2(0, -24), seconds: 0.7, ease: "out" });
    send(this.trader.ware, "give", #{ owner: msg.owner });
    after(0.8, "admired", #{ item: item, other: msg.owner });
}

fn on_admired(msg) {
    msg.item.despawn();
    send(this, "unlock");
    this.chat();
}

fn chat() {
    this.trader.has_sold = this.trader.ware?.parent != this;
    talk(this.talker.story, this.talker.knot);
}
