const PLAIN_COIN = #{ sprite: #{ color: "#ffd166" }, collider: #{ shape: "circle", radius: 6 }, pickup: #{} };

fn on_died() {
    let drop = this.drop;
    for index in 0..drop.count {
        if random() >= drop.chance {
            continue;
        }
        let place = this.world_position + vec2(if drop.count > 1 { random(-drop.scatter, drop.scatter) } else { 0 }, 0);
        if drop.type == () {
            create_blank(place, PLAIN_COIN);
        } else {
            create(drop.type, place);
        }
    }
}
