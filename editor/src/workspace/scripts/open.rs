//! The buffers of the scripts that have a tab, and how they follow the documents.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::FileRole;
use weft_engine::prelude::{Diagnostic, Name};
use weft_engine::script::syntax::parse;

use super::buffer::ScriptBuffer;
use crate::document::{Model, SymbolIndex};
use crate::workspace::views::Views;

/// The buffer of each script that has a tab.
#[derive(Default)]
pub struct OpenScripts {
    pub(super) buffers: BTreeMap<Name, ScriptBuffer>,
    /// The script whose tab was last opened or had the keyboard.
    current: Option<Name>,
    /// The documents that the buffers last followed.
    followed: Option<Arc<Model>>,
    /// The problems of each open shared script that nothing uses, which loading does not read.
    unused_problems: BTreeMap<Name, Vec<Diagnostic>>,
}

impl OpenScripts {
    /// The buffer of an open script.
    pub fn get(&self, path: &str) -> Option<&ScriptBuffer> {
        self.buffers.get(path)
    }

    /// The buffer of an open script, to edit.
    pub fn get_mut(&mut self, path: &str) -> Option<&mut ScriptBuffer> {
        self.buffers.get_mut(path)
    }

    /// The open script that the designer last worked in.
    pub fn current(&self) -> Option<&Name> {
        self.current.as_ref().filter(|path| self.buffers.contains_key(*path))
    }

    /// Notes that the designer works in this script.
    pub fn set_current(&mut self, path: &Name) {
        self.current = Some(path.clone());
    }

    /// Whether there is typing that the project does not have yet.
    pub fn has_pending_text(&self) -> bool {
        self.buffers.values().any(ScriptBuffer::has_pending_text)
    }

    /// The problems of the open scripts that are no part of the game yet.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.unused_problems.values().flatten()
    }

    /// Checks each open shared script that nothing uses, once for each state of the documents.
    pub(super) fn check_unused(&mut self, model: &Model, symbols: &SymbolIndex) {
        self.unused_problems.retain(|path, _| self.buffers.contains_key(path));
        for file in self.buffers.values().map(ScriptBuffer::file) {
            if file.role() == FileRole::SharedScript && !model.is_used(file) {
                let check = || parse(file).map_or_else(|error| vec![error], |_| symbols.check_script(model, file));
                self.unused_problems.entry(file.path().clone()).or_insert_with(check);
            }
        }
    }

    /// Brings the tabs and their buffers in line with the documents. A tab follows its file to a new name, and closes
    /// when the file is gone.
    pub(super) fn follow(&mut self, model: &Arc<Model>, views: &mut Views) {
        let before = self.followed.replace(model.clone());
        if before.as_ref().is_none_or(|before| !Arc::ptr_eq(before, model)) {
            self.unused_problems.clear();
        }
        for path in views.scripts.iter_mut().filter(|path| model.files.get(path).is_none()) {
            if let Some(new) = before.as_ref().and_then(|before| moved_to(path, before, model)) {
                if let Some(buffer) = self.buffers.remove(path) {
                    self.buffers.insert(new.clone(), buffer);
                }
                if self.current.as_ref() == Some(path) {
                    self.current = Some(new.clone());
                }
                *path = new;
            }
        }
        views.scripts.retain(|path| model.files.get(path).is_some());
        self.buffers.retain(|path, buffer| views.scripts.contains(path) || buffer.has_pending_text());
        for file in views.scripts.iter().filter_map(|path| model.files.get(path)) {
            self.buffers.entry(file.path().clone()).or_insert_with(|| ScriptBuffer::new(file)).follow(file);
        }
    }
}

/// The new path of a script that `after` lacks, whether a rename, its undo or another program has moved it. That is a
/// new script with the same text. A rename may also rewrite words, so else it is the one new script with as many lines.
fn moved_to(path: &str, before: &Model, after: &Model) -> Option<Name> {
    let old = before.files.get(path)?.text().ok()?;
    let has_as_many_lines = |text: &str| text.lines().count() == old.lines().count();
    let candidates: Vec<_> = after
        .files
        .iter()
        .filter(|file| file.role().is_code())
        .filter(|file| before.files.get(file.path()).is_none() && file.text().is_ok_and(has_as_many_lines))
        .collect();
    let only = candidates.first().filter(|_| candidates.len() == 1);
    candidates.iter().find(|file| file.text() == Ok(old)).or(only).map(|file| file.path().clone())
}
