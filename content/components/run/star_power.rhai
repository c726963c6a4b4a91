// The trail stops early, as a warning.
const WARNING = 1.5;

fn on_shine(msg) { this.star_power.left = this.star_power.seconds; }

fn on_tick(msg) {
    if this.star_power.left == 0 { return; }
    this.star_power.left = max(this.star_power.left - msg.dt, 0.0);
    let trail = this.star_power.trail;
    trail.particles.emitting = this.star_power.left > WARNING;
    if !this.has("flash") { this.add("flash", #{ color: "#fff3a0", seconds: 0.25 }); }
}

fn on_damage(msg) {
    if this.star_power.left > 0 { msg.cancel(); }
}
