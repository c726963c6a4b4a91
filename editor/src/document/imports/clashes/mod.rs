//! The clashes of an import in a designer's words, and the choices that settle them.

mod cells;
mod differences;
mod versions;

use std::collections::BTreeMap;

use weft_engine::prelude::{AssetKind, Cells, Name, Value};

use super::matching::own_id;
use super::names::{ending, symbol_of};
use crate::document::mentions::SymbolKind;
use crate::document::merge::Clash;
use crate::document::model::{EditScope, Model, stem};
use crate::document::wording::value_words;
use cells::{first_tiles, place_words, tile_words};
use differences::{change_words, contrast_words};

pub use cells::ClashTile;
pub(super) use versions::ClashVersion;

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

/// What one side of a clash has.
#[derive(Clone, Debug, Default)]
pub struct ClashValue {
    /// Such as `55`, `deleted` or `changed`.
    pub words: String,
    /// What `words` leave untold, such as `slime › hp from 4 to 40`. May be empty.
    pub details: String,
    /// For cells, what the first few hold.
    pub tiles: Vec<ClashTile>,
}

impl ClashValue {
    fn new(words: &str, details: String) -> Self {
        Self { words: words.into(), details, tiles: Vec::new() }
    }

    /// One side's value beside the other's. `base` is what both have started from.
    fn of(own: Option<&Value>, other: Option<&Value>, base: Option<&Value>) -> Self {
        let Some(own) = own else { return Self::new("deleted", String::new()) };
        let is_record = own.as_record().is_some();
        match (other, base) {
            (None, Some(base)) if base == own => Self::new("kept", String::new()),
            (None, Some(base)) => Self::new("changed", change_words(base, own)),
            (Some(_), Some(base)) if is_record => Self::new("changed", change_words(base, own)),
            (None, None) if is_record => Self::new("added", String::new()),
            (Some(other), None) if is_record => Self::new("added", contrast_words(other, own)),
            (Some(other), _) if value_words(other) == value_words(own) => {
                Self::new(&value_words(own), contrast_words(other, own))
            }
            _ => Self::new(&value_words(own), String::new()),
        }
    }
}

impl std::fmt::Display for ClashValue {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { words, details, .. } = self;
        if details.is_empty() { out.write_str(words) } else { write!(out, "{words} ({details})") }
    }
}

/// Something that the project and the source have changed differently.
#[derive(Clone, Debug)]
pub struct ImportClash {
    /// Names the clash in [`ClashChoices`].
    pub key: String,
    pub file: Name,
    /// Such as `Coin in cave › transform › position`.
    pub what: String,
    /// For cells, where they are. Otherwise empty.
    pub place: String,
    pub mine: ClashValue,
    pub theirs: ClashValue,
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
    /// The others, each with its winner.
    pub settled: Vec<(ImportClash, ClashSide)>,
    /// Whether something of the source stays out because the project won a clash.
    pub has_kept_back: bool,
    pub notes: Vec<String>,
}

impl<'a> ImportFindings<'a> {
    pub fn new(choices: &'a ClashChoices) -> Self {
        Self { choices, open: Vec::new(), settled: Vec::new(), has_kept_back: false, notes: Vec::new() }
    }

    /// The side that wins. While a clash is open, that is the project's.
    pub fn decide(&mut self, clash: ImportClash) -> ClashSide {
        let choice = self.choices.by_key.get(&clash.key).copied().or(self.choices.rest);
        let choice = choice.filter(|side| *side != ClashSide::Both || clash.allows_both);
        match choice {
            Some(side) => self.settled.push((clash, side)),
            None => self.open.push(clash),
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
        let [mine, theirs] = [mine, theirs].map(|words| ClashValue::new(words, String::new()));
        let (key, what) = (path.to_string(), file_words(path));
        Self { key, file: path.clone(), what, place: String::new(), mine, theirs, allows_both: false }
    }

    /// A file that one side has deleted, and that the `keeper` has changed from one root to another. An image has none.
    pub(super) fn of_deleted_file(path: &Name, keeper: ClashSide, roots: [Option<&Value>; 2]) -> Self {
        let details = roots[0].zip(roots[1]).map(|(old, new)| change_words(old, new));
        let (kept, clash) =
            (ClashValue::new("changed", details.unwrap_or_default()), Self::of_file(path, "deleted", "deleted"));
        if keeper == ClashSide::Mine { Self { mine: kept, ..clash } } else { Self { theirs: kept, ..clash } }
    }

    /// One clash of a value, or those of all the cells of one layer. `versions` are the base, ours and theirs.
    pub(super) fn of_values(model: &Model, path: &Name, clashes: &[Clash], versions: &[ClashVersion<'_>; 3]) -> Self {
        let clash = &clashes[0];
        let steps = cells_owner(clash).unwrap_or(&clash.path);
        let symbol = symbol_of(path);
        let (entity, owner, rest) = match steps {
            [list, id, rest @ ..] if list == "entities" && symbol.kind == SymbolKind::World => {
                let written = clash.ours.as_ref().or(clash.theirs.as_ref()).filter(|_| rest.is_empty());
                (Some(id), entity_words(model, &symbol.name, id, written), rest)
            }
            _ => (None, file_words(path), steps),
        };
        let blank = Self { key: format!("{path} {steps:?}"), ..Self::of_file(path, "", "") };
        let [base, ours, theirs] = versions;
        if cells_owner(clash).is_some() {
            let mut cells = Vec::from_iter(clashes.iter().filter_map(|clash| Cells::parse_cell(clash.path.last()?)));
            cells.sort_by_key(|cell| (cell.y, cell.x));
            let tiles = [ours, theirs].map(|side| first_tiles(side.at(&steps[..steps.len() - 1]), &cells));
            let ([my_words, their_words], [my_tiles, their_tiles]) = (tile_words(&tiles), tiles);
            return Self {
                what: format!("{owner} › {} cell{}", cells.len(), if cells.len() == 1 { "" } else { "s" }),
                place: place_words(&cells),
                mine: ClashValue { words: my_words, details: String::new(), tiles: my_tiles },
                theirs: ClashValue { words: their_words, details: String::new(), tiles: their_tiles },
                ..blank
            };
        }
        let shown = rest.iter().filter(|step| !["components", "fields"].contains(&step.as_str()));
        let what = shown.fold(owner, |words, step| format!("{words} › {step}"));
        let old = base.at(steps);
        let side = |own: &Option<Value>, other: &Option<Value>, version: &ClashVersion<'_>| {
            let is_kept_entity = rest.is_empty() && other.is_none() && own.as_ref() == old;
            match entity.filter(|_| is_kept_entity).and_then(|id| version.new_user_of(id, base)) {
                Some(user) => {
                    let written = version.at(&["entities".into(), user.into()]);
                    ClashValue::new("kept", format!("used by {}", entity_words(model, &symbol.name, user, written)))
                }
                None => ClashValue::of(own.as_ref(), other.as_ref(), old),
            }
        };
        let (mine, theirs) = (side(&clash.ours, &clash.theirs, ours), side(&clash.theirs, &clash.ours, theirs));
        Self { what, mine, theirs, ..blank }
    }
}

/// For the clash of a cell, the path to all of its layer's cells.
pub(super) fn cells_owner(clash: &Clash) -> Option<&[Name]> {
    let (_, owner) = clash.path.split_last()?;
    (owner.last()? == "cells").then_some(owner)
}
