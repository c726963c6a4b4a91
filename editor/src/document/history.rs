//! Undo and redo. A step holds the other version of each file that it touched, so both are the same swap.

use std::sync::Arc;

use weft_engine::prelude::Name;
use weft_engine::tooling::File;

use super::draft::is_same;
use super::merge::{self, Clash};
use super::model::Changes;
use super::{Conflict, Model};

/// What someone else has done to a file. It is carried into every step, so that no undo or redo takes it back.
#[derive(Clone)]
pub(super) struct DiskChange {
    pub path: Name,
    pub base: Option<Arc<File>>,
    pub theirs: Option<Arc<File>>,
    /// The unsaved values that it has clashed with. The designer settles those; in any other clash the disk wins.
    pub open_clashes: Vec<Clash>,
}

impl DiskChange {
    fn carried_into(&self, model: &Model, version: Option<&Arc<File>>) -> Option<Arc<File>> {
        let (merged, clashes) = merge::files(model, self.base.as_ref(), version, self.theirs.as_ref());
        let Some(clashes) = clashes.into_iter().collect::<Option<Vec<_>>>() else { return self.theirs.clone() };
        let mut merged = merged?;
        if let Some(mut root) = merged.root().filter(|_| !clashes.is_empty()).cloned() {
            for clash in clashes.iter().filter(|clash| !self.open_clashes.contains(clash)) {
                clash.take_theirs(&mut root);
            }
            merged = merged.edited(root);
        }
        Some(merged)
    }
}

pub(super) struct Step {
    label: String,
    pub other: Changes,
    /// Those that `other` does not have yet. They are merged in only when the step is taken, which most never are.
    disk_changes: Vec<DiskChange>,
    /// The conflict that this step has settled for the disk. It is open again while the step is undone.
    pub settled: Option<Conflict>,
}

#[derive(Default)]
pub struct History {
    steps: Vec<Step>,
    /// How many of the steps are in effect.
    done: usize,
    /// The steps that the gesture in hand has cut off, which a cancel brings back.
    gesture: Option<Vec<Step>>,
}

impl History {
    /// Edits with one label are one step for as long as the gesture lasts.
    pub(super) fn record(&mut self, label: &str, before: Changes) {
        match self.steps.last_mut().filter(|last| self.gesture.is_some() && last.label == label) {
            Some(last) => before.into_iter().for_each(|(path, file)| _ = last.other.entry(path).or_insert(file)),
            None => {
                self.gesture = Some(self.steps.split_off(self.done));
                self.steps.push(Step { label: label.into(), other: before, disk_changes: Vec::new(), settled: None });
                self.done += 1;
            }
        }
    }

    /// Marks the step that has just been recorded.
    pub(super) fn note_settled(&mut self, conflict: Conflict) {
        if let Some(last) = self.steps.last_mut() {
            last.settled = Some(conflict);
        }
    }

    pub(super) fn note_disk_change(&mut self, change: &DiskChange) {
        self.end_gesture();
        for step in self.steps.iter_mut().filter(|step| step.other.contains_key(&change.path)) {
            let earlier = step.disk_changes.iter_mut().rfind(|earlier| earlier.path == change.path);
            // Changes that follow one another are one, so that a file that is written often costs no memory.
            match earlier.filter(|earlier| is_same(earlier.theirs.as_ref(), change.base.as_ref())) {
                Some(earlier) => {
                    earlier.theirs.clone_from(&change.theirs);
                    earlier.open_clashes.extend_from_slice(&change.open_clashes);
                }
                None => step.disk_changes.push(change.clone()),
            }
        }
    }

    /// Takes a file out of every step.
    pub(super) fn forget(&mut self, path: &str) {
        for step in &mut self.steps {
            step.other.remove(path);
        }
    }

    pub(super) fn end_gesture(&mut self) {
        self.gesture = None;
    }

    /// Forgets the gesture in hand, and returns what puts it back.
    pub(super) fn cancel_gesture(&mut self) -> Option<Changes> {
        let (cut_off, step) = (self.gesture.take()?, self.steps.pop()?);
        self.done -= 1;
        self.steps.extend(cut_off);
        Some(step.other)
    }

    /// Moves one step toward having `done` steps in effect, and returns that step, whose files are to be swapped.
    pub(super) fn step_toward(&mut self, done: usize, model: &Model) -> Option<&mut Step> {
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
                *version = change.carried_into(model, version.as_ref());
            }
        }
        Some(step)
    }

    pub fn is_in_gesture(&self) -> bool {
        self.gesture.is_some()
    }

    pub fn done(&self) -> usize {
        self.done
    }

    pub fn labels(&self) -> impl ExactSizeIterator<Item = &str> {
        self.steps.iter().map(|step| step.label.as_str())
    }
}
