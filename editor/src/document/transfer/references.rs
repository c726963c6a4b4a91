//! Finds the parts that a file needs, and where it names them.

use std::collections::BTreeSet;
use std::ops::Range;

use weft_engine::content::{FileRole, PathSegment, ProjectFile};
use weft_engine::prelude::{Name, Value};
use weft_engine::script::syntax::parse;

use super::part::{PartKind, ProjectPart};
use crate::document::error::TransferError;
use crate::document::mentions::{Mention, MentionLocation, SymbolKind, TokenKind, tokens};
use crate::document::model::Model;

/// A place where a file names a part, or one of a component's fields.
pub(super) struct PartReference {
    pub part: ProjectPart,
    pub field: Option<Name>,
    pub location: MentionLocation,
    pub range: Range<usize>,
}

/// What one file needs.
#[derive(Default)]
pub(super) struct FileNeeds {
    /// These follow a part to a new name.
    pub references: Vec<PartReference>,
    /// Parts that a script or a table seems to mean by a text, or by the start of one. These cannot follow.
    pub likely: BTreeSet<ProjectPart>,
    pub actions: BTreeSet<Name>,
}

/// Refuses a file that does not parse, since what it names could neither come along nor follow.
pub(super) fn check_parses(file: &ProjectFile) -> Result<(), TransferError> {
    let role = file.role();
    let is_broken = role.is_json() && file.valid_root().is_none() || role.is_script() && parse(file).is_err();
    if is_broken { Err(TransferError::Unreadable(file.path().clone())) } else { Ok(()) }
}

impl FileNeeds {
    pub fn of(model: &Model, file: &ProjectFile) -> Self {
        let mut needs = Self::default();
        model.mentions(file, &mut |mention| needs.add_mention(model, mention));
        match file.role() {
            role if role.is_script() => {
                needs.add_code(model, file.text().unwrap_or_default(), &MentionLocation::Script)
            }
            FileRole::Table => {
                for cell in file.text().unwrap_or_default().split(['"', '\'', ',', ';', '\t', '\n']) {
                    needs.add_likely(model, cell.trim());
                }
            }
            FileRole::Json => needs.add_expressions(model, file.root().unwrap_or(&Value::Null), &mut Vec::new()),
            _ => {}
        }
        needs
    }

    /// Each part that is needed, once.
    pub fn parts(&self) -> BTreeSet<&ProjectPart> {
        self.references.iter().map(|reference| &reference.part).chain(&self.likely).collect()
    }

    fn add_mention(&mut self, model: &Model, Mention { symbol, location, range, .. }: Mention) {
        let (part, field) = match &symbol.kind {
            SymbolKind::Field(owner) => {
                (owner.split('.').next().map(|component| PartKind::Component.named(component)), Some(symbol.name))
            }
            SymbolKind::Action => {
                self.actions.insert(symbol.name);
                return;
            }
            _ => (ProjectPart::of_symbol(&symbol), None),
        };
        let has_file =
            |part: &ProjectPart| part.kind != PartKind::Component || model.definition_file(&part.name).is_some();
        if let Some(part) = part.filter(has_file) {
            self.references.push(PartReference { part, field, location, range });
        }
    }

    fn add_likely(&mut self, model: &Model, text: &str) {
        if model.types.contains_key(text) {
            self.likely.insert(PartKind::Type.named(text));
        } else if model.assets().contains_key(text) {
            self.likely.extend(ProjectPart::of_symbol(&SymbolKind::Asset.named(text)));
        }
    }

    /// Adds the shared scripts and the tables of some code, and the names that it may put together.
    fn add_code(&mut self, model: &Model, code: &str, location: &MentionLocation) {
        let is_here = |reference: &&PartReference| reference.location == *location;
        let known: BTreeSet<_> = self.references.iter().filter(is_here).map(|known| known.range.start).collect();
        let tokens = tokens(code);
        let reads_tables = tokens.iter().any(|token| token.is("data"));
        for (index, token) in tokens.iter().enumerate().filter(|(_, token)| !known.contains(&token.start)) {
            let range = token.start..token.start + token.text.len();
            let reference = |kind: PartKind| PartReference {
                part: kind.named(token.text),
                field: None,
                location: location.clone(),
                range: range.clone(),
            };
            let is_joined = tokens.get(index + 1).is_some_and(|next| next.is("+"));
            let is_table = matches!(&tokens[..index], [.., function, open] if function.is("data") && open.is("("));
            match token.kind {
                TokenKind::Word if code[range.end..].trim_start().starts_with("::") => {
                    self.references.push(reference(PartKind::SharedScript));
                }
                TokenKind::TemplateStart => self.add_all_starting_with(model, token.text, reads_tables),
                TokenKind::Text if is_joined => self.add_all_starting_with(model, token.text, reads_tables),
                TokenKind::Text if is_table => self.references.push(reference(PartKind::Table)),
                TokenKind::Text if reads_tables && model.table_file(token.text).is_some() => {
                    self.likely.insert(PartKind::Table.named(token.text));
                }
                TokenKind::Text => self.add_likely(model, token.text),
                _ => {}
            }
        }
    }

    fn add_all_starting_with(&mut self, model: &Model, start: &str, reads_tables: bool) {
        /// A shorter start mostly matches by chance.
        const MIN_START_BYTES: usize = 3;
        if start.len() >= MIN_START_BYTES {
            let types = model.types.keys().map(|name| (PartKind::Type, name));
            let assets = model.assets().keys().map(|path| (PartKind::Asset, path));
            let tables = model.table_names().filter(|_| reads_tables).map(|name| (PartKind::Table, name));
            let fitting = types.chain(assets).chain(tables).filter(|(_, name)| name.starts_with(start));
            self.likely.extend(fitting.map(|(kind, name)| kind.named(name)));
        }
    }

    /// Adds the shared scripts and the tables that the expressions of rules use.
    fn add_expressions(&mut self, model: &Model, value: &Value, path: &mut Vec<PathSegment>) {
        if let Some(code) = value.as_text().filter(|text| text.contains("::") || text.contains("data(")) {
            let mut found = Self::default();
            found.add_code(model, code, &MentionLocation::Value(path.clone()));
            self.references.append(&mut found.references);
            self.likely.extend(found.likely.into_iter().filter(|part| part.kind == PartKind::Table));
        }
        let items = value.as_list().unwrap_or_default().iter().enumerate().map(|(index, item)| (index.into(), item));
        let members = value.as_record().into_iter().flat_map(|record| record.iter());
        for (step, inner) in items.chain(members.map(|(key, member)| (key.into(), member))) {
            path.push(step);
            self.add_expressions(model, inner, path);
            path.pop();
        }
    }
}
