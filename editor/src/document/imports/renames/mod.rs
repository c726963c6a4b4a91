//! Renames in the project what the source has renamed, and then restates the last import in the source's new names.
//! So the merge that follows meets no rename.

mod applying;
mod classes;
mod enums;
mod finding;
mod restating;
mod tile_rules;

use weft_engine::prelude::Name;

use super::matching::{NamePairs, pair_files};
use super::names::{key_of, symbol_of};
use super::placement::owners_of;
use super::record::ImportRecord;
use super::source::ImportSource;
use super::summary::ChangeCounts;
use super::version::ImportVersion;
use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::stem;
use finding::RenameFinder;

/// Returns which file of `new` is which of the restated `old`.
pub(super) fn follow_renames_in_source(
    draft: &mut Draft,
    old: &mut ImportRecord,
    new: &ImportRecord,
    others: &[ImportVersion],
    counts: &mut ChangeCounts,
    notes: &mut Vec<String>,
) -> Edited<NamePairs> {
    let model = draft.model.clone();
    let owners = owners_of(others);
    let mut before = ImportVersion::recorded(Name::default(), old.clone(), &model);
    before.find_moved_assets(|path| owners.contains_key(path));
    let after = ImportVersion::unnamed(Name::default(), new.clone(), &model);
    let mut finder = RenameFinder::new(&model, [&before, &after], others, pair_files(old, new));
    finder.find_stated();
    classes::find_renamed_classes(&mut finder);
    finder.find_by_pairs();
    finder.make_way();

    tile_rules::follow_tags(draft, &finder);
    if finder.renames == Default::default() {
        return Ok(finder.pairs);
    }
    let deleted = applying::rename_in_project(draft, &finder, counts, notes)?;
    let maps = applying::rename_maps(draft, &finder);
    *old = restating::restated(&before, &finder.renames, deleted, maps, &draft.model);
    let restated_key = |key: &Name| {
        let symbol = symbol_of(key);
        finder.renames.symbols.get(&symbol).map_or_else(|| key.clone(), |name| key_of(&symbol.kind.clone().named(name)))
    };
    Ok(finder.pairs.iter().map(|(new_key, old_key)| (new_key.clone(), restated_key(old_key))).collect())
}

/// Names a record after its source, if that has a new name. Returns the record's path.
pub(super) fn move_record(draft: &mut Draft, path: Name, source: &ImportSource) -> Name {
    let Some(record) = draft.model.files.get(&path).and_then(|file| ImportRecord::read(file).ok()) else { return path };
    if stem(&record.source) == stem(&source.relative_path()) {
        return path;
    }
    let others = draft.model.import_records().filter(|file| *file.path() != path);
    let taken = Vec::from_iter(others.map(|file| file.path().to_lowercase()));
    let new_path = source.record_paths().find(|free| !taken.contains(&free.to_lowercase())).unwrap_or_default();
    draft.put(&path, None);
    draft.put(&new_path, Some(record.to_file(&new_path)));
    draft.refresh();
    new_path
}
