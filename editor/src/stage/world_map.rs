//! Draws the worlds of a map beside each other.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::Align2;
use weft_engine::content::WorldSpec;
use weft_engine::features::room_area;
use weft_engine::prelude::*;
use weft_engine::view::paint_frame;

use super::{Canvas, EditStage};
use crate::document::{EditScope, Model};
use crate::theme::{self, stage};

/// Draws worlds, and keeps the stage of each that it drew last.
#[derive(Default)]
pub struct WorldMap(BTreeMap<Name, EditStage>);

/// A world of a map, as it lies on a canvas.
pub struct MapWorld {
    pub name: Name,
    /// Where the world's origin lies.
    pub origin: Vec2,
    pub area: Rect,
}

/// The worlds of one map, measured from `origin`.
pub fn worlds_on(model: &Model, map: &str, origin: Vec2) -> Vec<MapWorld> {
    let map_world = |(name, world): (&Name, &Arc<WorldSpec>)| {
        let origin = world.map.as_ref().filter(|location| location.name == map)?.position - origin;
        Some(MapWorld { name: name.clone(), origin, area: room_area(world, model.game.view).shifted(origin) })
    };
    model.worlds.iter().filter_map(map_world).collect()
}

impl WorldMap {
    /// Draws each of `worlds` that is in sight, with its outline and name.
    pub fn paint(&mut self, canvas: &Canvas, model: &Arc<Model>, worlds: &[MapWorld], opacity: f32) {
        self.0.retain(|name, _| worlds.iter().any(|world| world.name == *name));
        for world in worlds {
            let on_screen =
                egui::Rect::from_min_max(canvas.to_screen(world.area.min), canvas.to_screen(world.area.max));
            let visible = on_screen.intersect(canvas.rect);
            if visible.width() < 1.0 || visible.height() < 1.0 {
                continue;
            }
            let stage = self
                .0
                .entry(world.name.clone())
                .or_insert_with(|| EditStage::new(model, &EditScope::World(world.name.clone())));
            stage.sync(model);
            let eye = ViewPose { center: canvas.to_world(visible.center()) - world.origin, ..canvas.eye };
            let mut frame = stage.render_frame(eye, Vec2::new(visible.width(), visible.height()), &[], "");
            frame.passes.truncate(1);
            frame.remove_lighting_and_effects();
            paint_frame(&canvas.painter, visible, frame);
            canvas.painter.rect_filled(visible, 0.0, stage::BACKDROP.gamma_multiply(1.0 - opacity));
            canvas.outline(world.area.corners(), 1.0, stage::MARKER);
            let label = canvas.painter.layout_no_wrap(
                world.name.rsplit('/').next().unwrap_or_default().into(),
                theme::small(),
                stage::HANDLE,
            );
            let rect = Align2::LEFT_TOP.anchor_size(visible.min + egui::vec2(4.0, 3.0), label.size());
            let painter = canvas.painter.with_clip_rect(visible);
            painter.rect_filled(rect.expand(2.0), 2.0, stage::SHADOW);
            painter.galley(rect.min, label, stage::HANDLE);
        }
    }
}
