//! A map of a `.world` belongs to that import alone. Read by itself, it would lose its doors and its place.

use std::collections::BTreeSet;

use weft_engine::prelude::Name;

use crate::document::imports::record::{ImportRecord, MadeFiles};
use crate::document::model::Model;

/// The outside files that an import's worlds stand for.
pub fn map_files(files: &MadeFiles) -> impl Iterator<Item = &Name> {
    let worlds = files.iter().filter(|(key, file)| key.starts_with("worlds/") && !file.is_dropped);
    worlds.filter_map(|(_, file)| file.origin.as_ref())
}

/// The records of those maps of `world` that were imported singly, each with its source. `path` is the
/// world's own record.
pub fn single_imports(model: &Model, path: &Name, world: &ImportRecord) -> Vec<(Name, Name)> {
    let maps: BTreeSet<_> = map_files(&world.files).filter(|map| **map != world.source).collect();
    if maps.is_empty() {
        return Vec::new();
    }
    let sources =
        model.import_records().filter_map(|file| Some((file.path().clone(), ImportRecord::read(file).ok()?.source)));
    sources.filter(|(record, source)| record != path && maps.contains(source)).collect()
}
