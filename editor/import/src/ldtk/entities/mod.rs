//! Entities and their custom fields. Levels have custom fields of the same kind.

mod appearance;
mod component;
mod doors;
mod fields;
mod types;

pub(super) use component::FieldComponent;
pub(super) use fields::FieldOwner;
pub(super) use types::{ImportedTypes, convert, define_types};
