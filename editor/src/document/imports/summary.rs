//! Counts what an import has really added, changed and removed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::{ProjectFile, is_import_record};
use weft_engine::prelude::{Cells, Field, Name, Tile, Value};

use super::clashes::{ClashSide, kind_word};
use super::classes::{member, members};
use super::matching::{entities_by_id, own_id};
use super::merging::json_root;
use super::source::Imported;
use super::version::ImportVersion;
use crate::document::model::{Model, is_same_version};

/// Such as `1 world` and `2 worlds`.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// In the order of a summary.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum CountedChange {
    Added,
    Changed,
    Renamed,
    Removed,
}

impl CountedChange {
    fn between<T: PartialEq>(old: Option<T>, new: Option<T>) -> Option<Self> {
        match (&old, &new) {
            _ if old == new => None,
            (None, _) => Some(Self::Added),
            (_, None) => Some(Self::Removed),
            _ => Some(Self::Changed),
        }
    }
}

/// How many things of each kind have changed in each way.
#[derive(Default)]
pub(super) struct ChangeCounts {
    counts: BTreeMap<CountedChange, BTreeMap<&'static str, usize>>,
    /// The tilesets whose tiles stand for IntGrid values.
    int_grids: BTreeSet<Name>,
}

impl ChangeCounts {
    /// Of the tilesets that come from LDtk, only those of IntGrids give their tiles a collision.
    pub fn find_int_grids<'a>(&mut self, imported: &Imported, versions: impl Iterator<Item = &'a ImportVersion>) {
        let collides = |root: &Value| members(root, "tiles").any(|(_, tile)| tile.get("collision").is_some());
        for version in versions.filter(|_| !imported.collision_rows.is_empty()) {
            let made = version.record.files.iter().filter(|(_, file)| file.content.json().is_some_and(collides));
            self.int_grids.extend(made.map(|(key, _)| version.path_of(key)));
        }
    }

    pub fn add(&mut self, change: Option<CountedChange>, noun: &'static str) {
        if let Some(change) = change {
            *self.counts.entry(change).or_default().entry(noun).or_default() += 1;
        }
    }

    /// Counts the differences between two states of the project.
    pub fn add_between(&mut self, before: &Model, after: &Model) {
        let paths: BTreeSet<&Name> = before.files.iter().chain(after.files.iter()).map(|file| file.path()).collect();
        for path in paths.into_iter().filter(|path| !is_import_record(path)) {
            let [old, new] = [before, after].map(|model| model.files.get(path));
            if !is_same_version(old, new) {
                self.add_file(path, old, new);
            }
        }
    }

    fn add_file(&mut self, path: &str, old: Option<&Arc<ProjectFile>>, new: Option<&Arc<ProjectFile>>) {
        let noun = kind_word(path);
        let change = CountedChange::between(old.map(Arc::as_ptr), new.map(Arc::as_ptr));
        let [old_root, new_root] = [old, new].map(|file| file.and_then(|file| json_root(file)).unwrap_or(&Value::Null));
        let [old_head, new_head] = [old, new].map(|file| Some(file.filter(|_| noun == "world")?.document()?.head()));
        let count = self.total();
        match noun {
            "world" => self.add_entities(old_root, new_root),
            "sheet" => {
                let names =
                    members(old_root, "animations").chain(members(new_root, "animations")).map(|(name, _)| name);
                for name in BTreeSet::from_iter(names) {
                    let [old, new] = [old_root, new_root].map(|root| member(root, "animations", name));
                    self.add(CountedChange::between(old, new), "animation");
                }
            }
            _ => {}
        }
        // A file whose parts tell the whole change is not counted again.
        if change != Some(CountedChange::Changed) || self.total() == count || old_head != new_head {
            self.add(change, noun);
        }
    }

    fn add_entities(&mut self, old: &Value, new: &Value) {
        let sides = [old, new].map(entities_by_id);
        let all = || sides.iter().flatten();
        let parents: BTreeSet<&str> = all().filter_map(|(_, entity)| entity.get("parent")?.as_text()).collect();
        for id in BTreeSet::from_iter(all().map(|(id, _)| *id)) {
            let [old, new] = sides.each_ref().map(|side| side.get(id).copied());
            let Some(change) = CountedChange::between(old, new) else { continue };
            let [old_map, new_map] = [old, new].map(|entity| member(entity?, "components", "tilemap"));
            let count = self.total();
            self.add_tiles(old_map, new_map);
            if let Some(entity) = new.or(old).filter(|_| change != CountedChange::Changed || self.total() == count) {
                self.add(Some(change), entity_noun(id, entity, parents.contains(id)));
            }
        }
    }

    /// A tile is the same if its tileset is, wherever that stands in the layer's list.
    fn add_tiles(&mut self, old: Option<&Value>, new: Option<&Value>) {
        fn resolved(layer: Option<&Value>, tile: Option<Tile>) -> Option<(Option<&Value>, Option<Tile>)> {
            let tile = tile?;
            Some((layer?.get("tilesets").and_then(|list| list.as_list()?.get(tile.set())), tile.in_set(0)))
        }
        let [old_cells, new_cells] =
            [old, new].map(|layer| layer.and_then(|layer| Cells::from_value(layer.get("cells")?)).unwrap_or_default());
        let erased = old_cells.iter().filter(|(cell, _)| new_cells.get(*cell).is_none());
        for (cell, _) in new_cells.iter().chain(erased) {
            let [old, new] = [resolved(old, old_cells.get(cell)), resolved(new, new_cells.get(cell))];
            let tileset = new.or(old).and_then(|(tileset, _)| tileset?.as_text());
            let is_value = tileset.is_some_and(|path| self.int_grids.contains(path));
            self.add(CountedChange::between(old, new), if is_value { "IntGrid cell" } else { "tile" });
        }
    }

    fn total(&self) -> usize {
        self.counts.values().flat_map(BTreeMap::values).sum()
    }

    /// Such as `added 2 objects, 1 tile; removed 1 layer`. Empty if nothing has changed.
    pub fn words(&self) -> String {
        let words = |(change, counts): (&CountedChange, &BTreeMap<&str, usize>)| {
            let things = Vec::from_iter(counts.iter().map(|(noun, count)| counted(*count, noun)));
            format!("{} {}", ["added", "changed", "renamed", "removed"][*change as usize], things.join(", "))
        };
        Vec::from_iter(self.counts.iter().map(words)).join("; ")
    }
}

