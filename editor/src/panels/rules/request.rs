//! What a click in the tab asks for. It is carried out once the tab is drawn, so all cards show one state of the rules.

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use crate::document::{FieldChange, FieldEdit};

/// A wish of the designer. A number is the index of a rule.
pub(super) enum RuleRequest {
    Edit(usize, FieldEdit),
    /// Opens the list of the first word under this path that must be chosen.
    FillIn(usize, Vec<PathSegment>),
    /// Shows a member that has its default, and opens its list.
    Reveal(usize, Vec<PathSegment>),
    /// Makes a parameter like this field of the value at this path.
    Parameter(usize, Vec<PathSegment>, Box<FieldSchema>),
    /// Adds a rule that answers this message.
    Add(Name),
    Paste(String),
    /// Copies one rule, or all.
    Copy(Option<usize>),
    Duplicate(usize),
    Remove(usize),
    Move {
        from: usize,
        to: usize,
    },
    Switch(usize, bool),
    Rename(usize),
    /// Reverts one member, or all.
    Revert(usize, Option<Name>),
    ApplyToType(usize),
}

impl RuleRequest {
    /// The rule that the request edits, if it is there already.
    pub fn index(&self) -> Option<usize> {
        match self {
            Self::Edit(index, _)
            | Self::Duplicate(index)
            | Self::Remove(index)
            | Self::Move { from: index, .. }
            | Self::Switch(index, _)
            | Self::Revert(index, _)
            | Self::ApplyToType(index) => Some(*index),
            _ => None,
        }
    }

    pub fn change(index: usize, path: &[PathSegment], change: FieldChange) -> Self {
        Self::Edit(index, FieldEdit { path: path.to_vec(), change })
    }

    pub fn set(index: usize, path: &[PathSegment], value: Value) -> Self {
        Self::change(index, path, FieldChange::Set(value))
    }
}
