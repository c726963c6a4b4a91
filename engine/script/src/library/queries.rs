//! Script functions for spatial queries: rays, boxes, circles and the nearest entity.

use glam::Vec2;
use rhai::{Array, Dynamic, Module};
use weft_data::draw::Rect;
use weft_data::schema::Entity;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{entities_to_script, finite_number, finite_point, script_map};
use crate::runtime::error::ScriptError;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "raycast", |from: Vec2, to: Vec2| with_call(|call| call.raycast(from, to, None)));
    register_fn(module, "raycast", |from: Vec2, to: Vec2, tag: &str| {
        with_call(|call| call.raycast(from, to, Some(tag)))
    });
    register_fn(module, "nearest", |tag: &str| {
        with_call(|call| {
            let position = |entity| call.world.global_transform(entity).position;
            let distance = |entity: &Entity| position(*entity).distance_squared(position(call.this));
            let others = call.world.tagged(tag).filter(|entity| *entity != call.this);
            Ok(others
                .min_by(|one, other| distance(one).total_cmp(&distance(other)))
                .map_or(Dynamic::UNIT, Dynamic::from))
        })
    });
    register_fn(module, "in_box", |center: Vec2, size: Vec2| {
        with_call(|call| {
            let area = Rect::centered(finite_point(center)?, finite_point(size)?);
            let Some(index) = call.program.spatial_index(&call.resources) else { return Ok(Array::new()) };
            Ok(entities_to_script(index.in_box(&call.world, area)))
        })
    });
    register_fn(module, "in_circle", |center: Vec2, radius: Dynamic| {
        with_call(|call| {
            let (center, radius) = (finite_point(center)?, finite_number(&radius)?);
            let Some(index) = call.program.spatial_index(&call.resources) else { return Ok(Array::new()) };
            Ok(entities_to_script(index.in_circle(&call.world, center, radius)))
        })
    });
}

impl HandlerCall {
    fn raycast(&self, from: Vec2, to: Vec2, tag: Option<&str>) -> Result<Dynamic, ScriptError> {
        let (from, to) = (finite_point(from)?, finite_point(to)?);
        let hit =
            self.program.spatial_index(&self.resources).and_then(|index| index.raycast(&self.world, from, to, tag));
        let Some(hit) = hit else { return Ok(Dynamic::UNIT) };
        Ok(script_map([
            ("entity", Dynamic::from(hit.entity)),
            ("point", Dynamic::from(hit.point)),
            ("normal", Dynamic::from(hit.normal)),
            ("distance", hit.distance.into()),
        ]))
    }
}
