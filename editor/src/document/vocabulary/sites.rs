//! Leads from a value of a resolved entity to the file that writes it.

use weft_engine::content::{EntityRoot, PathSegment};
use weft_engine::prelude::Name;

use crate::document::model::{EditScope, EditSubject, Model};

/// A value inside a component of an entity.
#[derive(Clone)]
pub(super) struct ValueSite {
    pub subject: EditSubject,
    pub component: Name,
    /// Whether `path` leads into the rules that the component is made of.
    pub is_in_rules: bool,
    pub path: Vec<PathSegment>,
}

/// A file, and a path in it.
pub(super) type WrittenPlace = (Name, Vec<PathSegment>);

impl ValueSite {
    /// `None` for a value that none of the project's files gives.
    pub fn written_place(&self, model: &Model) -> Option<WrittenPlace> {
        let root = match &self.subject.scope {
            EditScope::World(name) => EntityRoot::World(name),
            EditScope::Type(name) => EntityRoot::Type(name),
            EditScope::Game | EditScope::Live => EntityRoot::Game,
        };
        let component = model.schemas.get(&self.component)?;
        let (file, path) = if self.is_in_rules {
            model.written_in_rules(component, &self.path)?
        } else {
            model.written_at(root, &self.subject.id, component, &self.path)?
        };
        model.files.get(file.path()).map(|file| (file.path().clone(), path))
    }
}
