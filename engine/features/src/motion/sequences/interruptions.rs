//! Keeps a sequence that is cut short, or that cuts into another, from leaving a field halfway for good.

use weft_data::ecs::World;
use weft_data::motion::{Looping, Sequence, TrackKeys, TrackTarget};
use weft_data::schema::Entity;
use weft_derive::Field;
use weft_sim::Context;

use super::playback::{Playback, Playbacks};
use super::playhead::PlayheadMove;
use super::tracks::{FieldUpdate, TrackState, align};
use crate::motion::writer::MotionWriter;

/// The tracks that have yet to bring back a field of an entity which would outlast their owner, as of the last update.
#[derive(Field, Clone)]
pub(in crate::motion) struct TrackLoans {
    open: Vec<TrackLoan>,
}

#[derive(Field, Clone)]
struct TrackLoan {
    owner: Option<Entity>,
    track: TrackState,
}

pub(in crate::motion) fn has_loans(context: &Context<'_>) -> bool {
    context.resources().get::<TrackLoans>().is_some_and(|loans| !loans.open.is_empty())
}

pub(in crate::motion) fn note_loans(context: &mut Context<'_>) {
    let world = &*context.world;
    let mut open = Vec::new();
    for (owner, all) in world.iter::<&Playbacks>() {
        let is_foreign = |entity: Entity| world.lineage(entity).all(|above| above != owner);
        let tracks = all.playing.iter().flat_map(|playback| &playback.tracks);
        let lent = tracks.filter(|track| track.is_lent() && track.entity.is_some_and(is_foreign));
        open.extend(lent.map(|track| TrackLoan { owner: Some(owner), track: track.clone() }));
    }
    if !open.is_empty() {
        context.with_resource(|_, loans: &mut TrackLoans| loans.open = open);
    }
}

/// Brings back the fields of the sequences whose entity has been removed.
pub(in crate::motion) fn settle_loans(context: &mut Context<'_>, writer: &mut MotionWriter<'_>) {
    if !has_loans(context) {
        return;
    }
    let open = context.with_resource(|_, loans: &mut TrackLoans| std::mem::take(&mut loans.open));
    for TrackLoan { owner, mut track } in open.into_iter().rev() {
        if owner.is_none_or(|owner| !context.world.contains(owner)) {
            track.release(context.world, writer);
        }
    }
}

/// Before a world is left, takes the tracks that stay behind to their end where their target goes along.
pub(in crate::motion) fn finish_for_carried(context: &mut Context<'_>, carried: &[Entity]) {
    let goes_along = |world: &World, entity: Entity| world.lineage(entity).any(|above| carried.contains(&above));
    let staying = context.world.iter::<&Playbacks>().filter(|(owner, _)| !goes_along(context.world, *owner));
    let staying: Vec<_> = staying.map(|(owner, all)| (owner, all.playing.clone())).collect();
    if staying.is_empty() && !has_loans(context) {
        return;
    }
    MotionWriter::run_at_once(context, |context, writer| {
        settle_loans(context, writer);
        for (owner, playing) in staying {
            for Playback { sequence, mut playhead, mut tracks, .. } in playing {
                let Some(sequence) = sequence.0.and_then(|path| context.content().sequence(&path)) else { continue };
                let world = &mut *context.world;
                align(&mut tracks, world, writer, owner, sequence);
                for track in &mut tracks {
                    track.entity = track.entity.filter(|&entity| goes_along(world, entity));
                }
                if sequence.looping == Looping::Once {
                    // With no jump, a track that is past its last key leaves its field alone.
                    let moved = PlayheadMove { has_jumped: false, ..playhead.skip(sequence) };
                    FieldUpdate { owner, sequence, playhead, moved: Some(&moved) }.write(world, writer, &mut tracks);
                } else {
                    for track in tracks.iter().rev() {
                        track.put_back(world, writer);
                    }
                }
            }
        }
    });
}

/// Makes each track of a sequence that has just begun come back to where a track that it cuts into would have. `own`
/// are the others that its entity plays.
pub(super) fn inherit_starts(world: &World, sequence: &Sequence, states: &mut [TrackState], own: &[Playback]) {
    for (track, state) in sequence.tracks.iter().zip(states) {
        let TrackKeys::Field(field) = &track.keys else { continue };
        if field.relative || field.keys.iter().skip(1).all(|key| key.value.is_some()) {
            continue;
        }
        // A crowd whose members animate themselves must not search through each other.
        let is_shared = !matches!(track.target, TrackTarget::This | TrackTarget::Child(_) | TrackTarget::Parent)
            || field.path.starts_with("camera.");
        let others = is_shared.then(|| world.iter::<&Playbacks>()).into_iter().flatten();
        let playing = own.iter().chain(others.flat_map(|(_, all)| &all.playing));
        state.inherit_start(playing.flat_map(|playback| &playback.tracks));
    }
}
