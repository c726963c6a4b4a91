fn on_tick() {
    let maker = this.crowd_maker;
    for number in maker.made..min(maker.made + maker.batch, maker.total) {
        // The golden angle spreads them evenly, and slow speeds keep them in sight.
        let way = vec2(cos(number * 137.508), sin(number * 137.508));
        let velocity = way * sqrt(number) * 0.03;
        create(maker.member, way * sqrt(number) * 0.8, #{ motion: #{ velocity: vec2(-velocity.y, velocity.x) } });
        maker.made += 1;
    }
}
