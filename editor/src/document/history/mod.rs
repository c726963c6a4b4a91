//! Undo and redo. A step holds the other version of each file that it touched, so undo and redo are the same swap.

mod conflict;
mod disk_change;
mod title;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Files;

use crate::document::model::{ChangeSet, Model, is_same_version};

pub use conflict::Conflict;
pub use disk_change::DiskChange;
use title::StepTitle;

/// The memory that the steps may keep alive. Beyond it the oldest are forgotten.
const MAX_BYTES: usize = 256 << 20;

/// One entry of the undo history.
pub(super) struct HistoryStep {
    label: String,
    title: StepTitle,
    /// The versions to swap in when the step is next undone or redone.
    pub other: ChangeSet,
    /// About the memory that the step keeps alive, whether it is done or undone.
    bytes: usize,
    /// Changes that `other` lacks. They are merged in lazily, since most steps are never undone.
    disk_changes: Vec<DiskChange>,
    /// The conflict that this step resolved in favour of the disk. It is open again while the step is undone.
    pub resolved_conflict: Option<Conflict>,
}

impl HistoryStep {
    fn bytes_beside(&self, current: &Files) -> usize {
        let of_files = self.other.iter().map(|(path, other)| {
            let [other, current] = [other.as_deref(), current.get(path).map(AsRef::as_ref)];
            let beyond = |one: Option<&ProjectFile>, two| one.map_or(0, |one| one.bytes_beyond(two));
            size_of::<ProjectFile>() + beyond(other, current).max(beyond(current, other))
        });
        size_of::<Self>() + of_files.sum::<usize>()
    }
}

/// The steps that can be undone and redone.
#[derive(Default)]
pub struct History {
    steps: Vec<HistoryStep>,
    /// How many of the steps are in effect.
    done: usize,
    /// Whether steps before the first were forgotten.
    is_truncated: bool,
    /// During a gesture: the redo steps that the gesture has cut off, which cancelling restores.
    gesture: Option<Vec<HistoryStep>>,
}

impl History {
    /// Records the files as they were before an edit. Edits with one label are one step for as long as the gesture
    /// lasts. `after` has the files as they are now.
    pub(in crate::document) fn record(&mut self, label: &str, mut before: ChangeSet, after: &Files) {
        for file in before.values_mut().flatten() {
            *file = file.uncached();
        }
        match self.steps.last_mut().filter(|last| self.gesture.is_some() && last.label == label) {
            Some(last) => {
                for (path, file) in before {
                    last.other.entry(path).or_insert(file);
                }
            }
            None => {
                self.gesture = Some(self.steps.split_off(self.done));
                self.steps.push(HistoryStep {
                    label: label.into(),
                    title: StepTitle::new(label),
                    other: before,
                    bytes: 0,
                    disk_changes: Vec::new(),
                    resolved_conflict: None,
                });
                self.done += 1;
            }
        }
        if let Some(last) = self.steps.last_mut() {
            last.bytes = last.bytes_beside(after);
        }
        self.forget_beyond(MAX_BYTES);
    }

    /// Forgets the oldest steps until the rest fit in `max_bytes`. The latest step stays, however large it is.
    fn forget_beyond(&mut self, max_bytes: usize) {
        let mut bytes = self.bytes();
        let mut count = 0;
        while bytes > max_bytes && count + 1 < self.done {
            bytes -= self.steps[count].bytes;
            count += 1;
        }
        self.steps.drain(..count);
        self.done -= count;
        self.is_truncated |= count > 0;
    }

    /// About the memory that the steps keep alive.
    pub fn bytes(&self) -> usize {
        self.steps.iter().map(|step| step.bytes).sum()
    }

    /// Whether the oldest steps were forgotten, to keep the history within its memory.
    pub fn is_truncated(&self) -> bool {
        self.is_truncated
    }

    /// Marks the latest step as the one that resolved `conflict`.
    pub(in crate::document) fn mark_resolved_conflict(&mut self, conflict: Conflict) {
        if let Some(last) = self.steps.last_mut() {
            last.resolved_conflict = Some(conflict);
        }
    }

    /// Queues a change from the disk on each step that holds a version of the file.
    pub(in crate::document) fn record_disk_change(&mut self, change: &DiskChange) {
        self.end_gesture();
        for step in self.steps.iter_mut().filter(|step| step.other.contains_key(&change.path)) {
            let earlier = step.disk_changes.iter_mut().rfind(|earlier| earlier.path == change.path);
            // Consecutive changes collapse into one, so a file that is written often costs no more memory.
            match earlier.filter(|earlier| is_same_version(earlier.theirs.as_ref(), change.base.as_ref())) {
                Some(earlier) => {
                    earlier.theirs.clone_from(&change.theirs);
                    earlier.open_clashes.extend_from_slice(&change.open_clashes);
                }
                None => step.disk_changes.push(change.clone()),
            }
        }
    }

    /// Removes a file from every step.
    pub(in crate::document) fn forget(&mut self, path: &str) {
        for step in &mut self.steps {
            step.other.remove(path);
        }
    }

    /// Makes the next edit a new step.
    pub(in crate::document) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Lets the next edit join the latest step again, unless that step is undone or the disk has changed its files.
    pub(in crate::document) fn resume_gesture(&mut self) {
        if self.done == self.steps.len() && self.steps.last().is_some_and(|last| last.disk_changes.is_empty()) {
            self.gesture.get_or_insert_default();
        }
    }

    /// The files as they were before the current gesture.
    pub(in crate::document) fn before_gesture(&self) -> Option<&ChangeSet> {
        self.gesture.as_ref().and(self.steps.last()).map(|step| &step.other)
    }

    /// Removes the current gesture's step, and returns the files as they were before the gesture.
    pub(in crate::document) fn cancel_gesture(&mut self) -> Option<ChangeSet> {
        let redo_steps = self.gesture.take()?;
        let step = self.steps.pop()?;
        self.done -= 1;
        self.steps.extend(redo_steps);
        Some(step.other)
    }

    /// Moves one step toward having `done` steps in effect, and returns that step, whose files are to be swapped.
    pub(in crate::document) fn step_toward(&mut self, done: usize, model: &Model) -> Option<&mut HistoryStep> {
        self.gesture = None;
        let index = match done.min(self.steps.len()).cmp(&self.done) {
            std::cmp::Ordering::Less => self.done - 1,
            std::cmp::Ordering::Equal => return None,
            std::cmp::Ordering::Greater => self.done,
        };
        self.done = if index < self.done { index } else { index + 1 };
        let step = &mut self.steps[index];
        for change in step.disk_changes.drain(..) {
            if let Some(version) = step.other.get_mut(&change.path) {
                *version = change.merged_into(model, version.as_ref());
            }
        }
        Some(step)
    }

    /// Whether the next edit may join the latest step.
    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    /// How many steps are in effect.
    pub fn done(&self) -> usize {
        self.done
    }

    /// The label of each step, the oldest first.
    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.title.text.as_str())
    }

    /// The title of the current gesture's step, if its edits have this label.
    pub fn title_mut(&mut self, label: &str) -> Option<&mut StepTitle> {
        self.steps.last_mut().filter(|last| self.gesture.is_some() && last.label == label).map(|last| &mut last.title)
    }
}
