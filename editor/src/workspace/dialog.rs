//! A question for the designer, as data: some words, perhaps a line to type in, perhaps a list, and the answers.

use std::rc::Rc;

use super::Workspace;
use crate::document::{Edited, Model, Use};

/// Gets the typed line. If it fails, the dialog stays and says why.
type Answer = Rc<dyn Fn(&mut Workspace, &str) -> Edited>;
type Check = Box<dyn Fn(&Model, &str) -> Edited>;

/// Which of the system's file dialogs can fill the line in. Typing a path always works too.
#[derive(Clone, Copy)]
pub enum Browse {
    Folder,
    OpenFile,
    SaveFile,
}

pub struct Input {
    pub label: &'static str,
    pub text: String,
    pub browse: Option<Browse>,
    pub check: Option<Check>,
}

#[derive(Default)]
pub struct Dialog {
    pub title: String,
    pub text: String,
    pub input: Option<Input>,
    pub lines: Vec<String>,
    pub uses: Vec<Use>,
    /// The first is the one that Enter gives.
    pub answers: Vec<(&'static str, Answer)>,
    pub failure: Option<String>,
    pub has_been_shown: bool,
}

impl Dialog {
    pub fn new(title: impl Into<String>, text: impl Into<String>) -> Self {
        Self { title: title.into(), text: text.into(), ..Self::default() }
    }

    pub fn name(self, text: &str, check: impl Fn(&Model, &str) -> Edited + 'static) -> Self {
        Self {
            input: Some(Input { label: "Name", text: text.into(), browse: None, check: Some(Box::new(check)) }),
            ..self
        }
    }

    pub fn path(self, path: &std::path::Path, browse: Browse) -> Self {
        Self {
            input: Some(Input { label: "Path", text: path.display().to_string(), browse: Some(browse), check: None }),
            ..self
        }
    }

    pub fn answer(mut self, label: &'static str, run: impl Fn(&mut Workspace, &str) -> Edited + 'static) -> Self {
        self.answers.push((label, Rc::new(run)));
        self
    }
}
