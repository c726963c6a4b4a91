fn on_start(msg) { this.rebuild.home = this.transform.position; }

fn on_give_way(msg) { after(this.rebuild.seconds, "rebuilt"); }

fn on_rebuilt(msg) {
    this.body.kind = "static";
    this.body.velocity = vec2(0, 0);
    this.transform.position = this.rebuild.home;
    this.fall.triggered = false;
    this.add("flash");
}
