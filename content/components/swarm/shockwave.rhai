fn on_tick(msg) {
    this.collider.radius += this.shockwave.speed * msg.dt;
    this.sprite.size = vec2(2, 2) * this.collider.radius;
}
