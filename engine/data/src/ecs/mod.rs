//! Entities and their components, in copy-on-write pages: a clone of a [`World`] costs a pointer for each page.
//! Every iteration goes by ascending index, so order survives a restore. Nothing here knows time, files or the network.

mod access;
mod changes;
mod commands;
mod query;
mod snapshot;
mod storage;
mod tree;
mod world;

pub use access::{ColumnId, ComponentId, ComponentRow, FieldId};
pub use commands::Commands;
pub use query::{Changed, Mut, Query, ReadQuery, With, Without};
pub use snapshot::{PackedWorld, SlotLayout};
pub use storage::mask::PAGE_SLOTS;
pub use storage::{BitSet, ChangeReader, Column, ColumnAccess, Node, SparseSet, Storable};
pub use world::World;
