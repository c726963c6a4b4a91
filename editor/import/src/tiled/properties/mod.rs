//! Custom properties and classes, which become components and types.

mod classes;
mod convert;
mod custom_types;
mod widen;

pub use classes::{ClassTable, PropertyOwner};
pub use convert::properties_of;
