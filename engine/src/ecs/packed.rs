//! Copies of a world that are to be kept by the thousand. Most pages hold few rows, and these keep only those.

use super::World;
use super::column::AnyColumn;

pub(crate) struct PackedWorld {
    /// All but its columns, and its index of ids, which any spawn would have it copy.
    rest: World,
    columns: Vec<Box<dyn AnyColumn>>,
}

impl World {
    /// It takes `&mut` to remember what it packed, which the next copy shares unless it was written.
    pub(crate) fn pack(&mut self) -> PackedWorld {
        let mut own = std::mem::take(&mut self.columns);
        let ids = std::mem::take(&mut self.ids);
        let packed = PackedWorld { rest: self.clone(), columns: own.iter_mut().map(|column| column.pack()).collect() };
        (self.columns, self.ids) = (own, ids);
        packed
    }
}

impl PackedWorld {
    /// It reuses the pages of `spent`, since most of a new page's cost is in its empty slots.
    pub fn unpack(&self, spent: Option<World>) -> World {
        let mut spent = spent.into_iter().flat_map(|world| world.columns);
        let mut world = self.rest.clone();
        world.columns = self.columns.clone();
        world.columns.iter_mut().for_each(|column| column.unpack(spent.next().as_deref_mut()));
        world.index_ids();
        world
    }

    /// The bytes that it does not share with an earlier copy, leaving out what its rows point to.
    pub fn bytes_beyond(&self, earlier: Option<&Self>) -> usize {
        let column = |place| Some(&**earlier?.columns.get::<usize>(place)?);
        self.columns.iter().enumerate().map(|(place, own)| own.bytes_beyond(column(place))).sum()
    }

    pub fn entity_count(&self) -> usize {
        self.rest.entity_count()
    }
}
