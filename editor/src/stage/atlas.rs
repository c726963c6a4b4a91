//! Worlds drawn beside each other, each in its place on a map.

use std::collections::BTreeMap;
use std::sync::Arc;

use egui::Align2;
use weft_engine::prelude::*;
use weft_engine::tooling::paint_frame;

use super::{Canvas, Stage};
use crate::document::{Model, Scope};
use crate::theme::{self, stage};

/// The stages of the worlds that were drawn last.
#[derive(Default)]
pub struct Atlas(BTreeMap<Name, Stage>);

/// A world on a canvas.
pub struct Placed {
    pub name: Name,
    /// Where its origin lies.
    pub origin: Vec2,
    pub area: Rect,
}

/// The worlds of one map, measured from `origin`.
pub fn worlds_on(model: &Model, map: &str, origin: Vec2) -> Vec<Placed> {
    let places = model
        .worlds
        .iter()
        .filter_map(|(name, world)| Some((name, world.map.as_ref().filter(|place| place.name == map)?)));
    let placed =
        |name: &Name, min: Vec2, size| Placed { name: name.clone(), origin: min, area: Rect { min, max: min + size } };
    places.map(|(name, place)| placed(name, place.position - origin, place.size)).collect()
}

impl Atlas {
    pub fn paint(&mut self, canvas: &Canvas, model: &Arc<Model>, worlds: &[Placed], opacity: f32) {
        self.0.retain(|name, _| worlds.iter().any(|world| world.name == *name));
        for world in worlds {
            let whole = egui::Rect::from_min_max(canvas.to_screen(world.area.min), canvas.to_screen(world.area.max));
            let seen = whole.intersect(canvas.rect);
            if seen.width() < 1.0 || seen.height() < 1.0 {
                continue;
            }
            let stage = self
                .0
                .entry(world.name.clone())
                .or_insert_with(|| Stage::new(model, &Scope::World(world.name.clone())));
            stage.follow(model);
            let eye = Viewpoint { center: canvas.to_world(seen.center()) - world.origin, ..canvas.eye };
            let mut frame = stage.picture(eye, Vec2::new(seen.width(), seen.height()), &[]);
            frame.passes.truncate(1);
            paint_frame(&canvas.painter, seen, frame);
            canvas.painter.rect_filled(seen, 0.0, stage::BACKDROP.gamma_multiply(1.0 - opacity));
            canvas.outline(world.area.corners(), 1.0, stage::MARKER);
            let label = canvas.painter.layout_no_wrap(
                world.name.rsplit('/').next().unwrap_or_default().into(),
                theme::small(),
                stage::HANDLE,
            );
            let (rect, painter) = (
                Align2::LEFT_TOP.anchor_size(seen.min + egui::vec2(4.0, 3.0), label.size()),
                canvas.painter.with_clip_rect(seen),
            );
            painter.rect_filled(rect.expand(2.0), 2.0, stage::SHADOW);
            painter.galley(rect.min, label, stage::HANDLE);
        }
    }
}
