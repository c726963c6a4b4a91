// The rules open the gate itself. Its children are hidden with it, and so must stop blocking too.
fn on_state_entered(msg) {
    set_blocking(this, msg.state == "closed");
}

fn set_blocking(parent, is_blocking) {
    for child in parent.children {
        if child.collider?.sensor == false {
            child.collider.enabled = is_blocking;
        }
        set_blocking(child, is_blocking);
    }
}
