//! Which input the code of a project reads. A host shows touch controls for just that, and records typing only then.

use std::collections::{BTreeMap, BTreeSet};

use weft_data::schema::Name;

/// The input that some code reads.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct InputUse {
    /// The actions. Names that are no actions of the game count for nothing.
    pub actions: BTreeSet<Name>,
    /// Whether it asks how far an action is pressed, so that a stick should move freely.
    pub reads_strength: bool,
    /// Whether it asks where the pointer is.
    pub reads_pointer: bool,
    /// Whether it asks for typed text.
    pub reads_typing: bool,
}

impl InputUse {
    /// Adds all that `other` reads.
    pub fn add(&mut self, other: &Self) {
        self.actions.extend(other.actions.iter().cloned());
        self.reads_strength |= other.reads_strength;
        self.reads_pointer |= other.reads_pointer;
        self.reads_typing |= other.reads_typing;
    }
}

/// The input that each piece of a project's code reads. Code that reads none is left out.
#[derive(Clone, Debug, Default)]
pub struct InputUses {
    /// By the name of the component whose script or Rust code it is.
    pub of_components: BTreeMap<Name, InputUse>,
    /// By the text of the expression.
    pub of_expressions: BTreeMap<Name, InputUse>,
}
