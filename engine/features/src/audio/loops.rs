//! Sounds that repeat and follow an entity.

use weft_data::components::Transform;
use weft_data::draw::{LoopingSound, SoundCue, SoundListener};
use weft_data::schema::{Entity, Name, SoundPath};
use weft_derive::Component;
use weft_sim::RenderContext;

use crate::ui::Screen;

/// Repeats a sound where the entity is, such as a fire, an engine or rain. It grows louder as the view comes near.
#[derive(Component, Clone)]
#[component(group = "Sound", sync = All)]
pub struct SoundLoop {
    /// What it repeats.
    pub sound: SoundPath,
    /// When off, it fades out.
    #[field(default = true)]
    pub enabled: bool,
    /// 1 is as recorded.
    #[field(default = 1.0, min = 0.0, max = 4.0)]
    pub volume: f32,
    /// 2 is an octave higher, and twice as fast.
    #[field(default = 1.0, min = 0.125, max = 8.0)]
    pub pitch: f32,
    /// It fades out this far from the middle of the view. With 0 it is the same everywhere.
    #[field(default = 400.0, min = 0.0, unit = "px", hint = Reach)]
    pub range: f32,
    /// The bus that it plays on. With none, that is its cue's, or else `effects`.
    #[field(hint = Bus)]
    pub bus: Name,
    /// How long it takes to start and to stop.
    #[field(default = 0.15, min = 0.0, max = 60.0, unit = "s", advanced)]
    pub fade: f32,
    /// It goes on while its world is paused and shows through another, as rain does behind a dialogue.
    #[field(advanced)]
    pub while_paused: bool,
}

pub(super) fn hear(
    context: &mut RenderContext<'_>,
    listener: &SoundListener,
    is_paused: bool,
    is_stale: impl Fn(Entity) -> bool,
) {
    let (world, content) = (context.world, context.content);
    let (transforms, screens) = (world.column::<Transform>(), world.column::<Screen>());
    let is_in_world = |entity: Entity| {
        transforms.is_some_and(|transforms| world.lineage(entity).any(|above| transforms.get(above.index).is_some()))
            && screens.is_none_or(|screens| world.lineage(entity).all(|above| screens.get(above.index).is_none()))
    };
    for (entity, emitter) in world.iter::<&SoundLoop>() {
        let Some(path) = &emitter.sound.0 else { continue };
        if !emitter.enabled || is_paused && !emitter.while_paused || is_stale(entity) {
            continue;
        }
        let is_placed = emitter.range > 0.0 && is_in_world(entity);
        let gains = if is_placed { listener.gains(context.pose(entity).position, emitter.range) } else { [1.0; 2] };
        let gains = gains.map(|gain| gain * emitter.volume);
        if gains != [0.0; 2] {
            let (pitch, fade) = (emitter.pitch * context.sound_speed_of(entity), emitter.fade);
            let heard = LoopingSound { entity, path: path.clone(), bus: emitter.bus.clone(), gains, pitch, fade };
            context.soundscape.loops.push(heard);
        }
    }
    context.soundscape.keep_loudest_loops(|path| SoundCue::voices_of(content.sound_cue(path)));
}
