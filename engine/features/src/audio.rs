//! Music and volume are components, so that they follow reloads and the stack of worlds by themselves.

use weft_data::draw::MusicTrack;
use weft_data::schema::SoundPath;
use weft_derive::Component;
use weft_sim::{Registry, RenderContext};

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
}

/// How loud each group of sounds is. Put it on `game`.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All, keep = Settings)]
pub struct Volume {
    /// How loud everything is.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub master: f32,
    /// How loud the sounds of rules and scripts are.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub effects: f32,
    /// How loud the music is, and the notes that scripts play.
    #[field(default = 1.0, min = 0.0, max = 2.0)]
    pub music: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Music>();
    registry.component::<Volume>();
    registry.render_system("sound", update_soundscape).uses::<Music>().uses::<Volume>();
}

fn update_soundscape(context: &mut RenderContext<'_>) {
    if let Some((_, music)) = context.world.iter::<&Music>().last() {
        context.soundscape.music =
            music.track.0.clone().map(|path| MusicTrack { path, volume: music.volume, repeat: music.repeat });
    }
    if let Some((_, volume)) = context.top_world.iter::<&Volume>().next() {
        context.soundscape.effects_volume = volume.master * volume.effects;
        context.soundscape.music_volume = volume.master * volume.music;
    }
}
