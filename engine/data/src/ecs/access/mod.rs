//! Untyped access to components, through their schemas: by name for content and tools, by id for compiled scripts.

mod by_id;
mod by_name;

pub use by_id::{ComponentId, FieldId};
pub use by_name::ColumnId;
