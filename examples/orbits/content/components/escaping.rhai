fn on_lap(msg) {
    this.orbit.radius += 10.0;
}
