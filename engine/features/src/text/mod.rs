//! Turns a template into what is shown.

mod fields;
mod scope;
mod translation;

pub(crate) use self::fields::FieldView;
pub(crate) use self::scope::{TextScope, check_template, interpolate};
