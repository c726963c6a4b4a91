//! Entities and their data, in copy-on-write pages: a clone of a [`World`] costs a pointer for each page.
//! Every walk goes by ascending index, so order survives a restore. Nothing here knows about time or files.

mod column;
mod commands;
mod indices;
mod layout;
mod named;
mod news;
mod numbered;
mod packed;
mod query;
mod slots;
mod tree;
mod world;

pub(crate) use column::Column;
pub use column::Storable;
pub use commands::Commands;
pub(crate) use indices::{ByIndex, Indices};
pub(crate) use layout::SlotLayout;
pub(crate) use named::{ColumnId, Storage};
pub(crate) use numbered::{ComponentNumber, FieldNumber, Overwritten};
pub(crate) use packed::PackedWorld;
pub use query::{Query, ReadQuery};
pub(crate) use tree::Node;
pub use world::World;
