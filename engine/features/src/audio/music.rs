//! The one piece of music that plays.

use weft_data::draw::MusicTrack;
use weft_data::schema::SoundPath;
use weft_derive::Component;
use weft_sim::RenderContext;

/// Plays a track for as long as the entity's world is shown. Of several, the last in the topmost world counts.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All)]
pub struct Music {
    /// A sound or MIDI file. Changing it changes the music; with none there is silence.
    pub track: SoundPath,
    /// How loud it plays; 1 is as it was recorded.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    pub volume: f32,
    /// Whether it starts over at its end.
    #[field(default = true)]
    pub repeat: bool,
    /// How long it cross-fades with the track before it, or fades out into silence.
    #[field(default = 0.5, min = 0.0, max = 60.0, unit = "s")]
    pub fade: f32,
}

pub(super) fn hear(context: &mut RenderContext<'_>) {
    if let Some((_, music)) = context.world.iter::<&Music>().last() {
        let Music { volume, repeat, fade, .. } = *music;
        context.soundscape.music = music.track.0.clone().map(|path| MusicTrack { path, volume, repeat, fade });
    }
}
