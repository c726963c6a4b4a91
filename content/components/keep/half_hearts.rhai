const FULL = 0;
const EMPTY = 1;
const HALF = 2;

fn on_tick(msg) {
    let left = this.parent.health.current;
    for heart in this.children {
        heart.sprite.frame = if left >= 2 { FULL } else if left >= 1 { HALF } else { EMPTY };
        left -= 2;
    }
}
