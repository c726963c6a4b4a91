//! Finds the mentions in a JSON file. Schemas say which text is a name, and hints say what it names.

mod files;
mod scanner;
mod sequences;
mod values;

use weft_engine::content::{GAME_FILE, split_addon};
use weft_engine::draw::SoundCue;
use weft_engine::prelude::*;

use super::mention::Mention;
use crate::document::model::{Model, kept_stamp_name, stem};
use scanner::JsonScanner;
pub use values::SOUGHT_TAG_FIELDS;

/// Scans a whole file, whose path says what it holds.
pub(super) fn scan(model: &Model, file: &str, root: &Value, found: &mut dyn FnMut(Mention)) {
    let inside = split_addon(file).1;
    let world = inside.strip_prefix("worlds/").and_then(|name| name.strip_suffix(".json"));
    let mut scanner = JsonScanner::new(model, world.unwrap_or_default(), found);
    match inside.split('/').next() {
        Some(GAME_FILE) => scanner.game(root),
        Some("entities") => {
            scanner.own_type = inside.strip_prefix("entities/").and_then(|it| it.strip_suffix(".json")).map(Name::from);
            scanner.layer(root);
        }
        Some("worlds") => {
            scanner.systems(root);
            scanner.each(root, "entities", JsonScanner::entry);
        }
        Some("components") => scanner.schema(stem(file).trim_end_matches(".json"), root),
        Some("playtests") => scanner.playtest(root),
        _ if file.to_ascii_lowercase().ends_with(".sheet.json") => scanner.sheet(inside, root),
        _ if AssetKind::Tileset.accepts(file) => scanner.tileset(root),
        _ if AssetKind::TileRules.accepts(file) => scanner.tile_rules(root),
        _ if AssetKind::Sequence.accepts(file) => scanner.sequence(root),
        _ if SoundCue::is_at(file) => scanner.sound_cue(root),
        _ if kept_stamp_name(file).is_some() => scanner.stamp(root),
        _ => {}
    }
}

/// Scans the fields of one component of an entity in `world`.
pub(super) fn scan_component(model: &Model, world: &str, name: &str, written: &Value, found: &mut dyn FnMut(Mention)) {
    JsonScanner::new(model, world, found).fields(name, written);
}

/// Scans one item of a world's `entities`.
pub(super) fn scan_entry(model: &Model, entry: &Value, found: &mut dyn FnMut(Mention)) {
    JsonScanner::new(model, "", found).entry(entry);
}
