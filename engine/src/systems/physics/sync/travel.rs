//! How far `motion`, `move_to` and `slide` have moved entities since the last physics step. The transform alone does
//! not tell such a move from a teleport, nor where a new shot began.

use glam::Vec2;

use crate::ecs::World;
use crate::schema::Entity;
use crate::sim::Transform;

/// A write to a position that changes it by no more than this is a move and no teleport. It is under the usual tile's
/// size, so that a step from cell to cell flings nothing.
pub(super) const MAX_NUDGE: f32 = 12.0;

/// By entity index.
#[derive(Clone, Default)]
pub(crate) struct Travels(Vec<Option<Travel>>);

/// In the frame of the entity's parent.
#[derive(Clone, Copy)]
struct Travel {
    entity: Entity,
    shift: Vec2,
    end: Vec2,
}

impl Travels {
    /// Notes that an entity has moved by `shift` to `end`, passing all that lies between.
    #[inline]
    pub fn add(&mut self, entity: Entity, shift: Vec2, end: Vec2) {
        let index = entity.index as usize;
        if self.0.len() <= index {
            self.0.resize(index + 1, None);
        }
        let shift = shift + self.own(entity, end - shift);
        self.0[index] = Some(Travel { entity, shift, end });
    }

    pub(in crate::systems::physics) fn clear(&mut self) {
        self.0.clear();
    }

    /// The move that took the entity to `position`. A teleport since then has ended it.
    #[inline]
    pub(super) fn own(&self, entity: Entity, position: Vec2) -> Vec2 {
        match self.0.get(entity.index as usize) {
            Some(Some(travel)) if travel.entity == entity && travel.end.abs_diff_eq(position, MAX_NUDGE) => {
                travel.shift
            }
            _ => Vec2::ZERO,
        }
    }

    /// The moves of the entity and its ancestors together, in the world's frame.
    pub(in crate::systems::physics) fn of(&self, world: &World, entity: Entity) -> Vec2 {
        let in_world = |above| {
            let shift = self.own(above, world.get::<Transform>(above)?.position);
            (shift != Vec2::ZERO).then(|| world.parent_transform(above).affine().transform_vector2(shift))
        };
        Some(world.lineage(entity).filter_map(in_world).sum::<Vec2>())
            .filter(|shift| shift.is_finite())
            .unwrap_or_default()
    }
}
