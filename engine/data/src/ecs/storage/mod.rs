//! The containers that a world is made of. None of them knows the world.

mod bit_set;
mod change_log;
mod column;
mod column_access;
pub mod mask;
mod node;
mod record_column;
mod slots;
mod sparse_set;
mod stamp;

pub use bit_set::BitSet;
pub use change_log::ChangeReader;
pub use column::{AnyColumn, Column, PageEntry, Rows, Storable};
pub use column_access::{ColumnAccess, NamedColumn};
pub use node::{Generated, HasChildren, HasParent, Node};
pub use record_column::RecordColumn;
pub use slots::Slots;
pub use sparse_set::SparseSet;
