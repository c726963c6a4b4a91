//! Starts, stops and skips sequences, for the `sequencer`, rules and scripts.

use weft_content::{asset_path, suggestion};
use weft_data::ecs::World;
use weft_data::motion::{Looping, Sequence};
use weft_data::schema::{Entity, Name, SequencePath, WorldName, is_valid_name};
use weft_derive::Field;
use weft_sim::Context;

use super::interruptions::inherit_starts;
use super::playback::{Playback, Playbacks};
use super::playhead::Playhead;
use super::sequencer::{MAX_SPEED, Sequencer};
use super::tracks::{FieldUpdate, align, first_fault};
use crate::motion::awaiting::MotionWaiter;
use crate::motion::time::stack_depth;
use crate::motion::writer::MotionWriter;

/// How a sequence is played.
#[derive(Field, Clone)]
pub struct PlayOptions {
    /// 2 is twice as fast.
    #[field(default = 1.0, min = 0.0, max = MAX_SPEED)]
    pub speed: f32,
    /// It goes from the end to the start. If it is playing the other way, it turns round where it is.
    pub backwards: bool,
    /// The message at the end.
    #[field(hint = Message)]
    pub then: Name,
}

/// Why a sequence cannot be played.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum SequenceError {
    /// No file is given, and the entity's `sequencer` names none.
    #[error("it names no sequence, and its entity has no `sequencer` that does")]
    Unnamed,
    /// The project has no such file. The second text is the rest of the message: a similar name, or nothing.
    #[error("there is no sequence `{0}`{1}")]
    Unknown(Name, String),
    /// `then` is no name.
    #[error("`{0}` cannot name a message")]
    InvalidMessage(Name),
}

/// A sequence that exists, and is ready to start.
pub struct SequencePlay {
    entity: Entity,
    path: Name,
    options: PlayOptions,
}

impl PlayOptions {
    /// Checks that `entity` can play the sequence at `path`, or with none that of its `sequencer`.
    pub fn check(
        self,
        context: &Context<'_>,
        entity: Entity,
        path: Option<&str>,
    ) -> Result<SequencePlay, SequenceError> {
        let own = || context.world.get::<Sequencer>(entity)?.sequence.0.clone();
        let path = path.map(asset_path).or_else(own).ok_or(SequenceError::Unnamed)?;
        if context.content().sequence(&path).is_none() {
            let near = suggestion(&path, context.content().sequences().map(|(path, _)| path));
            return Err(SequenceError::Unknown(path, near));
        }
        if !self.then.is_empty() && !is_valid_name(&self.then) {
            return Err(SequenceError::InvalidMessage(self.then));
        }
        Ok(SequencePlay { entity, path, options: Self { speed: self.speed.clamp(0.0, MAX_SPEED), ..self } })
    }
}

impl SequencePlay {
    /// Starts it, or starts it again. The fields take their first values at once, and the first keys fire in the next
    /// update.
    pub fn start(self, context: &mut Context<'_>) {
        self.start_awaited(context, 0);
    }

    /// The number of its tracks, by which the work of a start grows.
    pub fn track_count(&self, context: &Context<'_>) -> usize {
        context.content().sequence(&self.path).map_or(0, |sequence| sequence.tracks.len())
    }

    /// The seconds from its start to its end, or to the end of its first loop.
    pub(crate) fn total_seconds(&self, context: &Context<'_>) -> f32 {
        let length = context.content().sequence(&self.path).map_or(0.0, |sequence| sequence.length);
        if self.options.speed > 0.0 { (length / self.options.speed).min(f32::MAX) } else { 0.0 }
    }

    pub(crate) fn start_awaited(self, context: &mut Context<'_>, ticket: MotionWaiter) {
        let Self { entity, path, options } = self;
        let Some(sequence) = context.content().sequence(&path).filter(|_| context.world.contains(entity)) else {
            return;
        };
        let mut playing = Playbacks::take(context.world, entity);
        let before = playing.iter().position(|playback| playback.is_of(Some(&path))).map(|index| playing.remove(index));
        let playhead = playhead_for(sequence, before.as_ref(), options.backwards);
        let is_new = before.is_none();
        let mut tracks = before.map(|before| before.tracks).unwrap_or_default();
        MotionWriter::run_at_once(context, |context, writer| {
            align(&mut tracks, context.world, writer, entity, sequence);
            if playhead.is_fresh {
                let update = FieldUpdate { owner: entity, sequence, playhead, moved: None };
                update.write(context.world, writer, &mut tracks);
            }
        });
        if is_new {
            inherit_starts(context.world, sequence, &mut tracks, &playing);
        }
        if playhead.is_fresh
            && let Some(fault) = first_fault(&tracks, sequence)
        {
            context.report(entity, format!("in `{path}`, {fault}"));
        }
        playing.push(Playback {
            sequence: SequencePath(Some(path)),
            playhead,
            speed: options.speed,
            is_skipped: false,
            then: options.then,
            ticket,
            world: WorldName(Some(context.world_name().clone())),
            depth: stack_depth(context),
            tracks,
        });
        Playbacks::put(context, entity, playing);
    }
}

