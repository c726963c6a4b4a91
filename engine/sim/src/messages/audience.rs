//! Who listens for a message. A sender uses these sets to skip entities at which a message would have no effect.

use std::collections::BTreeMap;

use weft_data::ecs::{BitSet, ColumnId, Storable, World};
use weft_data::schema::{Entity, Name};

/// Adds a component's listeners for any of the named messages to the audience.
/// See [`ComponentSetup::narrow_audience`](crate::ComponentSetup::narrow_audience).
pub type AudienceFn = fn(&World, &[&str], &mut TaggedAudience);

/// The indices of the entities that listen for a message, grouped by the tag that each requires of the message's
/// [other party](crate::Message::other).
#[derive(Default)]
pub struct TaggedAudience {
    /// The listeners that require no tag.
    pub unfiltered: BitSet,
    /// For each tag, the listeners that require it.
    pub by_tag: BTreeMap<Name, BitSet>,
}

impl TaggedAudience {
    /// Adds every entity that has a `T`, under the tag that `tag_of` reads from its component.
    pub fn add_holders<T: Storable>(&mut self, world: &World, tag_of: impl Fn(&T) -> &Name) {
        let mut untagged = world.holders_of::<T>();
        // `for_each` is faster than `for` on a query's flattened iterator.
        world.iter::<&T>().filter(|(_, holder)| !tag_of(holder).is_empty()).for_each(|(entity, holder)| {
            untagged.remove(entity.index);
            self.add(entity, tag_of(holder));
        });
        self.unfiltered = untagged.or(&self.unfiltered);
    }

    /// Adds one listener. The empty tag means that it requires none.
    #[inline]
    pub fn add(&mut self, listener: Entity, tag: &Name) {
        if tag.is_empty() {
            self.unfiltered.insert(listener.index);
        } else if let Some(listeners) = self.by_tag.get_mut(tag) {
            listeners.insert(listener.index);
        } else {
            self.by_tag.insert(tag.clone(), BitSet::from_iter([listener.index]));
        }
    }

    /// All listeners, whatever tag they require.
    pub(crate) fn into_listeners(self) -> BitSet {
        self.by_tag.values().fold(self.unfiltered, BitSet::or)
    }
}

/// The entities at which one handler runs, as the columns of one world.
pub(crate) struct HandlerAudience {
    /// The handler's component, or `None` for every entity.
    pub column: Option<ColumnId>,
    /// Entities with any of these components are skipped.
    pub except: Vec<ColumnId>,
}

impl HandlerAudience {
    #[inline(always)]
    pub fn includes(&self, world: &World, entity: Entity) -> bool {
        self.column.map_or_else(|| world.contains(entity), |column| world.holds(entity, column))
            && (self.except.is_empty() || !self.excepts(world, entity))
    }

    /// Kept out of line, since `includes` runs for each handler of each message.
    #[inline(never)]
    fn excepts(&self, world: &World, entity: Entity) -> bool {
        self.except.iter().any(|&column| world.holds(entity, column))
    }
}
