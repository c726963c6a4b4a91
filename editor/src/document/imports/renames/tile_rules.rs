//! A renamed IntGrid value may share a name with something else, such as a value of another layer. Then its tag changes
//! only in the tile rules that read its layer.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::prelude::{Name, Value};

use super::finding::RenameFinder;
use crate::document::edits::Draft;
use crate::document::imports::classes::{member, members};
use crate::document::imports::matching::entities_by_id;
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;

pub(super) fn follow_tags(draft: &mut Draft, finder: &RenameFinder<'_>) {
    if finder.split_tags.is_empty() {
        return;
    }
    let model = draft.model.clone();
    let in_project = |tag: &Name| finder.old.names.of(&SymbolKind::Tag.named(tag));
    let mut changes = BTreeMap::<Name, BTreeMap<Name, Name>>::new();
    for (new_key, old_key) in &finder.pairs {
        let Some((old, new)) = finder.old.json(old_key).zip(finder.new.json(new_key)) else { continue };
        for (place, tile) in members(old, "tiles") {
            let pairs = tags_of(Some(tile)).zip(tags_of(member(new, "tiles", place)));
            for (from, to) in pairs.filter(|pair| finder.split_tags.contains(pair)) {
                changes.entry(finder.old.path_of(old_key)).or_default().insert(in_project(&from), in_project(&to));
            }
        }
    }
    for (rules, tilesets) in tilesets_read(&model) {
        let Some(file) = model.files.get(&rules) else { continue };
        let mut found = Vec::new();
        model.mentions(file, &mut |mention| {
            let names = BTreeSet::from_iter(tilesets.iter().map(|path| changes.get(path)?.get(&mention.symbol.name)));
            if let (SymbolKind::Tag, [Some(name)]) = (&mention.symbol.kind, &Vec::from_iter(names)[..]) {
                found.push((mention.location, mention.range, Name::as_str(name)));
            }
        });
        // A file that cannot be read is the merge's to report.
        _ = draft.replace_names(file, found);
    }
    draft.refresh();
}

fn tags_of(tile: Option<&Value>) -> impl Iterator<Item = Name> {
    texts(tile.and_then(|tile| tile.get("tags")))
}

fn texts(list: Option<&Value>) -> impl Iterator<Item = Name> {
    list.and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_text).map(Name::from)
}

/// For each file of rules, the tilesets of the layers that it looks at.
fn tilesets_read(model: &Model) -> BTreeMap<Name, BTreeSet<Name>> {
    let mut read = BTreeMap::<_, BTreeSet<_>>::new();
    for world in model.files.iter().filter(|file| file.path().starts_with("worlds/")).filter_map(|file| file.root()) {
        let entities = entities_by_id(world);
        for layer in entities.values().filter_map(|entity| member(entity, "components", "auto_tiles")) {
            let [Some(rules), Some(source)] = ["rules", "source"].map(|key| layer.get(key)?.as_text()) else {
                continue;
            };
            let tilesets = entities.get(source).and_then(|it| member(it, "components", "tilemap")?.get("tilesets"));
            read.entry(rules.into()).or_default().extend(texts(tilesets));
        }
    }
    read
}
