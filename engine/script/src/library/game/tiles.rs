//! Reads and writes the cells of a tile layer.

use glam::IVec2;
use weft_data::ecs::World;
use weft_data::schema::{Cells, Tile};
use weft_features::{AutoTiles, BoundRules, Tilemap};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const LAYER: (&str, ValueKind) = ("layer", Entity);
const CELL: &[(&str, ValueKind)] = &[LAYER, ("x", Number), ("y", Number)];

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Tile layers");
    table.method(
        "tile",
        CELL,
        Any,
        "The cell as it is written in a run, such as `\"3,1x\"`, or `()`.",
        |call, args| {
            call.spend(12)?;
            Ok(layer(call, &args)?.cells.get(cell(&args)?).map(|tile| tile.to_string()))
        },
    );
    table.method(
        "set_tile",
        &[LAYER, ("x", Number), ("y", Number), ("tile", Any)],
        Unit,
        "Sets the cell. `()` or `\".\"` empties it.",
        set_tile,
    );
    table.method(
        "auto_tiles_at",
        CELL,
        Any,
        "An array of the tiles that the layer's rules have placed on the cell, from the bottom up.",
        |call, args| Ok(placed_tiles(call, &args)?.iter().map(ToString::to_string).collect::<ScriptValue>()),
    );
    table.method(
        "tile_tags",
        CELL,
        Names(NamedKind::Tag),
        "An array of the tags of the cell's tile, and of those that rules have placed on it.",
        tile_tags,
    );
    table.method(
        "tile_extent",
        &[LAYER],
        Any,
        "The bounds of the layer's tiles as `#{ left, top, right, bottom, columns, rows, min, max }`, or `()` if the layer is empty.",
        tile_extent,
    );
    table.method("cell_at", &[LAYER, ("point", Vec2)], Vec2, "The cell at a point in the world.", |call, args| {
        call.spend(12)?;
        let point = call.world().global_transform(args.entity(0)?).unapply(args.point(1)?);
        Ok(layer(call, &args)?.cell_at(point).as_vec2())
    });
    table.method("cell_center", CELL, Vec2, "The centre of a cell in the world.", |call, args| {
        call.spend(12)?;
        let center = layer(call, &args)?.cell_box(cell(&args)?).center();
        Ok(call.world().global_transform(args.entity(0)?).apply(center))
    });
}

fn layer<'a>(call: &'a ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<&'a Tilemap> {
    call.world().get(args.entity(0)?).ok_or_else(|| Failure::MissingComponent("tilemap".into()).into())
}

fn cell(args: &ScriptArgs<'_>) -> ScriptResult<IVec2> {
    Ok(glam::Vec2::new(args.finite(1)?, args.finite(2)?).floor().as_ivec2())
}

/// The tiles that the rules of a layer have placed on a cell, from the bottom up.
fn placed_tiles(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<Vec<Tile>> {
    let (entity, cell) = (args.entity(0)?, cell(args)?);
    layer(call, args)?;
    let rules = BoundRules::of(call.world(), call.content()?, entity).filter(|_| Cells::reaches(cell));
    let Some(rules) = rules else { return Ok(Vec::new()) };
    let cells = (2 * rules.covering_reach() as usize + 1).pow(2);
    let work = 100 + rules.inputs.kept.len() + cells * rules.inputs.rules.rules().count();
    let tiles = rules.tiles_on(cell).iter().map(|placed| placed.tile).collect();
    call.spend(work)?;
    Ok(tiles)
}

fn tile_tags(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    call.spend(30)?;
    let placed = placed_tiles(call, &args)?;
    let content = call.content()?;
    let mut tags =
        Vec::from_iter(layer(call, &args)?.details(content, cell(&args)?).iter().flat_map(|tile| &tile.tags));
    let set =
        call.world().get::<AutoTiles>(args.entity(0)?).and_then(|auto| content.tileset(auto.tileset_path(content)?));
    for tag in placed.iter().rev().filter_map(|tile| set?.details.get(&tile.plain())).flat_map(|tile| &tile.tags) {
        if !tags.contains(&tag) {
            tags.push(tag);
        }
    }
    Ok(tags.into_iter().collect::<ScriptValue>())
}

/// Columns and rows are ints, since only those make a range to loop over.
fn tile_extent(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    let layer = layer(call, &args)?;
    let Some((first, last)) = layer.cells.bounds() else { return Ok(ScriptValue::Unit) };
    let area = layer.block_box(first, last).placed(call.world().global_transform(args.entity(0)?).affine());
    let int = |number: i32| ScriptValue::Int(number.into());
    Ok(ScriptValue::map([
        ("left", int(first.x)),
        ("top", int(first.y)),
        ("right", int(last.x)),
        ("bottom", int(last.y)),
        ("columns", int(last.x - first.x + 1)),
        ("rows", int(last.y - first.y + 1)),
        ("min", area.min.into()),
        ("max", area.max.into()),
    ]))
}

fn set_tile(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<()> {
    let (entity, cell) = (args.entity(0)?, cell(&args)?);
    let text = if args.value(3).is_unit() { "." } else { args.text(3)? };
    let tile = if text == "." { None } else { Some(text.parse::<Tile>().map_err(ScriptError::new)?) };
    call.check_writable(entity)?;
    let layer = layer(call, &args)?;
    if !Cells::reaches(cell) {
        return Err(Failure::CellOutOfRange.into());
    }
    // The first tileset may be given later; a number beyond the list would draw nothing.
    let set_count = layer.tilesets.len().max(1);
    if let Some(tile) = tile.filter(|tile| tile.set() >= set_count) {
        return Err(ScriptError::new(format!(
            "`{tile}` is of tileset {}, but the layer's go from 0 to {}",
            tile.set(),
            set_count - 1
        )));
    }
    let before = layer.cells.get(cell);
    // A tile with no others near it may take a chunk of its own.
    let is_alone = tile.is_some() && layer.cells.max_tiles_within(cell, cell) == 0;
    call.spend(if is_alone { 600 } else { 10 })?;
    let write = move |world: &mut World, tile| {
        if let Some(layer) = world.get_mut::<Tilemap>(entity) {
            layer.cells.set(cell, tile);
        }
    };
    write(call.context_mut()?.world, tile);
    call.on_rollback(move |world| write(world, before))
}
