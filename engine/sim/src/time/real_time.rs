//! The entities that ignore the clock, and which entities an update is for.

use std::sync::Arc;

use weft_data::ecs::{BitSet, Query, World};
use weft_data::schema::Entity;
use weft_derive::Component;

/// The entity and its children ignore the `clock`: they keep their pace in slow motion, and go on during a freeze.
#[derive(Component, Clone)]
#[component(group = "Worlds", sync = All)]
#[non_exhaustive]
pub struct RealTime {
    /// When off, they follow the clock, even as buttons, on the screen, or below an entity that ignores it.
    #[field(default = true)]
    pub enabled: bool,
}

/// The entities for which time passes in an update. It borrows nothing, so it works inside a query.
///
/// At the normal pace these are all. Otherwise each tick has one update for the entities that ignore the clock, and
/// then any number for the others.
#[derive(Clone, Default)]
pub struct DueEntities {
    /// The entities that ignore the clock, and whether they are the ones that are due.
    split: Option<(Arc<BitSet>, bool)>,
}

impl DueEntities {
    pub(crate) fn split(real_time: &Arc<BitSet>, is_real_time: bool) -> Self {
        Self { split: Some((real_time.clone(), is_real_time)) }
    }

    /// Whether time passes for the entity.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.split.as_ref().is_none_or(|(real_time, is_due)| real_time.contains(entity.index) == *is_due)
    }

    /// Whether the update counts real time. Exactly one in each tick does.
    #[inline]
    pub fn counts_real_time(&self) -> bool {
        self.split.as_ref().is_none_or(|(_, is_real_time)| *is_real_time)
    }

    /// Whether the update is a step of game time.
    #[inline]
    pub fn counts_game_time(&self) -> bool {
        self.split.as_ref().is_none_or(|(_, is_real_time)| !is_real_time)
    }

    /// The indices of the entities that ignore the clock, unless the pace is normal.
    pub fn in_real_time(&self) -> Option<&BitSet> {
        self.split.as_ref().map(|(real_time, _)| &**real_time)
    }

    /// [`World::each`] for the entities that are due.
    #[inline]
    #[track_caller]
    pub fn each<Q: Query>(&self, world: &mut World, mut visit: impl FnMut(Entity, Q::Item<'_>)) {
        if self.split.is_none() {
            return world.each::<Q>(visit);
        }
        world.each::<Q>(|entity, item| {
            if self.contains(entity) {
                visit(entity, item);
            }
        });
    }
}
