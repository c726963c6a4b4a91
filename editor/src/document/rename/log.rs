//! The log of renames, which lets a saved game load after an update.

use weft_engine::content::json::{format, print};
use weft_engine::content::{ProjectFile, RENAMES_FILE, RenameEntry};
use weft_engine::prelude::*;

use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::mentions::Symbol;
use crate::document::plain;

impl Draft {
    /// Appends to `renames.json`, by which saved games follow a rename.
    pub(super) fn log_rename(&mut self, symbol: &Symbol, new: &str) -> Edited {
        let (kind, of) = symbol.kind.logged();
        let mut entry =
            RenameEntry { kind, of: of.cloned().unwrap_or_default(), from: symbol.name.clone(), to: new.into() }
                .to_value();
        if of.is_none() {
            plain::record(&mut entry).remove("of");
        }
        if self.file(RENAMES_FILE).is_none() {
            let doc = "Players' saved games follow these renames, the oldest first. Keep this file with the project.";
            self.put(
                RENAMES_FILE,
                Some(ProjectFile::new(RENAMES_FILE, print(&Value::Record(Record::from([("doc", doc.into())]))))),
            );
        }
        plain::items(self.at(RENAMES_FILE, &plain::steps(["renames"]))?).push(entry);
        // Without formatting, a list that began on one line would grow along that line.
        if let Some(text) = self.file(RENAMES_FILE).and_then(|file| format(file.text().ok()?)) {
            self.put(RENAMES_FILE, Some(ProjectFile::new(RENAMES_FILE, text)));
        }
        Ok(())
    }
}
