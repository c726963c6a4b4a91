//! What one world keeps so that its game time can differ from its ticks.

use std::sync::{Arc, OnceLock};

use weft_data::components::Transform;
use weft_data::ecs::{BitSet, ColumnId, World};
use weft_data::schema::Entity;

use super::real_time::RealTime;
use crate::input::kept::KeptInput;

#[derive(Clone, Default)]
pub(crate) struct SceneTime {
    /// The world's ticks minus its steps of game time.
    pub skipped_ticks: i64,
    /// The input that waits for a step. It is there for as long as ticks and steps are run apart.
    pub kept: Option<KeptInput>,
    /// Like `kept`, but only for drawing, so a saved game lacks it.
    pub poses: Option<StepPoses>,
    /// The components whose holders ignore the clock by default.
    pub real_time_columns: Arc<[ColumnId]>,
    /// How many worlds waited below this one in its last tick.
    pub worlds_below: usize,
    /// Whether the world's file has a hero. It is worked out on first use.
    pub has_hero: OnceLock<bool>,
    /// What a guest knew at the end of its last tick, if there was a clock: the host's count of steps, and the
    /// transforms before the host's next update.
    pub last_seen: Option<(i64, Arc<World>)>,
}

/// What the frames between two steps are interpolated from.
#[derive(Clone, Default)]
pub(crate) struct StepPoses {
    /// The transforms before the last tick that had steps, and how many it had.
    pub before: Option<(Arc<World>, u32)>,
    /// The `before` of the tick with steps before that. A tick's first frames can lie that far back.
    pub earlier: Option<(Arc<World>, u32)>,
    /// These two are of the last tick's [`TickPace`](super::clock::TickPace).
    pub rate: f32,
    pub lead: f32,
    /// The entities that ignored the clock in the last tick.
    pub real_time: Arc<BitSet>,
}

impl SceneTime {
    /// Whether the entity ignores the clock. The nearest entity at or above it that has a say decides.
    pub fn is_real_time(&self, world: &World, entity: Entity) -> bool {
        let by_default = |above| self.real_time_columns.iter().any(|&column| world.holds(above, column));
        let say = |above| world.get::<RealTime>(above).map(|own| own.enabled).or(by_default(above).then_some(true));
        world.lineage(entity).find_map(say).unwrap_or(false)
    }

    /// The indices of all entities that ignore the clock.
    pub fn real_time_entities(&self, world: &World) -> BitSet {
        let columns = self.real_time_columns.iter();
        let roots =
            columns.fold(world.holders_of::<RealTime>(), |all, &column| all.or(&world.holders_of_column(column)));
        let all = world.with_descendants(roots);
        if world.iter::<&RealTime>().all(|(_, own)| own.enabled) {
            return all;
        }
        all.iter()
            .filter(|&index| world.entity_at(index).is_some_and(|entity| self.is_real_time(world, entity)))
            .collect()
    }
}

/// A world that has only the transforms of this one.
pub(crate) fn snapshot_transforms(world: &World) -> World {
    // With their stamps, the pages that are left alone from now on can be told from the others.
    if let Some(transforms) = world.column::<Transform>() {
        (0..transforms.page_count()).for_each(|page| _ = transforms.page_stamp(page));
    }
    world.snapshot_of::<Transform>()
}
