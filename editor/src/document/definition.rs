//! Where the JSON files define a symbol.

use weft_engine::content::{FileRole, GAME_FILE, ProjectFile};
use weft_engine::prelude::Diagnostic;

use super::mentions::{MentionRole, Symbol, SymbolKind, locate};
use super::model::Model;

impl Model {
    /// The file, line and column that define a symbol. For a message, that is the first rule that handles it.
    pub fn locate_definition(&self, symbol: &Symbol) -> Option<Diagnostic> {
        let name = &symbol.name;
        let mention_in = |file: &ProjectFile, role| {
            let mention = self.mentions_of(symbol, file).into_iter().find(|mention| mention.role == role)?;
            locate(file, &[mention]).pop()
        };
        let file = match &symbol.kind {
            SymbolKind::Type => self.entity_type(name)?.files().first()?,
            SymbolKind::World => self.world(name)?.1.files().first()?,
            SymbolKind::Asset => self.asset(name)?,
            SymbolKind::Component => self.component_file(name)?,
            SymbolKind::Field(_) | SymbolKind::Case(_) | SymbolKind::Animation(_) => {
                let (file, mention) = self.definition(symbol)?;
                return locate(file, &[mention]).pop();
            }
            SymbolKind::Action => return mention_in(self.files.get(GAME_FILE)?, MentionRole::Definition),
            SymbolKind::Id(world) => return Some(self.error_at(world, name, String::new())),
            SymbolKind::Message => {
                let mut files = self.files.iter().filter(|file| file.role() == FileRole::Json);
                return files.find_map(|file| mention_in(file, MentionRole::Handled));
            }
            SymbolKind::Key => {
                let (file, entry) = self.translations().languages().iter().find_map(|language| language.entry(name))?;
                return Some(file.warning(entry, entry.name.start, ""));
            }
            SymbolKind::Tag | SymbolKind::Bus => return None,
        };
        Some(Diagnostic::warning(file.path(), ""))
    }
}
