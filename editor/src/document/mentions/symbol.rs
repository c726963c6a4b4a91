//! Symbols: the things that files refer to by name.

use std::fmt;

use weft_engine::content::NameKind;
use weft_engine::prelude::Name;

/// Stands for the sheet of the entity that holds a use of an animation.
pub(super) const OWN_SHEET: &str = ".";

/// What sort of thing a symbol names.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SymbolKind {
    Type,
    World,
    Asset,
    Component,
    /// A field, with its owner: the declaring component, then any records and cases on the path, joined by dots.
    Field(Name),
    /// A value of an enum, or a case of a variant, with the full name of its field.
    Case(Name),
    Tag,
    Message,
    Action,
    /// A bus of sounds.
    Bus,
    /// A key of a translation. One that ends in `$` stands for all keys with that start.
    Key,
    /// An entity's id, with its world. The world is empty where the file does not say which it means.
    Id(Name),
    /// An animation, with the path of its sheet. A use does not say which sheet it means, so there the path is `.` for
    /// that of the entity which holds the use, and else empty.
    Animation(Name),
}

impl SymbolKind {
    /// The symbol of this kind with `name`.
    pub fn named(self, name: &str) -> Symbol {
        Symbol { kind: self, name: name.into() }
    }

    /// The kind and the owner, as the log of renames has them.
    pub fn logged(&self) -> (NameKind, Option<&Name>) {
        match self {
            Self::Type => (NameKind::Type, None),
            Self::World => (NameKind::World, None),
            Self::Asset => (NameKind::Asset, None),
            Self::Component => (NameKind::Component, None),
            Self::Field(owner) => (NameKind::Field, Some(owner)),
            Self::Case(owner) => (NameKind::Value, Some(owner)),
            Self::Tag => (NameKind::Tag, None),
            Self::Message => (NameKind::Message, None),
            Self::Action => (NameKind::Action, None),
            Self::Bus => (NameKind::Bus, None),
            Self::Key => (NameKind::Key, None),
            Self::Animation(sheet) => (NameKind::Animation, Some(sheet)),
            Self::Id(world) => (NameKind::Id, Some(world)),
        }
    }
}

impl fmt::Display for SymbolKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Type => "type",
            Self::World => "world",
            Self::Asset => "asset",
            Self::Component => "component",
            Self::Field(_) => "field",
            Self::Case(_) => "enum value",
            Self::Tag => "tag",
            Self::Message => "message",
            Self::Action => "action",
            Self::Bus => "bus",
            Self::Key => "key",
            Self::Id(_) => "id",
            Self::Animation(_) => "animation",
        })
    }
}

/// Something that files refer to by name.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Symbol {
    pub kind: SymbolKind,
    pub name: Name,
}

impl fmt::Display for Symbol {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.kind {
            SymbolKind::Field(owner) | SymbolKind::Case(owner) => write!(out, "{owner}.{}", self.name),
            _ => out.write_str(&self.name),
        }
    }
}