/// A lid that is closed while it opens turns round where it is.
fn playhead_for(sequence: &Sequence, before: Option<&Playback>, is_backwards: bool) -> Playhead {
    match before.map(|before| before.playhead) {
        Some(playhead) if playhead.is_backwards != is_backwards && sequence.looping != Looping::PingPong => {
            Playhead { is_backwards, ..playhead }
        }
        _ => Playhead::at_start(sequence, is_backwards),
    }
}

impl Playback {
    /// With no path, every sequence is meant.
    fn is_of(&self, path: Option<&Name>) -> bool {
        path.is_none() || self.sequence.0.as_ref() == path
    }
}

/// Ends the entity's playing of the sequence at `path`, or with none of all. Each field stays as it is, and nothing is
/// sent.
pub fn stop_sequence(context: &mut Context<'_>, entity: Entity, path: Option<&str>) {
    let path = path.map(asset_path);
    if context.world.has::<Playbacks>(entity) {
        let mut playing = Playbacks::take(context.world, entity);
        playing.retain(|playback| !playback.is_of(path.as_ref()));
        Playbacks::put(context, entity, playing);
    }
}

/// Makes the next update take the sequence at `path`, or with none all, to its end. The messages on the way are sent, and
/// the sounds are not played.
pub fn skip_sequence(world: &mut World, entity: Entity, path: Option<&str>) {
    let path = path.map(asset_path);
    for playback in world.get_mut::<Playbacks>(entity).into_iter().flat_map(|all| &mut all.playing) {
        playback.is_skipped |= playback.is_of(path.as_ref());
    }
}

/// Whether the entity is playing the sequence at `path`, or with none any.
pub fn is_playing(world: &World, entity: Entity, path: Option<&str>) -> bool {
    let path = path.map(asset_path);
    world.get::<Playbacks>(entity).is_some_and(|all| all.playing.iter().any(|playback| playback.is_of(path.as_ref())))
}

/// Plays the entity's sequence in place of the last that autoplay has started, unless that is the same.
pub(in crate::motion) fn autoplay(context: &mut Context<'_>, entity: Entity) {
    let Some(sequencer) = context.world.get_mut::<Sequencer>(entity).filter(|sequencer| is_due(sequencer)) else {
        return;
    };
    let wanted = if sequencer.autoplay { sequencer.sequence.clone() } else { SequencePath(None) };
    let before = std::mem::replace(&mut sequencer.autoplayed, wanted.clone());
    let options = PlayOptions { backwards: sequencer.backwards, ..PlayOptions::default() };
    if let Some(path) = before.0 {
        stop_sequence(context, entity, Some(&path));
    }
    match wanted.0.map(|path| options.check(context, entity, Some(&path))) {
        Some(Ok(play)) => play.start(context),
        Some(Err(cause)) => context.report(entity, cause.to_string()),
        None => {}
    }
}

fn is_due(sequencer: &Sequencer) -> bool {
    sequencer.autoplayed.0.as_ref() != sequencer.sequence.0.as_ref().filter(|_| sequencer.autoplay)
}

/// Follows the changes of each `sequencer`, and the presses of its `skip_with`.
pub(in crate::motion) fn follow_sequencers(context: &mut Context<'_>) {
    let (mut due, mut skipped) = (Vec::new(), Vec::new());
    let world = &*context.world;
    for (entity, sequencer) in world.iter::<&Sequencer>() {
        if is_due(sequencer) {
            due.push(entity);
        }
        let is_pressed = || context.inputs.ignoring_holds().of_entity(world, entity).pressed(&sequencer.skip_with);
        // A press comes once in real time, and again in the next step of game time.
        if !sequencer.skip_with.is_empty() && context.due().counts_real_time() && is_pressed() {
            skipped.push((entity, sequencer.sequence.clone()));
        }
    }
    let depth = stack_depth(context);
    for (entity, path) in skipped {
        for playback in context.world.get_mut::<Playbacks>(entity).into_iter().flat_map(|all| &mut all.playing) {
            // The press that has started it does not skip it, nor does one in a menu on top.
            playback.is_skipped |=
                playback.is_of(path.0.as_ref()) && !playback.playhead.is_fresh && playback.depth >= depth;
        }
    }
    for entity in due {
        autoplay(context, entity);
    }
}
