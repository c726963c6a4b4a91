//! Deletes a symbol with its files.

use weft_engine::content::{GAME_FILE, PathSegment};
use weft_engine::draw::FilterChoice;

use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::mentions::{MentionLocation, MentionRole, Symbol, SymbolKind};
use crate::document::plain;

impl Draft {
    /// Deletes a symbol. A component or a field is also removed from the entities that write it. Other uses stay, and
    /// show as problems.
    pub fn delete_symbol(&mut self, symbol: &Symbol) -> Edited {
        let model = self.model.clone();
        model.check_owned(symbol)?;
        if matches!(symbol.kind, SymbolKind::Component | SymbolKind::Field(_) | SymbolKind::Case(_)) {
            for file in model.files.iter() {
                // From the end, so that the indices of the earlier mentions stay valid.
                for mention in model.mentions_of(symbol, file).into_iter().rev() {
                    if let (MentionLocation::Key(path), _) | (MentionLocation::Value(path), MentionRole::Definition) =
                        (&mention.location, mention.role)
                    {
                        self.remove_at(file.path(), path)?;
                    }
                }
            }
        }
        if symbol.kind == SymbolKind::Asset && model.image_filter(&symbol.name) != FilterChoice::Auto {
            self.set_image_filter(&symbol.name, FilterChoice::Auto)?;
        }
        if symbol.kind == SymbolKind::Action {
            self.set_member(GAME_FILE, &plain::steps(["actions"]), &symbol.name, None)?;
        }
        if let (SymbolKind::Animation(_), Some((file, _))) = (&symbol.kind, model.definition(symbol)) {
            self.set_member(file.path(), &plain::steps(["animations"]), &symbol.name, None)?;
        }
        for file in model.own_files(symbol) {
            self.put(file.path(), None);
        }
        Ok(())
    }

    /// Removes the member or the item at `path`.
    fn remove_at(&mut self, file: &str, path: &[PathSegment]) -> Edited {
        match path {
            [owner @ .., PathSegment::Key(key)] => self.set_member(file, owner, key, None)?,
            [list @ .., PathSegment::Index(index)] => {
                plain::items(self.at(file, list)?).remove(*index);
            }
            [] => {}
        }
        Ok(())
    }
}
