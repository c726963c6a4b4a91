//! How far `motion`, `move_to` and `slide` have moved each entity since the last physics step. The transform alone
//! cannot tell such a move from a teleport, nor show where a new bullet started.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;

/// A move that differs from the expected one by more than this is a teleport.
pub(crate) const MAX_SHIFT_ERROR_PX: f32 = 12.0;

/// A resource that movement systems fill, and that the physics step clears.
#[derive(Clone, Default)]
pub(crate) struct SweptMoves {
    /// Entries from earlier steps are stale, and stay until they are overwritten.
    by_index: Vec<Option<SweptMove>>,
    step: u32,
}

/// One entity's move, in the frame of its parent.
#[derive(Clone, Copy)]
struct SweptMove {
    entity: Entity,
    step: u32,
    shift: Vec2,
    end: Vec2,
}

impl SweptMoves {
    /// Records that an entity has moved by `shift` to `end`, through all points between.
    #[inline]
    pub fn add(&mut self, entity: Entity, shift: Vec2, end: Vec2) {
        let index = entity.index as usize;
        if self.by_index.len() <= index {
            self.by_index.resize(index + 1, None);
        }
        let shift = shift + self.local_shift(entity, end - shift);
        self.by_index[index] = Some(SweptMove { entity, step: self.step, shift, end });
    }

    /// Makes every entry stale, in constant time.
    pub(crate) fn clear(&mut self) {
        self.step = self.step.wrapping_add(1);
    }

    /// The move that took the entity to `position`, or zero if the entity was teleported after it.
    #[inline]
    pub(crate) fn local_shift(&self, entity: Entity, position: Vec2) -> Vec2 {
        match self.by_index.get(entity.index as usize) {
            Some(Some(swept))
                if swept.step == self.step
                    && swept.entity == entity
                    && swept.end.abs_diff_eq(position, MAX_SHIFT_ERROR_PX) =>
            {
                swept.shift
            }
            _ => Vec2::ZERO,
        }
    }

    /// The sum of the moves of the entity and its ancestors, in the world's frame.
    pub(crate) fn world_shift(&self, world: &World, entity: Entity) -> Vec2 {
        let in_world = |above| {
            let shift = self.local_shift(above, world.get::<Transform>(above)?.position);
            (shift != Vec2::ZERO).then(|| world.parent_transform(above).affine().transform_vector2(shift))
        };
        let shift: Vec2 = world.lineage(entity).filter_map(in_world).sum();
        if shift.is_finite() { shift } else { Vec2::ZERO }
    }
}
