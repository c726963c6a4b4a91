fn on_start() {
    this.keyring.count = this.keyring.keys.len();
}
