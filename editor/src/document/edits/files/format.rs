//! Puts every content file into the canonical layout and the plain spelling.

use std::collections::BTreeMap;

use weft_engine::content::ProjectFile;
use weft_engine::content::json::format;
use weft_engine::prelude::Diagnostic;

use crate::document::edits::draft::Draft;
use crate::document::error::{EditError, Edited};
use crate::document::plain;

impl Draft {
    /// Formats every JSON file. Returns the syntax errors of the files that had to be left as they are.
    pub fn format_all(&mut self) -> Edited<Vec<Diagnostic>> {
        let model = self.model.clone();
        let mut respellings = BTreeMap::<_, Vec<_>>::new();
        for (file, path, value) in model.program.engine().respellings(&model.files) {
            respellings.entry(file).or_default().push((path, value));
        }
        let mut syntax_errors = Vec::new();
        for file in model.files.iter().filter(|file| file.role().is_json()) {
            let Some(mut root) = file.valid_root().cloned() else {
                syntax_errors.extend_from_slice(file.syntax_errors());
                continue;
            };
            for (path, value) in respellings.remove(file.path()).unwrap_or_default() {
                if let Some(written) = plain::lookup_or_insert(&mut root, &path) {
                    *written = value;
                }
            }
            let text = format(file.edited(root).text().map_err(|error| EditError::NotText(Box::new(error)))?);
            if let Some(text) = text.filter(|text| file.bytes().is_ok_and(|bytes| **bytes != *text.as_bytes())) {
                self.put(file.path(), Some(ProjectFile::new(file.path(), text)));
            }
        }
        Ok(syntax_errors)
    }
}
