fn on_exclaim(msg) {
    create(this.voice.word, this.world_position + this.voice.mouth, #{ text: #{ text: msg.text, color: msg.color } });
}
