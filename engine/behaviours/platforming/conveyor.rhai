// How quickly a loose body on a floor takes on the belt's speed.
const GRIP = 10.0;

fn on_start() {
    if !this.has("collider") && !this.has("tilemap") {
        this.add("collider", this.sprite_box());
    }
    if is_floor() {
        this.add("medium", #{ drag: GRIP });
        if this.has("collider") {
            this.collider.sensor = true;
        }
    }
    on_tick();
}

fn on_tick() {
    let velocity = if this.conveyor.enabled { this.conveyor.velocity } else { vec2(0, 0) };
    if this.has("medium") {
        this.medium.flow = velocity;
    } else if this.has("tilemap") {
        if this.tilemap.surface_speed != velocity.x {
            this.tilemap.surface_speed = velocity.x;
        }
    } else if this.collider.surface_speed != velocity.x {
        this.collider.surface_speed = velocity.x;
    }
}

fn is_floor() {
    if this.conveyor.seen_from != "auto" {
        return this.conveyor.seen_from == "above";
    }
    let hero = nearest_target("");
    gravity().length == 0 || hero != () && hero.has("topdown") || this.has("collider") && this.collider.sensor
}
