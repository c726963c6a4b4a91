//! Makes the `auto_tiles` component of an auto layer.

use glam::{IVec2, Vec2};
use serde_json::{Value as Json, json};
use weft_data::schema::{Cells, Field, Name, Tile};
use weft_data::tiling::{KeptCell, KeptTile, RuledLayer};

use super::instance::LayerInstance;
use crate::common::json::JsonExt;
use crate::error::ImportResult;
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::int_grid::IntGridValues;
use crate::ldtk::overrides::changed_members;
use crate::ldtk::rules::{StoredTile, kept_cells, seed};
use crate::ldtk::tileset::LdtkTileset;

/// What the rules of a layer look at. Each other layer is given as its id and its instance.
pub(super) struct RuleInputs<'a> {
    pub level: &'a Json,
    pub source: (&'a str, &'a Json),
    pub values: &'a IntGridValues,
    pub cells: &'a Cells,
    pub mask: Option<(&'a str, &'a Json)>,
}

/// The component with which a layer shows its `stored` tiles. `None`, with a note, if rules cannot do that.
pub(super) fn auto_tiles(
    layer: &LayerInstance<'_>,
    inputs: &RuleInputs<'_>,
    tileset: &LdtkTileset<'_>,
    stored: &[StoredTile<'_>],
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<Option<Json>> {
    let name = layer.name();
    let leave_out = |importer: &mut LdtkImporter<'_>, reason: &str| {
        importer.import.note(format!("layer `{name}`: its tiles are plain tiles, since {reason}"));
        Ok(None)
    };
    let size = size_in_cells(inputs.source.1);
    if size.max_element() > RuledLayer::MAX_SIDE {
        return leave_out(importer, &format!("it has more than {} columns or rows", RuledLayer::MAX_SIDE));
    }
    let Some(file) = importer.rule_file(layer.definition, inputs.values, tileset)? else {
        return leave_out(importer, "it has more rules, or they name more values, than a file of rules can hold");
    };
    let ruled = RuledLayer {
        rules: file.set.clone(),
        source: inputs.cells.clone(),
        source_sets: vec![Some(inputs.values.tagged.clone())],
        mask: inputs.mask.map(|(_, mask)| filled_cells(mask)).unwrap_or_default(),
        area: Some((IVec2::ZERO, size - 1)),
        cell_size: Vec2::splat(layer.cell_size() as f32),
        seed: seed(&layer.json["seed"]),
        options: file.rules.options(layer.definition, layer.json, inputs.level),
        ..RuledLayer::default()
    };
    // A layer with no stored tiles has not been drawn yet, as when a program has written the level.
    let Some(kept) = (if stored.is_empty() { Some(Vec::new()) } else { kept_cells(&ruled, stored) }) else {
        return leave_out(importer, "its rules give other tiles than LDtk stored in too many cells");
    };
    if !kept.is_empty() {
        importer.import.note(format!(
            "layer `{name}`: LDtk stored other tiles than the rules give in some cells, which keep them until they are painted"
        ));
    }
    let options: Vec<_> = ruled.options.iter().map(Name::as_str).collect();
    let component = json!({
        "rules": file.path, "source": inputs.source.0, "options": options, "seed": ruled.seed, "size": size.to_array(),
        "mask": inputs.mask.map(|(id, _)| id), "tileset": tileset.path, "kept": Json::from_iter(kept.iter().map(kept_json)),
    });
    let own_tileset = file.set.tileset().0.as_deref();
    let defaults = json!({ "options": [], "seed": 0, "mask": null, "tileset": own_tileset, "kept": [] });
    Ok(Some(changed_members(&component, &defaults).into()))
}

/// An IntGrid has no more rows than its values fill.
fn size_in_cells(int_grid: &Json) -> IVec2 {
    let [columns, rows] = int_grid.numbers(["__cWid", "__cHei"]).map(|count| count.max(1.0) as usize);
    let rows = rows.min(int_grid.list("intGridCsv").len().div_ceil(columns)).max(1);
    IVec2::new(columns as i32, rows as i32)
}

/// The cells in which a Tiles layer has any tile.
fn filled_cells(layer: &Json) -> Cells {
    let side = layer.number_or("__gridSize", 16.0).max(1.0);
    let cell_of = |tile: &Json| IVec2::from(tile.array("px").map(|pixel| (pixel / side).floor() as i32));
    layer.list("gridTiles").iter().map(|tile| (cell_of(tile), Tile::from_bits(0))).collect()
}

fn kept_json(kept: &KeptCell) -> Json {
    let plain = |tile: &KeptTile| tile.to_value().to_plain().to_json();
    let tiles = kept.tiles.iter().map(|tile| changed_members(&plain(tile), &plain(&KeptTile::default())));
    json!({ "cell": kept.cell.as_ivec2().to_array(), "checksum": kept.checksum, "tiles": Json::from_iter(tiles) })
}
