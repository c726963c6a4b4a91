//! Script functions that read and write the cells of a tile layer.

use glam::{IVec2, Vec2};
use rhai::{Array, Dynamic, Module};
use weft_data::ecs::World;
use weft_data::schema::{Cells, Entity, Tile};
use weft_features::Tilemap;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{finite_number, finite_point, script_map};
use crate::runtime::error::ScriptError;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "tile", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with_call(|call| {
            Ok(call.layer(*layer)?.cells.get(cell(&x, &y)?).map_or(Dynamic::UNIT, |tile| tile.to_string().into()))
        })
    });
    register_fn(module, "set_tile", |layer: &mut Entity, x: Dynamic, y: Dynamic, tile: &str| {
        with_call(|call| {
            let cell = cell(&x, &y)?;
            let tile = if tile == "." { None } else { Some(tile.parse::<Tile>().map_err(ScriptError::engine)?) };
            call.set_tile(*layer, cell, tile)
        })
    });
    register_fn(module, "set_tile", |layer: &mut Entity, x: Dynamic, y: Dynamic, (): ()| {
        with_call(|call| call.set_tile(*layer, cell(&x, &y)?, None))
    });
    register_fn(module, "tile_tags", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with_call(|call| {
            let details = call.layer(*layer)?.details(&call.program, cell(&x, &y)?);
            Ok(details.iter().flat_map(|tile| &tile.tags).map(|tag| tag.as_str().into()).collect::<Array>())
        })
    });
    register_fn(module, "tile_extent", |layer: &mut Entity| with_call(|call| call.tile_extent(*layer)));
    register_fn(module, "cell_at", |layer: &mut Entity, point: Vec2| {
        with_call(|call| {
            Ok(call.layer(*layer)?.cell_at(call.world.global_transform(*layer).unapply(finite_point(point)?)).as_vec2())
        })
    });
    register_fn(module, "cell_center", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with_call(|call| {
            Ok(call.world.global_transform(*layer).apply(call.layer(*layer)?.cell_box(cell(&x, &y)?).center()))
        })
    });
}

fn cell(x: &Dynamic, y: &Dynamic) -> Result<IVec2, ScriptError> {
    Ok(Vec2::new(finite_number(x)?, finite_number(y)?).floor().as_ivec2())
}

impl HandlerCall {
    fn layer(&self, entity: Entity) -> Result<&Tilemap, ScriptError> {
        self.world.get(entity).ok_or_else(|| ScriptError::MissingComponent("tilemap".into()))
    }

    /// Columns and rows are ints, since only those make a range to loop over.
    fn tile_extent(&self, entity: Entity) -> Result<Dynamic, ScriptError> {
        let layer = self.layer(entity)?;
        let Some((first, last)) = layer.cells.bounds() else { return Ok(Dynamic::UNIT) };
        let area = layer.block_box(first, last).placed(self.world.global_transform(entity).affine());
        let int = |number: i32| Dynamic::from_int(number.into());
        let members = [
            ("left", int(first.x)),
            ("top", int(first.y)),
            ("right", int(last.x)),
            ("bottom", int(last.y)),
            ("columns", int(last.x - first.x + 1)),
            ("rows", int(last.y - first.y + 1)),
            ("min", Dynamic::from(area.min)),
            ("max", Dynamic::from(area.max)),
        ];
        Ok(script_map(members))
    }

    fn set_tile(&mut self, entity: Entity, cell: IVec2, tile: Option<Tile>) -> Result<(), ScriptError> {
        self.check_writable(entity)?;
        let before = self.layer(entity)?.cells.get(cell);
        if !Cells::reaches(cell) {
            return Err(ScriptError::CellOutOfRange);
        }
        let write = move |world: &mut World, tile| {
            if let Some(layer) = world.get_mut::<Tilemap>(entity) {
                layer.cells.set(cell, tile);
            }
        };
        write(&mut self.world, tile);
        self.on_rollback(move |world| write(world, before));
        Ok(())
    }
}
