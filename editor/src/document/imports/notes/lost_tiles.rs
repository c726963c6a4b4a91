//! Finds the cells and rules that an import leaves without a picture, since their tileset has become smaller.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use crate::document::imports::clashes::{entity_words, file_words};
use crate::document::imports::summary::counted;
use crate::document::model::{Model, stem};

/// The old and the new version of each tileset that has lost tiles, by its path.
type ShrunkTilesets<'a> = BTreeMap<&'a str, [&'a Arc<weft_engine::draw::Tileset>; 2]>;

/// A note for each layer and tileset with such cells, in any world, and for each such rule set.
pub(in crate::document::imports) fn lost_tile_notes(before: &Model, after: &Model) -> Vec<String> {
    let mut shrunk = ShrunkTilesets::new();
    for path in after.files.iter().map(|file| file.path()).filter(|path| AssetKind::Tileset.accepts(path)) {
        if let (Some(old), Some(new)) = (before.tileset(path), after.tileset(path))
            && !Arc::ptr_eq(old, new)
            && (old.grid_size().cmpgt(new.grid_size()).any()
                || old.separate_tiles().any(|it| new.picture(it).is_none()))
        {
            shrunk.insert(path.as_str(), [old, new]);
        }
    }
    if shrunk.is_empty() {
        return Vec::new();
    }
    let mut notes = Vec::from_iter(after.files.iter().filter_map(|file| rules_note(after, file.path(), &shrunk)));
    for (name, world) in &after.worlds {
        for spec in world.entities.values() {
            for (tileset, cells) in lost_cells(after, spec, &shrunk) {
                let (set, layer) = (file_words(tileset), entity_words(after, name, &spec.id, None));
                let (IVec2 { x, y }, tile) = cells[0];
                let tiles = match BTreeSet::from_iter(cells.iter().map(|(_, tile)| *tile)).len() {
                    1 => format!("the tile {tile}"),
                    count => format!("{count} tiles, such as {tile}"),
                };
                let place = match cells.len() {
                    1 => format!("the cell ({x}, {y}) of {layer} is"),
                    count => format!("{count} cells of {layer}, the first at ({x}, {y}), are"),
                };
                notes.push(format!("{set} has lost {tiles}, so {place} drawn in magenta"));
            }
        }
    }
    notes
}

/// `None` unless the file at `path` has rules that place tiles which are gone.
fn rules_note(model: &Model, path: &str, shrunk: &ShrunkTilesets<'_>) -> Option<String> {
    let set = model.tile_rules(path)?;
    let (tileset, [old, new]) = shrunk.get_key_value(set.tileset().0.as_ref()?.as_str())?;
    let mut lost = set.rules().filter_map(|rule| {
        let mut tiles = rule.choices.iter().flat_map(|choice| &choice.tiles).map(|(_, tile)| tile.plain());
        tiles.find(|tile| old.picture(*tile).is_some() && new.picture(*tile).is_none())
    });
    let (tile, rules) = (lost.next()?, counted(lost.count() + 1, "rule"));
    Some(format!("{} has {rules} with tiles that {} has lost, such as {tile}", file_words(path), stem(tileset)))
}

/// The cells of an entity whose tiles are gone, by tileset.
fn lost_cells<'a>(
    model: &Model,
    spec: &EntitySpec,
    shrunk: &ShrunkTilesets<'a>,
) -> BTreeMap<&'a str, Vec<(IVec2, Tile)>> {
    let mut lost = BTreeMap::<_, Vec<_>>::new();
    let Some(layer) = spec.component_as(Tilemap::NAME, &model.schemas) else { return lost };
    let paths = layer.get("tilesets").and_then(Value::as_list).unwrap_or_default();
    let sets = Vec::from_iter(paths.iter().map(|path| shrunk.get_key_value(path.as_text()?)));
    let Some(Value::Cells(cells)) = layer.get("cells").filter(|_| sets.iter().any(Option::is_some)) else {
        return lost;
    };
    for (cell, tile) in cells.iter() {
        if let Some(Some((path, [old, new]))) = sets.get(tile.set())
            && old.picture(tile).is_some()
            && new.picture(tile).is_none()
        {
            lost.entry(**path).or_default().push((cell, tile.plain()));
        }
    }
    lost
}
