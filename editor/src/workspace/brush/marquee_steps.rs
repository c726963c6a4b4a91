//! Lets the box around the selected cells follow undo and redo.

use crate::painting::CellRect;
use crate::workspace::Workspace;

/// A step of the history that has moved the box.
pub struct MarqueeStep {
    /// Its place among the steps, from 0.
    index: usize,
    title: String,
    before: Option<CellRect>,
    after: Option<CellRect>,
    is_done: bool,
}

impl Workspace {
    /// Notes that the latest step has brought the box from `before` to where it is.
    pub fn note_marquee_step(&mut self, before: Option<CellRect>) {
        let history = &self.project.history;
        let Some(index) = history.done().checked_sub(1).filter(|_| history.is_in_gesture()) else { return };
        let (title, after) = (history.labels().nth(index).unwrap_or_default().into(), self.tools.brush().selection);
        self.marquee_steps.retain(|step| step.index < index);
        self.marquee_steps.push(MarqueeStep { index, title, before, after, is_done: true });
    }

    /// Moves the box as the steps that have been undone or redone since the last call ask, if it is where they left it.
    pub fn follow_marquee_steps(&mut self) {
        let (history, selection) = (&self.project.history, &mut self.tools.brush_mut().selection);
        for step in self.marquee_steps.iter_mut().rev().filter(|step| step.is_done && step.index >= history.done()) {
            step.is_done = false;
            if *selection == step.after {
                *selection = step.before;
            }
        }
        for step in self.marquee_steps.iter_mut().filter(|step| !step.is_done && step.index < history.done()) {
            // Another step may have taken its place.
            step.is_done = history.labels().nth(step.index) == Some(&step.title);
            if step.is_done && *selection == step.before {
                *selection = step.after;
            }
        }
        self.marquee_steps.retain(|step| step.is_done || step.index >= history.done());
    }
}
