//! The text of one open script, and the typing that the project does not have yet.

use std::ops::Range;
use std::sync::{Arc, Weak};

use weft_engine::content::ProjectFile;

use crate::document::{Model, TextBuffer};

/// After a pause of this length, typing starts a new undo step.
const BURST_PAUSE_SECONDS: f64 = 2.0;

/// What an edit is, which decides whether it joins the undo step of the edit before it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TextEditKind {
    /// Characters that are typed, completed or deleted.
    Typing,
    /// Enter, which starts a step, so that each line is undone on its own.
    LineBreak,
    /// An edit that is a step of its own, such as a paste.
    Single,
}

/// The last edit of a run of edits that is one undo step.
struct TypingBurst {
    kind: TextEditKind,
    selection: Range<usize>,
    time_seconds: f64,
}

/// The text at the end of a burst, or so far in a burst.
pub(super) struct PendingText {
    pub text: String,
    /// Whether the project has the start of this burst already.
    pub continues_step: bool,
    pub since_seconds: f64,
}

/// An open script.
pub struct ScriptBuffer {
    text: TextBuffer,
    /// The version of the file that the project had when the two were last in line.
    file: Arc<ProjectFile>,
    burst: Option<TypingBurst>,
    pub(super) pending: Vec<PendingText>,
    /// The documents as the undo step of the last burst left them. The step can grow only while they are current.
    pub(super) last_written: Weak<Model>,
}

impl ScriptBuffer {
    pub(super) fn new(file: &Arc<ProjectFile>) -> Self {
        let text = TextBuffer::new(file.text().unwrap_or_default());
        Self { text, file: file.clone(), burst: None, pending: Vec::new(), last_written: Weak::new() }
    }

    /// The text as it is shown, with its selection.
    pub fn text(&self) -> &TextBuffer {
        &self.text
    }

    /// For changing the selection. The text changes through [`ScriptBuffer::edit`].
    pub fn cursor_mut(&mut self) -> &mut TextBuffer {
        &mut self.text
    }

    /// The project's version of the script, which lacks the latest typing.
    pub fn file(&self) -> &Arc<ProjectFile> {
        &self.file
    }

    /// Whether there is typing that the project does not have yet.
    pub fn has_pending_text(&self) -> bool {
        !self.pending.is_empty()
    }

    /// Changes the text. The project gets the change at the next pause in typing.
    pub fn edit(&mut self, kind: TextEditKind, now_seconds: f64, edit: impl FnOnce(&mut TextBuffer)) {
        let continues = self.burst.as_ref().is_some_and(|burst| {
            let fits = match kind {
                TextEditKind::Typing => burst.kind != TextEditKind::Single,
                TextEditKind::LineBreak => burst.kind == TextEditKind::LineBreak,
                TextEditKind::Single => false,
            };
            fits && burst.selection == self.text.selection() && now_seconds < burst.time_seconds + BURST_PAUSE_SECONDS
        });
        let revision = self.text.revision();
        edit(&mut self.text);
        if self.text.revision() == revision {
            return;
        }
        self.burst = Some(TypingBurst { kind, selection: self.text.selection(), time_seconds: now_seconds });
        let text = self.text.text().to_owned();
        match self.pending.last_mut() {
            Some(last) if continues => last.text = text,
            _ => self.pending.push(PendingText { text, continues_step: continues, since_seconds: now_seconds }),
        }
    }

    /// When the text was last edited, unless the burst has been ended since.
    pub(super) fn last_edit_seconds(&self) -> Option<f64> {
        self.burst.as_ref().map(|burst| burst.time_seconds)
    }

    /// Makes the next edit a new undo step.
    pub(super) fn end_burst(&mut self) {
        self.burst = None;
    }

    /// Takes the project's version of the file, as after an undo or a change on the disk.
    pub(super) fn follow(&mut self, file: &Arc<ProjectFile>) {
        if !Arc::ptr_eq(&self.file, file) && self.pending.is_empty() {
            self.file = file.clone();
            let text = file.text().unwrap_or_default();
            if text != self.text.text() {
                self.text.reload(text);
                self.burst = None;
            }
        }
    }
}
