//! How far `motion`, `move_to` and `slide` have moved entities since the last physics step. The transform alone does
//! not tell such a move from a teleport, nor where a new shot began.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;

/// A move may differ by so much from what was expected of it, and still be no teleport.
pub(super) const MAX_NUDGE: f32 = 12.0;

#[derive(Clone, Default)]
pub(crate) struct Travels {
    /// By entity index. Those of earlier steps are left to be written over.
    all: Vec<Option<Travel>>,
    step: u32,
}

/// In the frame of the entity's parent.
#[derive(Clone, Copy)]
struct Travel {
    entity: Entity,
    step: u32,
    shift: Vec2,
    end: Vec2,
}

impl Travels {
    /// Notes that an entity has moved by `shift` to `end`, passing all that lies between.
    #[inline]
    pub fn add(&mut self, entity: Entity, shift: Vec2, end: Vec2) {
        let index = entity.index as usize;
        if self.all.len() <= index {
            self.all.resize(index + 1, None);
        }
        let shift = shift + self.own(entity, end - shift);
        self.all[index] = Some(Travel { entity, step: self.step, shift, end });
    }

    pub(in crate::physics) fn clear(&mut self) {
        self.step = self.step.wrapping_add(1);
    }

    /// The move that took the entity to `position`. A teleport since then has ended it.
    #[inline]
    pub(super) fn own(&self, entity: Entity, position: Vec2) -> Vec2 {
        match self.all.get(entity.index as usize) {
            Some(Some(travel))
                if travel.step == self.step
                    && travel.entity == entity
                    && travel.end.abs_diff_eq(position, MAX_NUDGE) =>
            {
                travel.shift
            }
            _ => Vec2::ZERO,
        }
    }

    /// The moves of the entity and its ancestors together, in the world's frame.
    pub(in crate::physics) fn of(&self, world: &World, entity: Entity) -> Vec2 {
        let in_world = |above| {
            let shift = self.own(above, world.get::<Transform>(above)?.position);
            (shift != Vec2::ZERO).then(|| world.parent_transform(above).affine().transform_vector2(shift))
        };
        Some(world.lineage(entity).filter_map(in_world).sum::<Vec2>())
            .filter(|shift| shift.is_finite())
            .unwrap_or_default()
    }
}
