fn on_tick(msg) {
    for place in in_circle(this.world_position, 0.1) {
        if place.has_tag("room") {
            if place != this.parent { this.set_parent(place); }
            return;
        }
    }
}
