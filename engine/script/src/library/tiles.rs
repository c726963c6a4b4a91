//! What scripts can do with a tile layer.

use glam::{IVec2, Vec2};
use rhai::{Array, Dynamic, Map, Module};
use weft_data::ecs::World;
use weft_data::schema::{Cells, Entity, Tile};
use weft_features::Tilemap;

use crate::call::{Call, function, with};
use crate::convert::{finite_number, finite_point};

pub(crate) fn register(module: &mut Module) {
    function(module, "tile", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with(|call| {
            Ok(call.layer(*layer)?.cells.get(cell(&x, &y)?).map_or(Dynamic::UNIT, |tile| tile.to_string().into()))
        })
    });
    function(module, "set_tile", |layer: &mut Entity, x: Dynamic, y: Dynamic, tile: &str| {
        with(|call| call.set_tile(*layer, cell(&x, &y)?, (tile != ".").then(|| tile.parse()).transpose()?))
    });
    function(module, "set_tile", |layer: &mut Entity, x: Dynamic, y: Dynamic, (): ()| {
        with(|call| call.set_tile(*layer, cell(&x, &y)?, None))
    });
    function(module, "tile_tags", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with(|call| {
            let details = call.layer(*layer)?.details(&call.program, cell(&x, &y)?);
            Ok(details.iter().flat_map(|tile| &tile.tags).map(|tag| tag.as_str().into()).collect::<Array>())
        })
    });
    function(module, "tile_extent", |layer: &mut Entity| with(|call| call.tile_extent(*layer)));
    function(module, "cell_at", |layer: &mut Entity, point: Vec2| {
        with(|call| {
            Ok(call.layer(*layer)?.cell_at(call.world.global_transform(*layer).unapply(finite_point(point)?)).as_vec2())
        })
    });
    function(module, "cell_center", |layer: &mut Entity, x: Dynamic, y: Dynamic| {
        with(|call| Ok(call.world.global_transform(*layer).apply(call.layer(*layer)?.cell_box(cell(&x, &y)?).center())))
    });
}

fn cell(x: &Dynamic, y: &Dynamic) -> Result<IVec2, String> {
    Ok(Vec2::new(finite_number(x)?, finite_number(y)?).floor().as_ivec2())
}

impl Call {
    fn layer(&self, entity: Entity) -> Result<&Tilemap, String> {
        self.world.get(entity).ok_or_else(|| "the entity has no `tilemap`".into())
    }

    /// Columns and rows are ints, since only those make a range to loop over.
    fn tile_extent(&self, entity: Entity) -> Result<Dynamic, String> {
        let layer = self.layer(entity)?;
        let Some((first, last)) = layer.cells.bounds() else { return Ok(Dynamic::UNIT) };
        let area = layer.block_box(first, last).placed(self.world.global_transform(entity).affine());
        let whole = |number: i32| Dynamic::from_int(number.into());
        let members = [
            ("left", whole(first.x)),
            ("top", whole(first.y)),
            ("right", whole(last.x)),
            ("bottom", whole(last.y)),
            ("columns", whole(last.x - first.x + 1)),
            ("rows", whole(last.y - first.y + 1)),
            ("min", Dynamic::from(area.min)),
            ("max", Dynamic::from(area.max)),
        ];
        Ok(members.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>().into())
    }

    fn set_tile(&mut self, entity: Entity, cell: IVec2, tile: Option<Tile>) -> Result<(), String> {
        self.may_write(entity)?;
        let before = self.layer(entity)?.cells.get(cell);
        if !Cells::reaches(cell) {
            return Err(format!("a layer has no cell more than {} from its origin", Cells::REACH));
        }
        let write =
            move |world: &mut World, tile| world.get_mut::<Tilemap>(entity).map(|layer| layer.cells.set(cell, tile));
        write(&mut self.world, tile);
        self.on_failure(move |world| _ = write(world, before));
        Ok(())
    }
}
