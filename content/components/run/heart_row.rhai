fn on_tick(msg) {
    let width = this.heart_row.of.health.current * this.heart_row.step;
    this.sprite.visible = width > 0;
    this.sprite.size.x = width;
    this.sprite.offset.x = width / 2;
}
