//! Finds the mentions of keys in a file of translations.

use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile, StringFile};

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::SymbolKind;
use crate::document::model::Model;

/// Reports each entry's name, and each key that a text refers to.
pub(super) fn scan(model: &Model, file: &ProjectFile, found: &mut dyn FnMut(Mention)) {
    let Some(file) = model.files.get(file.path()) else { return };
    let parsed = model.string_file(file);
    let mut report = |key: &str, role, range| {
        found(Mention { symbol: SymbolKind::Key.named(key), role, location: MentionLocation::Script, range });
    };
    for entry in &parsed.entries {
        report(&entry.key, MentionRole::Definition, entry.name.clone());
        for (key, range) in &entry.references {
            report(key, MentionRole::Use, range.clone());
        }
    }
}

impl Model {
    /// A file in `strings/` as it is parsed, be it one of an add-on that is off.
    pub(in crate::document) fn string_file(&self, file: &Arc<ProjectFile>) -> Arc<StringFile> {
        let loaded = self.translations().files().find(|loaded| Arc::ptr_eq(&loaded.file, file));
        loaded.cloned().unwrap_or_else(|| StringFile::parse(file).into())
    }

    /// Whether any file in `strings/` has the key, or another reader gives its text.
    pub fn defines_key(&self, key: &str) -> bool {
        let mut files = self.files.iter().filter(|file| file.role() == FileRole::Strings);
        files.any(|file| self.string_file(file).entry(key).is_some())
            || self.source_texts().iter().any(|text| text.key == key)
    }
}
