// The platformer does the climbing. A ladder only has to be a climbable sensor.

fn on_start() {
    if this.has("tilemap") {
        throw "a tile layer needs no `ladder`; in its tileset, give the tiles the collision `ladder`";
    }
    if !this.has("collider") {
        this.add("collider", this.sprite_box());
    }
    this.collider.sensor = true;
    on_tick();
}

fn on_tick() {
    if this.has("collider") && this.collider.climbable != this.ladder.enabled {
        this.collider.climbable = this.ladder.enabled;
    }
}
