//! The clashes of an import in a designer's words, and the choices that settle them.

use std::collections::BTreeMap;

use weft_engine::prelude::{AssetKind, Name, Value};

use super::matching::own_id;
use super::names::{ending, symbol_of};
use crate::document::mentions::SymbolKind;
use crate::document::merge::Clash;
use crate::document::model::{EditScope, Model, stem};
use crate::document::wording::value_words;

/// Who wins a clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ClashSide {
    /// The project.
    Mine,
    /// The source.
    Theirs,
    /// The project's file stays, and the source's gets another name.
    Both,
}

/// Something that the project and the source have changed differently.
#[derive(Clone, Debug)]
pub struct ImportClash {
    /// Names the clash in [`ClashChoices`].
    pub key: String,
    pub file: Name,
    /// Such as `Coin in cave › transform › position`.
    pub what: String,
    pub mine: String,
    pub theirs: String,
    /// Whether [`ClashSide::Both`] is a choice.
    pub allows_both: bool,
}

/// The designer's answers.
#[derive(Clone, Default)]
pub struct ClashChoices {
    pub by_key: BTreeMap<String, ClashSide>,
    /// For every other clash.
    pub rest: Option<ClashSide>,
    /// Import even though a file that was read the last time cannot be read now.
    pub accepts_lost_files: bool,
}

/// What an import has to say, besides its changes.
pub(super) struct ImportFindings<'a> {
    choices: &'a ClashChoices,
    /// The clashes that no choice settles.
    pub open: Vec<ImportClash>,
    /// Whether something of the source stays out because the project won a clash.
    pub has_kept_back: bool,
    pub notes: Vec<String>,
}

impl<'a> ImportFindings<'a> {
    pub fn new(choices: &'a ClashChoices) -> Self {
        Self { choices, open: Vec::new(), has_kept_back: false, notes: Vec::new() }
    }

    /// The side that wins. While a clash is open, that is the project's.
    pub fn decide(&mut self, clash: ImportClash) -> ClashSide {
        let choice = self.choices.by_key.get(&clash.key).copied().or(self.choices.rest);
        let choice = choice.filter(|side| *side != ClashSide::Both || clash.allows_both);
        if choice.is_none() {
            self.open.push(clash);
        }
        let side = choice.unwrap_or(ClashSide::Mine);
        self.has_kept_back |= side == ClashSide::Mine;
        side
    }
}

/// What a file is, such as `tileset`.
pub(super) fn kind_word(path: &str) -> &'static str {
    match symbol_of(path).kind {
        SymbolKind::World => "world",
        SymbolKind::Type => "type",
        SymbolKind::Component => "component",
        _ if AssetKind::Tileset.accepts(path) => "tileset",
        _ if AssetKind::TileRules.accepts(path) => "rule set",
        _ if ending(path) == ".sheet.json" => "sheet",
        _ if AssetKind::Image.accepts(path) => "image",
        _ => "asset",
    }
}

/// Such as `The tileset cave`.
pub(super) fn file_words(path: &str) -> String {
    let symbol = symbol_of(path);
    let name = match symbol.kind {
        SymbolKind::Asset if path.ends_with(".json") => stem(path).trim_end_matches(ending(path)),
        SymbolKind::Asset => stem(path),
        _ => &symbol.name,
    };
    format!("The {} {name}", kind_word(path))
}

/// Such as `Coin (object-3) in cave`. `written` is the entity, in case the project no longer has it.
pub(super) fn entity_words(model: &Model, world: &Name, id: &str, written: Option<&Value>) -> String {
    let subject = EditScope::World(world.clone()).subject(id);
    let spec = model.spec(&subject);
    let text = |key: &str| written.and_then(|entity| entity.get(key)?.as_text()).map(Name::from);
    let label = if spec.is_some() { model.label(&subject) } else { text("name").unwrap_or_else(|| id.into()) };
    match spec.and_then(|spec| spec.type_name.clone()).or_else(|| text("type")) {
        Some(type_name) if label == id && own_id(id).is_some() => format!("{} ({id}) in {world}", stem(&type_name)),
        _ => format!("{label} in {world}"),
    }
}

impl ImportClash {
    pub(super) fn of_file(path: &Name, mine: &str, theirs: &str) -> Self {
        let (key, what) = (path.to_string(), file_words(path));
        Self { key, file: path.clone(), what, mine: mine.into(), theirs: theirs.into(), allows_both: false }
    }

    /// One clash of a value, or those of all the cells of one layer.
    pub(super) fn of_values(model: &Model, path: &Name, clashes: &[Clash]) -> Self {
        let clash = &clashes[0];
        let steps = cells_owner(clash).unwrap_or(&clash.path);
        let symbol = symbol_of(path);
        let (owner, rest) = match steps {
            [list, id, rest @ ..] if list == "entities" && symbol.kind == SymbolKind::World => {
                let written = clash.ours.as_ref().or(clash.theirs.as_ref()).filter(|_| rest.is_empty());
                (entity_words(model, &symbol.name, id, written), rest)
            }
            _ => (file_words(path), steps),
        };
        let shown = rest.iter().filter(|step| !["components", "fields"].contains(&step.as_str()));
        let mut what = shown.fold(owner.clone(), |words, step| format!("{words} › {step}"));
        let words = |side: &Option<Value>, other: &Option<Value>| match (side, other) {
            (None, _) => "deleted".to_owned(),
            (Some(Value::Record(_)), None) => "kept".into(),
            (Some(Value::Record(_)), Some(_)) => "changed".into(),
            (Some(value), _) => value_words(value),
        };
        let [mut mine, mut theirs] = [words(&clash.ours, &clash.theirs), words(&clash.theirs, &clash.ours)];
        if let (Some(_), Some(cell)) = (cells_owner(clash), clash.path.last()) {
            what = match clashes.len() {
                1 => format!("{owner} › the cell {cell}"),
                count => format!("{owner} › {count} cells, the first at {cell}"),
            };
            let word = |is_erased| if is_erased { "erased" } else { "painted" }.to_owned();
            mine = word(clashes.iter().all(|clash| clash.ours.is_none()));
            theirs = word(clashes.iter().all(|clash| clash.theirs.is_none()));
        }
        Self { key: format!("{path} {steps:?}"), file: path.clone(), what, mine, theirs, allows_both: false }
    }
}

/// For the clash of a cell, the path to all of its layer's cells.
pub(super) fn cells_owner(clash: &Clash) -> Option<&[Name]> {
    let (_, owner) = clash.path.split_last()?;
    (owner.last()? == "cells").then_some(owner)
}
