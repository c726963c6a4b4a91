//! Shows a sequence at one time in a world that does not tick, as an editor does.

use weft_data::ecs::World;
use weft_data::motion::Sequence;
use weft_data::schema::{Entity, Value};

use super::sequences::{bind_links, track_target};
use super::slot::FieldSlot;

/// The values that [`pose_sequence`] has replaced.
#[derive(Default)]
pub struct SequencePose(Vec<(Entity, FieldSlot, Value)>);

/// Gives each field its value at `time` of a sequence that `owner` plays. The present values count as those at the
/// start. No message is sent, and no sound is played. A track whose target or field is missing does nothing.
pub fn pose_sequence(world: &mut World, owner: Entity, sequence: &Sequence, time: f32) -> SequencePose {
    let mut replaced = Vec::new();
    let mut posed = Vec::new();
    for (track, field) in sequence.field_tracks() {
        if let Some(target) = track_target(world, owner, &track.target)
            && let Some(slot) = FieldSlot::new(world, &field.path, field.schema.clone())
            && let Some(start) = slot.read(world, target)
        {
            posed.push((field, field.value_at(time, &start)));
            replaced.push((target, slot, start));
        }
    }
    for ((target, slot, _), (field, mut value)) in replaced.iter().zip(posed) {
        // A relative track adds to what an earlier track has made of the field.
        if field.relative
            && let Some(present) = slot.read(world, *target)
        {
            value = field.value_at(time, &present);
        }
        bind_links(world, owner, &mut value);
        if let Some(value) = slot.fitted(&value) {
            slot.write(world, *target, value);
        }
    }
    SequencePose(replaced)
}

impl SequencePose {
    /// The entity of each track that took effect.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|(entity, ..)| *entity)
    }

    /// Puts the values back. Call it before the world gets another program.
    pub fn restore(self, world: &mut World) {
        for (entity, slot, start) in self.0.into_iter().rev() {
            if slot.read(world, entity).is_some() {
                slot.write(world, entity, start);
            }
        }
    }
}
