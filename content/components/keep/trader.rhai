fn on_used(msg) {
    msg.cancel();
    let ware = this.trader.ware;
    if ware == () || ware.parent != this {
        send(this, "say", #{ lines: this.trader.thanks });
    } else {
        this.lock.locked = true;
        ask(msg.other, "hand_over", #{ "tag": this.trader.wants }, "offered");
    }
}

fn on_offered(msg) {
    let item = msg.item;
    if item == () {
        send(this, "unlock");
        send(this, "say");
        return;
    }
    play_sound("assets/sounds/trade.wav");
    item.add("transform", #{ position: vec2(0, -8) });
    item.add("slide", #{ by: vec2(0, -24), seconds: 0.7, ease: "out" });
    send(this.trader.ware, "give", #{ owner: msg.owner });
    after(0.8, "admired", #{ item: item });
}

fn on_admired(msg) {
    msg.item.despawn();
    send(this, "unlock");
    send(this, "say", #{ lines: this.trader.thanks });
}
