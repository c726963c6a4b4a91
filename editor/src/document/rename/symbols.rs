//! Renames a symbol in one transaction, which is refused if it adds an error.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

use super::rewrite::UncertainUses;
use crate::document::edits::Draft;
use crate::document::error::{Edited, RenameError};
use crate::document::mentions::{Mention, MentionLocation, Symbol, SymbolKind, SymbolUse};
use crate::document::plain;

impl Draft {
    /// Renames a symbol, its files and its certain uses, and returns the uncertain uses. With `keeps_old_name`, the old
    /// name is added to `was`, so that files from other branches may still use it.
    pub fn rename(
        &mut self,
        symbol: &Symbol,
        new: &str,
        keeps_old_name: bool,
        uncertain: UncertainUses,
    ) -> Edited<Vec<SymbolUse>> {
        self.model.check_readable(&symbol.name)?;
        self.model.check_owned(symbol)?;
        self.model.check_rename(symbol, new)?;
        self.model.check_unused(&symbol.kind, new)?;
        if symbol.kind == SymbolKind::Key {
            return self.rename_key(symbol, new, uncertain);
        }
        // A file may still call another symbol by the new name, through `was`. It would come to mean this symbol.
        if let Some(other) = self.model.resolve_name(&symbol.kind, new).filter(|other| other != symbol) {
            self.rewrite_all(&other, &other.name)?;
            self.refresh();
        }
        let model = self.model.clone();
        let own_files = model.own_files(symbol);
        let was = match model.definition(symbol) {
            Some((file, Mention { location: MentionLocation::Key(path), .. }))
                if matches!(symbol.kind, SymbolKind::Field(_)) =>
            {
                Some((file, path))
            }
            _ => own_files
                .iter()
                .find(|file| symbol.kind != SymbolKind::Asset && file.path().ends_with(".json"))
                .map(|file| (file, Vec::new())),
        };
        if let Some((file, path)) = was {
            let mut names = self.at(file.path(), &path)?.get("was").cloned().unwrap_or_default();
            plain::items(&mut names)
                .retain(|name| name.as_text().is_none_or(|name| name != new && name != symbol.name));
            if keeps_old_name {
                plain::items(&mut names).push(Value::Text(symbol.name.clone()));
            }
            self.set_member(file.path(), &path, "was", Some(names).filter(|names| !plain::is_empty_container(names)))?;
        }
        self.rewrite_all(symbol, new)?;
        for old in own_files.iter().map(|file| file.path()) {
            let (folder, extension) = match old.rsplit_once(&format!("{}.", symbol.name)) {
                Some((folder, extension)) if symbol.kind != SymbolKind::Asset => (folder, format!(".{extension}")),
                _ => (old.strip_suffix(symbol.name.as_str()).unwrap_or_default(), String::new()),
            };
            let path = format!("{folder}{new}{extension}");
            let file = self.file(old);
            let bytes = file.as_ref().map(|file| file.bytes()).transpose();
            let bytes = bytes.map_err(|cause| RenameError::UnreadableFile { file: old.clone(), cause })?;
            self.put(old, None);
            self.put(&path, bytes.map(|bytes| ProjectFile::new(&path, bytes)));
        }
        self.log_rename(symbol, new)?;
        if let SymbolKind::Animation(sheet) = &symbol.kind {
            for other in model.sheets_sharing_animation(sheet, &symbol.name) {
                self.log_rename(&SymbolKind::Animation(other).named(&symbol.name), new)?;
            }
        }
        self.refresh();
        if let Some(error) = self.model.new_error(&model) {
            return Err(RenameError::NewError(error.into()).into());
        }
        if symbol.kind == SymbolKind::Action {
            self.rename_action_label(&symbol.name, new, uncertain)?;
        }
        let mut left = self.model.uses(symbol);
        left.retain(|found| !found.is_certain);
        self.rename_uncertain_uses(symbol, new, uncertain)?;
        if let SymbolKind::Animation(sheet) = &symbol.kind {
            self.keep_picks(&model, sheet, &symbol.name, new)?;
        }
        Ok(left)
    }
}