/// What an entity is in its source. Its id tells, unless the designer has changed that.
fn entity_noun(id: &str, entity: &Value, has_children: bool) -> &'static str {
    let has = |component| member(entity, "components", component).is_some();
    let has_object_id = own_id(id).is_some_and(|own| !own.starts_with("layer"));
    let is_typed = entity.get("type").is_some();
    let is_placed =
        has("transform") && (is_typed || has("collider") || !has_children && entity.get("parent").is_some());
    match id {
        _ if has("tilemap") => "layer",
        _ if has_object_id || is_placed => "object",
        "map" => "map setting",
        _ => "layer",
    }
}

/// The importer's own counts, without the files in `known`, which the import has not written.
pub(super) fn first_summary(counts: &BTreeMap<&'static str, usize>, known: &[&Name]) -> String {
    let words = |(unit, count): (&&str, &usize)| {
        let noun = unit.trim_end_matches('s');
        let new = count.saturating_sub(known.iter().filter(|path| kind_word(path) == noun).count());
        (new > 0 || *count == 0).then(|| if new == 1 { format!("1 {noun}") } else { format!("{new} {unit}") })
    };
    Vec::from_iter(counts.iter().filter_map(words)).join(", ")
}

/// How many clashes each side has won. `None` if there were none.
pub(super) fn settled_words(winners: impl Iterator<Item = ClashSide> + Clone) -> Option<String> {
    let outcomes = [
        (ClashSide::Mine, "kept your side"),
        (ClashSide::Theirs, "took the source's side"),
        (ClashSide::Both, "kept both sides"),
    ];
    let words = |(side, outcome)| match winners.clone().filter(|winner| *winner == side).count() {
        0 => None,
        1 => Some(format!("{outcome} of 1 clash")),
        count => Some(format!("{outcome} of {count} clashes")),
    };
    Some(Vec::from_iter(outcomes.into_iter().filter_map(words)).join("; ")).filter(|text| !text.is_empty())
}
