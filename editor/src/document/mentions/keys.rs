//! Finds the mentions of keys in a file of translations.

use std::ops::Range;
use std::sync::Arc;

use weft_engine::content::{FileRole, ProjectFile, StringFile, asset_path};
use weft_engine::template::{TemplateNameKind, icons_in, names_in_template};

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::SymbolKind;
use crate::document::model::Model;

/// Reports each entry's name, and each key, icon and action that a text refers to.
pub(super) fn scan(model: &Model, file: &ProjectFile, found: &mut dyn FnMut(Mention)) {
    let Some(file) = model.files.get(file.path()) else { return };
    let parsed = model.string_file(file);
    let mut report = |symbol, role, range| found(Mention { symbol, role, location: MentionLocation::Script, range });
    for entry in &parsed.entries {
        report(SymbolKind::Key.named(&entry.key), MentionRole::Definition, entry.name.clone());
        for (key, range) in &entry.references {
            report(SymbolKind::Key.named(key), MentionRole::Use, range.clone());
        }
        let text = &parsed.text()[entry.value.clone()];
        let in_file = |range: Range<usize>| entry.value.start + range.start..entry.value.start + range.end;
        for icon in icons_in(text) {
            report(SymbolKind::Asset.named(&asset_path(icon.text)), MentionRole::Use, in_file(icon.range));
        }
        for action in names_in_template(text).into_iter().filter(|name| name.kind == TemplateNameKind::Action) {
            report(SymbolKind::Action.named(action.text), MentionRole::Use, in_file(action.range));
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
