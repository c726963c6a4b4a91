//! What a player chooses: the volumes, and whether gamepads rumble.

use weft_derive::Component;
use weft_sim::RenderContext;

/// The player's choice of how loud each kind of sound is, on any bus. Put it on `game`.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All, keep = Settings)]
pub struct Volume {
    /// How loud everything is.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub master: f32,
    /// How loud the loops and the sounds of rules and scripts are.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub effects: f32,
    /// How loud the music is, and the notes that scripts play.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub music: f32,
}

/// The player's choice of how much gamepads rumble. Put it on `game`.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All, keep = Settings)]
pub struct Vibration {
    /// When off, no gamepad of this machine rumbles.
    #[field(default = true)]
    pub enabled: bool,
    /// A factor on the strength of each rumble.
    #[field(default = 1.0, min = 0.0, max = 1.0)]
    pub strength: f32,
}

pub(super) fn hear(context: &mut RenderContext<'_>) {
    if let Some((_, volume)) = context.top_world.iter::<&Volume>().next() {
        context.soundscape.effects_volume = volume.master * volume.effects;
        context.soundscape.music_volume = volume.master * volume.music;
    }
    if let Some((_, vibration)) = context.top_world.iter::<&Vibration>().next() {
        context.soundscape.rumble_strength = if vibration.enabled { vibration.strength } else { 0.0 };
    }
}
