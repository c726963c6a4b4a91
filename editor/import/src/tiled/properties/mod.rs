//! Custom properties and classes, which become components and types.

mod classes;
mod convert;
mod custom_types;
mod project_search;
mod property;
mod scalars;
mod widen;

pub use classes::{ClassTable, PropertyOwner};
pub use custom_types::CustomTypes;
pub use property::{as_bool, properties_of, property_type};
