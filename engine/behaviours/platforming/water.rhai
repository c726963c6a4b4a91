// Physics does the work through a `medium`, which this keeps in step with the water's fields.

fn on_start() {
    if !this.has("tilemap") {
        if !this.has("collider") {
            this.add("collider", this.sprite_box());
        }
        this.collider.sensor = true;
    }
    on_tick();
}

fn on_tick() {
    let water = this.water;
    if !water.enabled {
        if this.has("medium") {
            this.remove("medium");
        }
        return;
    }
    if !this.has("medium") {
        this.add("medium");
    }
    let medium = this.medium;
    medium.flow = water.current;
    medium.swim_speed = water.swim_speed;
    medium.sink_speed = water.sink_speed;
    medium.slowing = water.slowing;
    medium.drag = water.drag;
    medium.buoyancy = water.density;
    medium.tile_tag = water.tile_tag;
}
