//! How edits name what they change: by stable id, never by a place in a list.

use std::fmt;

use serde::{Deserialize, Serialize};
use weft_engine::prelude::Name;
use weft_engine::tooling::GAME_ID;

/// Inside a type, the id of the instance itself.
const TYPE_ROOT: &str = ".";

/// Something that holds entities, and that a viewport can show.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Scope {
    World(Name),
    Type(Name),
    Game,
    /// The top world of the running game. No file holds it.
    Live,
}

impl Scope {
    pub fn subject(&self, id: &str) -> Subject {
        Subject { scope: self.clone(), id: id.into() }
    }

    /// The entity that all others here are children of. A world has none.
    pub fn root(&self) -> Option<Subject> {
        match self {
            Self::World(_) | Self::Live => None,
            Self::Type(_) => Some(self.subject(TYPE_ROOT)),
            Self::Game => Some(self.subject(GAME_ID)),
        }
    }
}

impl fmt::Display for Scope {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::World(name) | Self::Type(name) => out.write_str(name),
            Self::Game => out.write_str(GAME_ID),
            Self::Live => out.write_str("the running game"),
        }
    }
}

/// An instance, a type, the entity `game`, or a child that one of them brings.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Subject {
    pub scope: Scope,
    pub id: Name,
}

impl Subject {
    pub fn of_type(name: &str) -> Self {
        Scope::Type(name.into()).subject(TYPE_ROOT)
    }

    /// The type that this is, as opposed to one that it is made from.
    pub fn as_type(&self) -> Option<&Name> {
        if let (Scope::Type(name), TYPE_ROOT) = (&self.scope, self.id.as_str()) { Some(name) } else { None }
    }

    /// For a child that is written inside its parent: that parent, and the child's name there.
    pub fn as_part(&self) -> Option<(Self, &str)> {
        self.id.rsplit_once('/').map(|(parent, name)| (self.scope.subject(parent), name))
    }

    /// The instance or type that this is, or is part of.
    pub fn whole(&self) -> Self {
        self.scope.subject(self.id.split('/').next().unwrap_or_default())
    }

    pub fn part(&self, name: &str) -> Self {
        self.scope.subject(&format!("{}/{name}", self.id))
    }
}

impl fmt::Display for Subject {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.scope {
            Scope::Type(name) => write!(out, "{name}{}", self.id.trim_start_matches(TYPE_ROOT)),
            _ => out.write_str(&self.id),
        }
    }
}
