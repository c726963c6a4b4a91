fn on_swing(msg) {
    emit("strike", #{}, "room");
}

fn on_strike(msg) {
    // Every blade in the room hears it.
    if msg.sender != this { return; }
    let blade = this.blade;
    let spot = this.world_position + vec2(blade.reach, 0).rotated(blade.aim);
    if blade.effect != () { create(blade.effect, spot, #{ transform: #{ rotation: blade.aim } }); }
    for victim in in_circle(spot, blade.radius) {
        if victim.has_tag(blade.target) { send(victim, "damage", #{ amount: blade.damage }); }
    }
}
