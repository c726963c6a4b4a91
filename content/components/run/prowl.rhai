fn on_start(msg) {
    this.prowl.home = this.transform.position.x;
    this.platformer["move"] = -1;
}

fn on_tick(msg) {
    let legs = this.platformer;
    let strayed = (this.transform.position.x - this.prowl.home) * legs.facing;
    if legs.at_wall || legs.at_ledge || strayed > this.prowl.range { this.platformer["move"] = -legs.facing; }
}
