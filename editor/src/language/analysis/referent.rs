//! What a name in a script stands for. Completion, hover and definition all start from this.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Schema;
use weft_engine::script::ScriptFunction;

use super::declarations::Declaration;
use super::types::{FieldRef, InferredType};
use crate::document::Symbol;

/// The meaning of a word or a string.
#[derive(Clone)]
pub enum Referent<'a> {
    /// A keyword, with its help.
    Keyword(&'static str),
    Game,
    /// A function, constant or variable, with the shared script that declares it if this script does not.
    Declared(Declaration<'a>, InferredType<'a>, Option<&'a ProjectFile>),
    /// The overloads of a function of the library.
    Library(Vec<Arc<ScriptFunction>>),
    /// A shared script.
    Module(&'a ProjectFile),
    Table(&'a ProjectFile),
    Component(&'a Schema),
    Field(FieldRef<'a>),
    /// A member that no schema declares, with its help.
    Member(InferredType<'a>, &'static str),
    /// A type, world, asset, tag, message, action, id or enum value.
    Symbol(Symbol),
    /// A name with no definition to go to, and the noun for it.
    Label(&'static str),
}

impl<'a> Referent<'a> {
    /// What the name holds, when it is not called.
    pub fn into_type(self) -> InferredType<'a> {
        match self {
            Self::Game => InferredType::Game,
            Self::Declared(_, ty, _) | Self::Member(ty, _) => ty,
            Self::Component(schema) => InferredType::Component(schema),
            Self::Field(field) => InferredType::Field(field),
            _ => InferredType::Unknown,
        }
    }
}
