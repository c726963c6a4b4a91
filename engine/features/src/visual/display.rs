//! What a player chooses about the picture.

use weft_derive::Component;
use weft_sim::Registry;

/// The player's choices about the picture. Put it on `game`.
#[derive(Component, Clone)]
#[component(name = "display", group = "Interface", sync = All, keep = Settings)]
pub struct DisplaySettings {
    /// Whether the game fills the screen.
    pub fullscreen: bool,
    /// A factor on the size of the text that a theme styles or a layout places.
    #[field(default = 1.0, min = 0.5, max = 3.0)]
    pub text_size: f32,
    /// A factor on how far a camera shakes.
    #[field(default = 1.0, min = 0.0, max = 1.0)]
    pub shake: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<DisplaySettings>();
}
