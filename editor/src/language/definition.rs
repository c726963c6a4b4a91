//! Where a name is defined.

use weft_engine::content::ProjectFile;
use weft_engine::prelude::Name;

use super::analysis::{DeclarationKind, Referent, ScriptAnalysis, ScriptCode, declarations};
use super::context::ScriptContext;
use crate::document::{Symbol, SymbolKind};

/// The place of a definition.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct DefinitionTarget {
    /// The file, from the project's root.
    pub file: Name,
    /// The line, from 1.
    pub line: usize,
    /// The column, from 1, in characters.
    pub column: usize,
    /// What is defined there, unless the file is a script or a table.
    pub symbol: Option<Symbol>,
}

impl DefinitionTarget {
    fn in_script(file: &str, source: &str, offset: usize) -> Self {
        let before = &source[..offset];
        let column = before.chars().rev().take_while(|letter| *letter != '\n').count() + 1;
        Self { file: file.into(), line: before.matches('\n').count() + 1, column, symbol: None }
    }
}

impl ScriptContext<'_> {
    /// The definition of the word or string at `offset`. What is built in has none. A message leads to a handler.
    pub fn definition(&self, offset: usize) -> Option<DefinitionTarget> {
        if self.is_shader() || self.is_story() {
            return None;
        }
        let text_of = |file: &ProjectFile, offset| {
            Some(DefinitionTarget::in_script(file.path(), file.text().unwrap_or_default(), offset))
        };
        let symbol = match ScriptAnalysis::new(*self).referent_at(offset)?.1 {
            Referent::Declared(declared, _, None) => {
                return Some(DefinitionTarget::in_script(self.path, self.source, declared.offset));
            }
            Referent::Declared(declared, _, Some(file)) => return text_of(file, declared.offset),
            Referent::Module(file) | Referent::Table(file) => return text_of(file, 0),
            Referent::Component(schema) => SymbolKind::Component.named(&schema.name),
            Referent::Field(field) => field.symbol,
            Referent::Symbol(symbol) => symbol,
            _ => return None,
        };
        if symbol.kind == SymbolKind::Message
            && let Some(handler) = self.handler_of(&symbol.name)
        {
            return Some(handler);
        }
        let found = self.model.locate_definition(&symbol)?;
        Some(DefinitionTarget { file: found.file, line: found.line, column: found.column, symbol: Some(symbol) })
    }

    /// The function that handles a message: in this script if it has one, or else in the first that does.
    fn handler_of(&self, message: &str) -> Option<DefinitionTarget> {
        let name = format!("on_{message}");
        let others = self.model.scripts().values().filter(|file| file.path() != self.path);
        let others = others.filter_map(|file| Some((file.path().as_str(), file.text().ok()?)));
        let scripts = std::iter::once((self.path, self.source)).chain(others);
        scripts.filter(|(_, source)| source.contains(&name)).find_map(|(path, source)| {
            let all = declarations(&ScriptCode::new(source));
            let handler = all.iter().find(|found| found.kind == DeclarationKind::Function && found.name == name)?;
            Some(DefinitionTarget::in_script(path, source, handler.offset))
        })
    }
}
