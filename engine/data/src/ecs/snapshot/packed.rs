//! Compact copies of a world, for keeping by the thousand. Most pages hold few rows, so only occupied rows are copied.

use crate::ecs::World;
use crate::ecs::storage::AnyColumn;

/// A compact copy of a [`World`], which must be unpacked before it is read.
pub struct PackedWorld {
    /// The world without its columns and its id map. A shared id map would be copied by the next spawn.
    rest: World,
    columns: Vec<Box<dyn AnyColumn>>,
}

impl World {
    /// Makes a compact copy. The world caches the packed rows, so the next copy shares the pages that were not written.
    pub fn pack(&mut self) -> PackedWorld {
        let mut columns = std::mem::take(&mut self.columns);
        let ids = std::mem::take(&mut self.ids);
        let packed =
            PackedWorld { rest: self.clone(), columns: columns.iter_mut().map(|column| column.pack()).collect() };
        self.columns = columns;
        self.ids = ids;
        packed
    }
}

impl PackedWorld {
    /// Rebuilds the world. It reuses the pages of `recycled`, since most of a new page's cost is in its empty slots.
    pub fn unpack(&self, recycled: Option<World>) -> World {
        let mut recycled = recycled.into_iter().flat_map(|world| world.columns);
        let mut world = self.rest.clone();
        world.columns = self.columns.clone();
        for column in &mut world.columns {
            column.unpack(recycled.next().as_deref_mut());
        }
        world.rebuild_id_map();
        world
    }

    /// The bytes that this copy does not share with an earlier copy, leaving out what its rows point to.
    pub fn unshared_bytes(&self, earlier: Option<&Self>) -> usize {
        let column = |index| Some(&**earlier?.columns.get::<usize>(index)?);
        self.columns.iter().enumerate().map(|(index, own)| own.unshared_bytes(column(index))).sum()
    }

    /// How many entities were alive.
    pub fn entity_count(&self) -> usize {
        self.rest.entity_count()
    }
}
