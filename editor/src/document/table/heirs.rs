//! One edit of several types, of which some extend others. Bases go first, and a type that then inherits the result
//! gets no override.

use std::collections::BTreeSet;

use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::{EditScope, EditSubject, Model};
use crate::document::plain;

impl Model {
    /// A rank that is higher than that of every type that the subject can inherit from.
    pub(super) fn generation(&self, subject: &EditSubject) -> usize {
        match &subject.scope {
            EditScope::Type(name) => self.ancestry(name).count(),
            _ => usize::MAX,
        }
    }

    /// How many values the files of a scope hold.
    fn written_count(&self, scope: &EditScope) -> usize {
        self.files_of(scope).iter().filter_map(|file| file.root()).flat_map(plain::walk).count()
    }
}

impl Draft {
    /// Makes the same edit to each of `subjects`. If one of them extends another, `edit` is first tried on a copy of
    /// the documents, so it may run twice for a subject.
    pub fn edit_each(
        &mut self,
        subjects: &[EditSubject],
        mut edit: impl FnMut(&mut Draft, &EditSubject) -> Edited,
    ) -> Edited {
        let before = self.model.clone();
        let types: BTreeSet<_> = subjects.iter().filter_map(EditSubject::as_type).collect();
        let is_heir = |subject: &EditSubject| {
            subject.as_type().is_some_and(|name| before.ancestry(name).skip(1).any(|base| types.contains(base)))
        };
        if !subjects.iter().any(is_heir) {
            return subjects.iter().try_for_each(|subject| edit(self, subject));
        }
        let mut ordered: Vec<_> = subjects.iter().map(|subject| (before.generation(subject), subject)).collect();
        ordered.sort_by_key(|(generation, _)| *generation);
        let (wanted, ()) = before.preview(|trial| ordered.iter().try_for_each(|(_, subject)| edit(trial, subject)))?;
        for generation in ordered.chunk_by(|(one, _), (other, _)| one == other) {
            self.refresh();
            for (_, subject) in generation {
                let is_needless_override = is_heir(subject)
                    && wanted.written_count(&subject.scope) > before.written_count(&subject.scope)
                    && self.model.spec(subject) == wanted.spec(subject);
                if !is_needless_override {
                    edit(self, subject)?;
                }
            }
        }
        Ok(())
    }
}
