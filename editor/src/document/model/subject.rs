//! How edits address what they change: by scope and stable id, never by an index in a list.

use std::fmt;

use serde::{Deserialize, Serialize};
use weft_engine::content::GAME_ID;
use weft_engine::prelude::Name;

/// Inside a type, the id of the instance itself.
const TYPE_ROOT: &str = ".";

/// Something that holds entities, and that a viewport can show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum EditScope {
    World(Name),
    Type(Name),
    Game,
    /// The top world of the running game. No file holds it.
    Live,
}

impl EditScope {
    /// The entity with this id in this scope.
    pub fn subject(&self, id: &str) -> EditSubject {
        EditSubject { scope: self.clone(), id: id.into() }
    }

    /// The ancestor of all other entities in this scope. A world has no root.
    pub fn root(&self) -> Option<EditSubject> {
        match self {
            Self::World(_) | Self::Live => None,
            Self::Type(_) => Some(self.subject(TYPE_ROOT)),
            Self::Game => Some(self.subject(GAME_ID)),
        }
    }
}

impl fmt::Display for EditScope {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World(name) | Self::Type(name) => out.write_str(name),
            Self::Game => out.write_str(GAME_ID),
            Self::Live => out.write_str("the running game"),
        }
    }
}

/// The address of an instance, a type, the entity `game`, or an inline child of any of these.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct EditSubject {
    pub scope: EditScope,
    pub id: Name,
}

impl EditSubject {
    /// The root entity of a type.
    pub fn of_type(name: &str) -> Self {
        EditScope::Type(name.into()).subject(TYPE_ROOT)
    }

    /// The type's name, if the subject is the root of a type and not an instance or a child.
    pub fn as_type(&self) -> Option<&Name> {
        if let (EditScope::Type(name), TYPE_ROOT) = (&self.scope, self.id.as_str()) { Some(name) } else { None }
    }

    /// For an inline child, which is written inside its parent: the parent, and the child's name.
    pub fn as_child(&self) -> Option<(Self, &str)> {
        self.id.rsplit_once('/').map(|(parent, name)| (self.scope.subject(parent), name))
    }

    /// The instance or type that contains this inline child, or else the subject itself.
    pub fn top_level(&self) -> Self {
        self.scope.subject(self.id.split('/').next().unwrap_or_default())
    }

    /// The inline child with this name.
    pub fn child(&self, name: &str) -> Self {
        self.scope.subject(&format!("{}/{name}", self.id))
    }
}

impl fmt::Display for EditSubject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scope {
            EditScope::Type(name) => write!(out, "{name}{}", self.id.trim_start_matches(TYPE_ROOT)),
            _ => out.write_str(&self.id),
        }
    }
}
