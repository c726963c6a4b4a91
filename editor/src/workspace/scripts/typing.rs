//! When typing reaches the project and the running game.

use std::sync::{Arc, Weak};

use weft_engine::prelude::Name;

use super::buffer::{PendingText, ScriptBuffer};
use crate::document::{Model, SymbolIndex};
use crate::language::ScriptContext;
use crate::workspace::Workspace;

/// The project gets the text after a pause of this length, and shows its problems.
const PROJECT_PAUSE_SECONDS: f64 = 0.4;
/// Typing with no pause reaches the project, and so the journal, after this long or this many undo steps.
const MAX_PENDING_SECONDS: f64 = 3.0;
const MAX_PENDING_STEPS: usize = 8;
/// A running game waits for a longer pause, since half a line often compiles.
const GAME_PAUSE_SECONDS: f64 = 1.0;

/// An open script, with what is needed to understand its text.
pub struct EditedScript<'a> {
    pub path: &'a Name,
    pub buffer: &'a mut ScriptBuffer,
    model: &'a Model,
    symbols: &'a SymbolIndex,
}

impl EditedScript<'_> {
    /// Answers questions about the text as it is shown.
    pub fn language(&self) -> ScriptContext<'_> {
        ScriptContext { model: self.model, symbols: self.symbols, path: self.path, source: self.buffer.text().text() }
    }
}

impl Workspace {
    /// The open script at `path`, to edit.
    pub fn edited_script<'a>(&'a mut self, path: &'a Name) -> Option<EditedScript<'a>> {
        let buffer = self.scripts.get_mut(path)?;
        Some(EditedScript { path, buffer, model: self.project.model(), symbols: self.analysis.vocabulary() })
    }

    /// Brings the scripts' tabs and buffers in line with the documents.
    pub fn follow_scripts(&mut self) {
        self.scripts.follow(self.project.model(), self.shell.views_mut());
        self.scripts.check_unused(self.project.model(), self.analysis.vocabulary());
    }

    /// Passes typing on to the project and to the running game, as far as that is due. Call this in each frame.
    pub fn pace_typing(&mut self) {
        let now = self.context.input(|input| input.time);
        let mut is_due = false;
        let mut holds_game = false;
        for (path, buffer) in &self.scripts.buffers {
            let pause = buffer.last_edit_seconds().map_or(f64::INFINITY, |time| now - time);
            is_due |= buffer.pending.first().is_some_and(|oldest| {
                pause >= PROJECT_PAUSE_SECONDS
                    || now >= oldest.since_seconds + MAX_PENDING_SECONDS
                    || buffer.pending.len() >= MAX_PENDING_STEPS
            });
            holds_game |= pause < GAME_PAUSE_SECONDS || pause.is_finite() && self.has_warning_at_cursor(path, buffer);
            if let Some(next) = [PROJECT_PAUSE_SECONDS, GAME_PAUSE_SECONDS].into_iter().find(|next| pause < *next) {
                self.context.request_repaint_after_secs((next - pause) as f32);
            }
        }
        self.play.hold_content(holds_game);
        if is_due {
            self.write_pending_text();
        }
    }

    /// A name that is only half typed is a warning and no error, so it would reach the game and fail there.
    fn has_warning_at_cursor(&self, path: &Name, buffer: &ScriptBuffer) -> bool {
        let line = buffer.text().line_of(buffer.text().cursor()) + 1;
        self.analysis.problems().any(|problem| problem.line == line && problem.file == *path)
    }

    /// Gives all typing to the project and to the running game now. What is typed next is a new undo step.
    pub fn finish_typing(&mut self) {
        let was_held = self.play.hold_content(false);
        self.write_pending_text();
        for buffer in self.scripts.buffers.values_mut() {
            buffer.end_burst();
        }
        if was_held {
            self.play.sync(self.project.model());
        }
    }

    /// Makes an edit of the project from each burst of typing.
    pub(in crate::workspace) fn write_pending_text(&mut self) {
        if !self.scripts.has_pending_text() {
            return;
        }
        let take = |(path, buffer): (&Name, &mut ScriptBuffer)| (path.clone(), std::mem::take(&mut buffer.pending));
        let all: Vec<_> = self.scripts.buffers.iter_mut().map(take).collect();
        for (path, bursts) in all {
            for burst in bursts {
                self.write_burst(&path, &burst);
            }
        }
        self.follow_scripts();
    }

    fn write_burst(&mut self, path: &Name, burst: &PendingText) {
        let is_last_step = |buffer: &ScriptBuffer| buffer.last_written.as_ptr() == Arc::as_ptr(self.project.model());
        let continues = burst.continues_step && self.scripts.get(path).is_some_and(is_last_step);
        self.project.end_gesture();
        if continues {
            self.project.resume_gesture();
        }
        let name = path.rsplit('/').next().unwrap_or(path);
        self.edit(&format!("Edit {name}"), |draft| draft.write_script(path, &burst.text));
        self.project.cancel_gesture_without_effect();
        let has_step = self.project.history.is_in_gesture();
        self.project.end_gesture();
        if let Some(buffer) = self.scripts.get_mut(path) {
            buffer.last_written = if has_step { Arc::downgrade(self.project.model()) } else { Weak::new() };
        }
    }
}
