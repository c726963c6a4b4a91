//! What is selected, or else which component or asset is inspected.

use weft_engine::prelude::Name;

use crate::document::{EditScope, EditSubject, Model, Symbol};

/// The selected entities or types. Inspecting a symbol and selecting exclude each other.
#[derive(Default)]
pub struct Selection {
    subjects: Vec<EditSubject>,
    inspected: Option<Symbol>,
    revision: u64,
}

impl Selection {
    /// In the order in which they were selected.
    pub fn subjects(&self) -> &[EditSubject] {
        &self.subjects
    }

    /// The subject that was selected first.
    pub fn first(&self) -> Option<&EditSubject> {
        self.subjects.first()
    }

    /// Whether `subject` is selected.
    pub fn contains(&self, subject: &EditSubject) -> bool {
        self.subjects.contains(subject)
    }

    /// The selected subjects of one scope.
    pub fn in_scope<'a>(&'a self, scope: &'a EditScope) -> impl Iterator<Item = &'a EditSubject> {
        self.subjects.iter().filter(move |subject| subject.scope == *scope)
    }

    /// The ids of the selected subjects that are not types.
    pub fn entity_ids(&self) -> impl Iterator<Item = &Name> {
        self.subjects.iter().filter(|subject| subject.as_type().is_none()).map(|subject| &subject.id)
    }

    /// The component or asset that the inspector shows.
    pub fn inspected(&self) -> Option<&Symbol> {
        self.inspected.as_ref()
    }

    /// Counts new selections. Editors take their egui ids from it, so typed text never carries over to another entity.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// The selection of `subject`'s scope, with `subject` added or removed.
    pub fn toggled(&self, subject: EditSubject) -> Vec<EditSubject> {
        let mut subjects: Vec<_> = self.in_scope(&subject.scope).cloned().collect();
        if let Some(index) = subjects.iter().position(|other| *other == subject) {
            subjects.remove(index);
        } else {
            subjects.push(subject);
        }
        subjects
    }

    /// Returns whether the selection has changed.
    pub(super) fn set(&mut self, subjects: Vec<EditSubject>) -> bool {
        let has_changed = subjects != self.subjects || self.inspected.is_some();
        if has_changed {
            self.subjects = subjects;
            self.inspected = None;
            self.revision += 1;
        }
        has_changed
    }

    pub(super) fn inspect(&mut self, symbol: Symbol) {
        self.inspected = Some(symbol);
        self.revision += 1;
    }

    /// Gives the same entities new addresses, which does not count as a new selection.
    pub(super) fn remap(&mut self, new_address: impl Fn(&EditSubject) -> EditSubject) {
        for subject in &mut self.subjects {
            *subject = new_address(subject);
        }
    }

    /// Follows the rename of a world or a type.
    pub fn rename_scope(&mut self, old: &EditScope, new: &EditScope) {
        self.remap(|subject| if subject.scope == *old { new.subject(&subject.id) } else { subject.clone() });
    }

    /// Follows the rename of the inspected symbol.
    pub fn rename_inspected(&mut self, old: &Symbol, new: &str) {
        if let Some(inspected) = &mut self.inspected
            && inspected == old
        {
            inspected.name = new.into();
        }
    }

    /// Drops what no longer exists. A running entity stays selected during Play, since a rewind can bring it back.
    pub fn retain_existing(&mut self, model: &Model, is_playing: bool) {
        self.subjects.retain(
            |subject| if subject.scope == EditScope::Live { is_playing } else { model.spec(subject).is_some() },
        );
        self.inspected
            .take_if(|symbol| model.own_files(symbol).is_empty() && model.schemas.get(&symbol.name).is_none());
    }
}
