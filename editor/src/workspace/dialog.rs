//! A modal dialog as data: a title, a text, an optional input line, an optional list, and the answers.

use std::cell::Cell;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use lucide_icons::Icon;
use weft_engine::prelude::{AssetKind, Color};

use super::Workspace;
use super::error::UiResult;
use crate::document::{ClashTile, Model, SymbolUse};

/// Gets the typed line. If it fails, the dialog stays open and shows the error.
type AnswerHandler = Box<dyn Fn(&mut Workspace, &str) -> UiResult>;
/// Checks the line as it is typed. An error disables the answers.
type InputValidator = Box<dyn Fn(&Model, &str) -> UiResult>;
/// Tells what would follow from the line as it is typed.
type InputNotes = Box<dyn Fn(&str) -> Vec<DialogNote>>;

/// A sentence about the typed line.
pub struct DialogNote {
    pub text: String,
    pub is_warning: bool,
}

/// What Browse chooses for the input line. Typing a path always works too.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum FileDialogKind {
    Folder,
    OpenFile,
    /// The system's dialog offers only files.
    FileOrFolder,
    SaveFile,
}

/// The line to type in.
pub struct DialogInput {
    pub label: &'static str,
    pub text: String,
    pub browse: Option<FileDialogKind>,
    pub validator: Option<InputValidator>,
}

/// A line to tick. An answer reads it through a clone.
#[derive(Clone)]
pub struct DialogCheckbox {
    pub text: String,
    pub is_checked: Rc<Cell<bool>>,
}

/// A button at the end of a row. The dialog closes before it runs.
#[derive(Clone)]
pub struct DialogRowButton {
    pub icon: Icon,
    pub name: String,
    pub is_on: bool,
    pub run: Rc<dyn Fn(&mut Workspace)>,
}

/// What stands at the end of a row.
pub enum DialogRowControl {
    /// Each choice is a word, and perhaps the value that it stands for. An answer reads `chosen` through a clone.
    Choice {
        choices: Vec<(&'static str, String)>,
        chosen: Rc<Cell<usize>>,
    },
    Buttons(Vec<DialogRowButton>),
}

/// Tiles that a choice shows in place of its value, as they look in one state of the project.
pub struct DialogTiles {
    pub model: Arc<Model>,
    pub tiles: Vec<ClashTile>,
}

/// A row with something to choose or to press.
pub struct DialogRow {
    pub swatch: Option<Color>,
    pub text: String,
    /// A small line under the text.
    pub note: String,
    pub is_warning: bool,
    pub control: DialogRowControl,
    /// One for each choice, or none.
    pub pictures: Vec<DialogTiles>,
}

impl DialogRow {
    /// A row with no swatch and no warning.
    pub fn new(text: &str, note: &str, control: DialogRowControl) -> Self {
        Self { swatch: None, text: text.into(), note: note.into(), is_warning: false, control, pictures: Vec::new() }
    }
}

/// A question or a report for the designer.
#[derive(Default)]
pub struct Dialog {
    pub title: String,
    pub text: String,
    pub input: Option<DialogInput>,
    pub notes: Option<InputNotes>,
    pub checkboxes: Vec<DialogCheckbox>,
    pub rows: Vec<DialogRow>,
    /// Plain rows of the list.
    pub lines: Vec<String>,
    /// Rows of the list that lead to their source when clicked.
    pub uses: Vec<SymbolUse>,
    /// Enter gives the first answer.
    pub answers: Vec<(&'static str, AnswerHandler)>,
    /// The dialog tells of finished work, so there is nothing to cancel.
    pub is_report: bool,
    /// The error of the last answer.
    pub failure: Option<String>,
    pub has_been_shown: bool,
}

impl Dialog {
    /// A dialog that can only be closed.
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

    /// Adds an input line for a name.
    pub fn name(self, text: &str, validator: impl Fn(&Model, &str) -> UiResult + 'static) -> Self {
        let input =
            DialogInput { label: "Name", text: text.into(), browse: None, validator: Some(Box::new(validator)) };
        Self { input: Some(input), ..self }
    }

    /// Adds an input line for a path.
    pub fn path(self, path: &Path, kind: FileDialogKind) -> Self {
        let input =
            DialogInput { label: "Path", text: path.display().to_string(), browse: Some(kind), validator: None };
        Self { input: Some(input), ..self }
    }

    /// Adds lines to tick.
    pub fn checkboxes(self, checkboxes: Vec<DialogCheckbox>) -> Self {
        Self { checkboxes, ..self }
    }

    /// Adds rows with choices or buttons.
    pub fn rows(self, rows: Vec<DialogRow>) -> Self {
        Self { rows, ..self }
    }

    /// Adds a list of plain rows.
    pub fn lines(self, lines: Vec<String>) -> Self {
        Self { lines, ..self }
    }

    /// Adds a list of uses. A tile rule gets one row, however many of its cells have the name.
    pub fn uses(self, mut uses: Vec<SymbolUse>) -> Self {
        uses.dedup_by(|SymbolUse { location: one, .. }, SymbolUse { location: other, .. }| {
            AssetKind::TileRules.accepts(&one.file)
                && one.file == other.file
                && one.path.iter().take(4).eq(other.path.iter().take(4))
        });
        Self { uses, ..self }
    }

    /// Marks the dialog as a report of finished work.
    pub fn report(self) -> Self {
        Self { is_report: true, ..self }
    }

    /// The label of the button that gives no answer.
    pub fn dismiss_label(&self) -> &'static str {
        if self.is_report || self.answers.is_empty() { "Close" } else { "Cancel" }
    }

    /// Adds a button.
    pub fn answer(mut self, label: &'static str, run: impl Fn(&mut Workspace, &str) -> UiResult + 'static) -> Self {
        self.answers.push((label, Box::new(run)));
        self
    }
}
