//! Turns the names that the script checker has resolved into mentions.

use weft_engine::content::{ProjectFile, asset_path};
use weft_engine::prelude::Name;
use weft_engine::script::check::{ReferenceRole, ScriptChecker, ScriptName};
use weft_engine::template::icons_in;

use super::mention::{Mention, MentionLocation, MentionRole};
use super::symbol::{OWN_SHEET, Symbol, SymbolKind};
use crate::document::model::Model;

/// Calls `found` for each certain mention, in the order of the source. A script that does not parse has none.
pub(super) fn scan(model: &Model, file: &ProjectFile, found: &mut dyn FnMut(Mention)) {
    let Ok(report) = ScriptChecker::list_references(&model.program, file) else { return };
    let mentions = report.references.into_iter().filter_map(|reference| {
        let symbol = model.symbol_of(&reference.name)?;
        Some(Mention {
            symbol,
            role: reference.role.into(),
            location: MentionLocation::Script,
            range: reference.range?,
        })
    });
    let icons = icons_in(file.text().unwrap_or_default()).map(|icon| Mention {
        symbol: SymbolKind::Asset.named(&asset_path(icon.text)),
        role: MentionRole::Use,
        location: MentionLocation::Script,
        range: icon.range,
    });
    let mut mentions: Vec<_> = mentions.chain(icons.filter(|icon| model.asset(&icon.symbol.name).is_some())).collect();
    mentions.sort_by_key(|mention| mention.range.start);
    // A constant's string is listed for each use. If the uses mean different symbols, no rename may change the string.
    for same_text in mentions.chunk_by(|one, other| one.range.start == other.range.start) {
        if same_text.iter().all(|mention| mention.symbol == same_text[0].symbol) {
            found(same_text[0].clone());
        }
    }
}

impl Model {
    /// The symbol that a script names.
    pub(in crate::document) fn symbol_of(&self, name: &ScriptName) -> Option<Symbol> {
        Some(match name {
            ScriptName::Type(name) => SymbolKind::Type.named(name),
            ScriptName::World(name) => SymbolKind::World.named(name),
            ScriptName::Asset(path) => SymbolKind::Asset.named(path),
            ScriptName::Component(name) => SymbolKind::Component.named(name),
            ScriptName::Field(path) => self.symbol_of_path(path)?,
            ScriptName::Case(path, case) => SymbolKind::Case(self.symbol_of_path(path)?.to_string().into()).named(case),
            ScriptName::Tag(name) => SymbolKind::Tag.named(name),
            ScriptName::Message(name) => SymbolKind::Message.named(name),
            ScriptName::Action(name) => SymbolKind::Action.named(name),
            ScriptName::Bus(name) => SymbolKind::Bus.named(name),
            ScriptName::Key(name) => SymbolKind::Key.named(name),
            ScriptName::Id(world, id) => SymbolKind::Id(world.clone()).named(id),
            ScriptName::Animation(name, is_own) => {
                SymbolKind::Animation(if *is_own { OWN_SHEET } else { "" }.into()).named(name)
            }
            ScriptName::OwnAnimation(_) => return None,
        })
    }

    fn symbol_of_path(&self, path: &[Name]) -> Option<Symbol> {
        let [component, field, members @ ..] = path else { return None };
        let field = self.field_symbol(component, self.schemas.get(component)?.field(field)?.1);
        Some(members.iter().fold(field, |owner, member| SymbolKind::Field(owner.to_string().into()).named(member)))
    }
}

impl From<ReferenceRole> for MentionRole {
    fn from(role: ReferenceRole) -> Self {
        match role {
            ReferenceRole::Use | ReferenceRole::CallsHandler => Self::Use,
            ReferenceRole::Sends => Self::Sent,
            ReferenceRole::Handles => Self::Handled,
            ReferenceRole::Gives => Self::Given,
            ReferenceRole::Seeks => Self::Sought,
        }
    }
}
