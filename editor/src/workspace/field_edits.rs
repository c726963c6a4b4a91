//! Edits of values, whose step in History tells the old value and the new one.

use super::{UiResult, Workspace};
use crate::document::{ChangeWords, Draft, EditSubject, Edited, FieldEdit};

impl Workspace {
    /// Runs a transaction that makes `change`. Within a gesture, those with one `label` are one step.
    pub fn edit_value(&mut self, label: &str, change: ChangeWords, edit: impl FnOnce(&mut Draft) -> Edited) {
        let result = self.try_edit_value(label, change, edit);
        self.report(result);
    }

    /// Like [`Workspace::edit_value`], but returns a refusal.
    pub fn try_edit_value(
        &mut self,
        label: &str,
        change: ChangeWords,
        edit: impl FnOnce(&mut Draft) -> Edited,
    ) -> UiResult {
        self.try_edit(label, edit)?;
        self.tell_change(label, change);
        Ok(())
    }

    fn tell_change(&mut self, label: &str, change: ChangeWords) {
        if let Some(title) = self.project.history.title_mut(label) {
            title.tell_change(change.what, change.from, change.to);
        }
    }

    /// Makes the same edit to a field of each of `subjects`. In the preview of a sequence it may become a key.
    pub fn edit_field(
        &mut self,
        label: &str,
        subjects: &[EditSubject],
        component: &str,
        field: &str,
        edit: &FieldEdit,
    ) {
        let change = self.model().describe_edit(subjects, component, field, edit);
        let result = self.try_edit_posed(label, |draft| {
            draft.edit_each(subjects, |draft, subject| draft.edit_field(subject, component, field, edit))
        });
        if self.report(result) == Some(false) {
            self.tell_change(label, change);
        }
    }

    /// Gives the step that edits with `label` have just made other words.
    pub fn retitle_step(&mut self, label: &str, text: String) {
        if let Some(title) = self.project.history.title_mut(label) {
            title.text = text;
        }
    }

    /// The name of one subject, or the count of several.
    pub fn label_of(&self, subjects: &[EditSubject]) -> String {
        self.model().label_of_all(subjects)
    }
}
