//! The sequences that an entity is playing, and their update.

use weft_data::components::InputHold;
use weft_data::ecs::World;
use weft_data::motion::{SequenceTrack, TrackKeys};
use weft_data::schema::{Entity, Name, SequencePath, WorldName};
use weft_derive::{Component, Field};
use weft_sim::Context;

use super::events::{fire, has_events, holds_at};
use super::playhead::Playhead;
use super::sequencer::{MAX_SPEED, Sequencer};
use super::tracks::{FieldUpdate, TrackState, align};
use crate::motion::awaiting::{MotionEnding, MotionWaiter};
use crate::motion::time::{beats_in, is_of_clock, real_dt, stack_depth};
use crate::motion::writer::{MOTION_SYSTEM, MotionWriter};

/// The sequences that an entity is playing. It is there only while it plays some.
#[derive(Component, Clone)]
#[component(name = "_sequences", group = "Effects")]
pub(in crate::motion) struct Playbacks {
    /// The oldest first. No two have the same file.
    #[field(runtime)]
    pub(super) playing: Vec<Playback>,
}

#[derive(Field, Clone)]
pub(super) struct Playback {
    pub sequence: SequencePath,
    pub playhead: Playhead,
    #[field(min = 0.0, max = MAX_SPEED)]
    pub speed: f32,
    /// The next update takes it to its end.
    pub is_skipped: bool,
    #[field(hint = Message)]
    pub then: Name,
    pub ticket: MotionWaiter,
    /// Where it was started. It holds the input of no other world, though `game` and travellers take it along.
    pub world: WorldName,
    /// The place of its world in the stack. It waits while another lies on top.
    pub depth: i64,
    pub tracks: Vec<TrackState>,
}

impl Playbacks {
    pub(super) fn take(world: &mut World, entity: Entity) -> Vec<Playback> {
        world.get_mut::<Self>(entity).map(|all| std::mem::take(&mut all.playing)).unwrap_or_default()
    }

    /// Every change goes through this, so the hold on input always follows from what is playing.
    pub(super) fn put(context: &mut Context<'_>, entity: Entity, playing: Vec<Playback>) {
        let hold = hold_of(context, &playing);
        let world = &mut *context.world;
        match hold {
            Some(hold) if world.get::<InputHold>(entity) != Some(&hold) => world.insert(entity, hold),
            None if world.has::<InputHold>(entity) => _ = world.remove::<InputHold>(entity),
            _ => {}
        }
        if playing.is_empty() {
            world.remove::<Self>(entity);
        } else if let Some(all) = world.get_mut::<Self>(entity) {
            all.playing = playing;
        } else {
            world.insert(entity, Self { playing });
        }
    }
}

fn hold_of(context: &Context<'_>, playing: &[Playback]) -> Option<InputHold> {
    let here = playing.iter().filter(|playback| {
        playback.world.0.as_ref() == Some(context.world_name()) && playback.depth >= stack_depth(context)
    });
    let mut spans = here.flat_map(|playback| {
        let sequence = playback.sequence.0.as_ref().and_then(|path| context.content().sequence(path));
        sequence.into_iter().flat_map(|sequence| holds_at(sequence, playback.playhead))
    });
    let mut except = spans.next()?.except.clone();
    for span in spans {
        except.retain(|action| span.except.contains(action));
    }
    context.is_system_enabled(MOTION_SYSTEM).then_some(InputHold { except, holds_pause: false })
}

/// For when the system stops, and so would never end them.
pub(in crate::motion) fn lift_holds(context: &mut Context<'_>) {
    for (entity, _) in context.world.iter::<(&Playbacks, &InputHold)>() {
        context.commands.remove::<InputHold>(entity);
    }
}

pub(in crate::motion) fn has_ticket(world: &World, entity: Entity, ticket: MotionWaiter) -> bool {
    world.get::<Playbacks>(entity).is_some_and(|all| all.playing.iter().any(|playback| playback.ticket == ticket))
}

pub(in crate::motion) fn advance(
    context: &mut Context<'_>,
    writer: &mut MotionWriter<'_>,
    endings: &mut Vec<MotionEnding>,
) {
    for index in context.world.holders_of::<Playbacks>().iter() {
        let Some(owner) = context.world.entity_at(index) else { continue };
        let mut playing = Playbacks::take(context.world, owner);
        playing.retain_mut(|playback| playback.advance(context, writer, owner, endings));
        Playbacks::put(context, owner, playing);
    }
}

fn drives_clock(track: &SequenceTrack) -> bool {
    track.enabled && matches!(&track.keys, TrackKeys::Field(field) if is_of_clock(&field.path))
}

impl Playback {
    /// Returns whether it goes on.
    fn advance(
        &mut self,
        context: &mut Context<'_>,
        writer: &mut MotionWriter<'_>,
        owner: Entity,
        endings: &mut Vec<MotionEnding>,
    ) -> bool {
        if self.depth < stack_depth(context) {
            return true;
        }
        self.depth = stack_depth(context);
        let content = context.content();
        let Some((path, sequence)) = self.sequence.0.as_ref().and_then(|path| Some((path, content.sequence(path)?)))
        else {
            // An update has deleted the file. What waits for it must not wait for ever.
            for track in self.tracks.iter_mut().rev() {
                track.release(context.world, writer);
            }
            self.end(context.world, owner, endings);
            return false;
        };
        let speed = self.speed * context.world.get::<Sequencer>(owner).map_or(1.0, |sequencer| sequencer.speed);
        let dt = if sequence.tracks.iter().any(drives_clock) { real_dt(context) } else { context.dt_of(owner) };
        let moved = match beats_in(dt, speed) {
            _ if self.is_skipped => self.playhead.skip(sequence),
            0 => return true,
            beats => self.playhead.advance(sequence, beats),
        };
        align(&mut self.tracks, context.world, writer, owner, sequence);
        let update = FieldUpdate { owner, sequence, playhead: self.playhead, moved: Some(&moved) };
        update.write(context.world, writer, &mut self.tracks);
        if has_events(sequence) {
            for &pass in &moved.passes {
                fire(context, owner, (sequence, &self.tracks), pass, self.is_skipped);
            }
            if moved.is_cut_short {
                context.report(
                    owner,
                    format!("`{path}` loops over 1000 times in a tick, so some of its keys are left out"),
                );
            }
        }
        if moved.has_ended {
            self.end(context.world, owner, endings);
        }
        !moved.has_ended
    }

    fn end(&self, world: &World, owner: Entity, endings: &mut Vec<MotionEnding>) {
        endings.push(MotionEnding { owner, then: self.then.clone(), ticket: self.ticket });
        let own = world.get::<Sequencer>(owner).filter(|own| own.sequence == self.sequence && own.then != self.then);
        endings.extend(own.map(|own| MotionEnding { owner, then: own.then.clone(), ticket: 0 }));
    }
}
