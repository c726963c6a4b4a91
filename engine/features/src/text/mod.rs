//! Turns a template into what is shown.

mod check;
mod fields;
mod fill;
mod fonts;
mod prompts;
mod scope;
mod translation;
mod typing;

pub(crate) use self::check::{
    check_against_project, check_template, depends_on_project, markup_problems, missing_glyphs,
};
pub(crate) use self::fields::FieldView;
pub(crate) use self::fonts::font_stack;
pub use self::prompts::{action_name, control_name};
pub(crate) use self::scope::TextScope;
pub(crate) use self::typing::TypingProgress;
