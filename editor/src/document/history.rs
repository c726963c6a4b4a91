//! Undo and redo. A step holds the other version of each file that it touched, so both are the same swap.

use std::sync::Arc;

use weft_engine::tooling::File;

use super::model::Changes;

struct Step {
    label: String,
    other: Changes,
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
                self.steps.push(Step { label: label.into(), other: before });
                self.done += 1;
            }
        }
    }

    /// Each other version of a file, to be brought in line with a change that came from outside.
    pub(super) fn versions_of(&mut self, path: &str) -> impl Iterator<Item = &mut Option<Arc<File>>> {
        self.steps.iter_mut().filter_map(move |step| step.other.get_mut(path))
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

    /// Moves one step toward having `done` steps in effect, and returns that step's files to swap.
    pub(super) fn step_toward(&mut self, done: usize) -> Option<&mut Changes> {
        self.gesture = None;
        let index = match done.min(self.steps.len()).cmp(&self.done) {
            std::cmp::Ordering::Less => self.done - 1,
            std::cmp::Ordering::Equal => return None,
            std::cmp::Ordering::Greater => self.done,
        };
        self.done = if index < self.done { index } else { index + 1 };
        Some(&mut self.steps[index].other)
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
