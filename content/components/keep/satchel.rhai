fn on_gained(msg) {
    for bag in this.items() {
        for item in this.items() {
            if item.has_tag(bag.keepsake.holds) { stow(item, bag); }
        }
    }
    this.arrange();
}

fn on_hand_over(msg) {
    let item = search(this, msg["tag"]);
    if item != () {
        item.remove("screen");
        item.set_parent(msg.sender);
        this.arrange();
    }
    msg.reply(#{ item: item, owner: this });
}

fn items() {
    this.children.filter(|child| child.has("keepsake"))
}

fn search(holder, tag) {
    for child in holder.children {
        let found = if child.has_tag(tag) { child } else { search(child, tag) };
        if found != () { return found; }
    }
}

fn stow(item, bag) {
    item.remove("screen");
    item.set_parent(bag);
    item.add("transform", #{ position: vec2(4, 5), scale: vec2(0.5, 0.5) });
    item.sprite.layer = bag.sprite.layer + 1;
}

fn arrange() {
    for (item, place) in this.items() {
        item.add("screen", #{ anchor: "top_right" });
        item.add("transform", #{ position: vec2(-24 - place * this.satchel.spacing, 22), scale: vec2(2, 2) });
    }
}
