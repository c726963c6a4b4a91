//! Overlays that explain a world: markers for invisible entities, links as arrows, and the selected hero's jump.

use weft_engine::prelude::*;

use super::ToolContext;
use crate::document::{EditScope, Model, links_in};
use crate::stage::{Pickable, PickableKind, spatial_fields};
use crate::theme::stage;
use crate::workspace::Workspace;

pub(super) fn paint(viewport: &ToolContext<'_>, workspace: &Workspace) {
    let canvas = viewport.canvas;
    let model = workspace.project().model();
    let specs = model.specs(&viewport.scope);
    for pickable in viewport.pickables.values() {
        let at = canvas.to_screen(pickable.pose.position);
        if pickable.kind == PickableKind::Marker {
            let diamond = [(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)].map(|(x, y)| at + egui::vec2(x, y));
            canvas.painter.add(egui::Shape::convex_polygon(diamond.into(), stage::SHADOW, (1.2, stage::MARKER)));
        }
        if !pickable.has_guides || !workspace.views().shows_links {
            continue;
        }
        let Some(spec) = specs.get(&pickable.id) else { continue };
        let values = spec.components.iter().flat_map(|(_, record)| record.iter());
        for (_, target) in values
            .flat_map(|(_, value)| links_in(value))
            .filter(|(_, target)| specs.contains_key(target) && **target != pickable.id)
        {
            let end = viewport
                .pickables
                .get(target)
                .map_or_else(|| specs.global_transform(target), |target| target.pose)
                .position;
            canvas.arrow(pickable.pose.position, end, stage::LINK);
        }
    }
    for arc in viewport.selected(workspace).flat_map(|pickable| jump_arcs(model, &viewport.scope, pickable)).flatten() {
        canvas.dashed(&arc, stage::FIELD_HANDLE);
    }
}

/// The path of the feet in a full jump at top speed, to the left and to the right, and on below the start.
fn jump_arcs(model: &Model, scope: &EditScope, pickable: &Pickable) -> Option<[Vec<Vec2>; 2]> {
    const SEGMENTS: u8 = 40;
    /// The length of the arc, as a multiple of the time to the peak.
    const DURATION: f32 = 2.4;
    let fields = spatial_fields(model, &*model.spec(&scope.subject(&pickable.id))?);
    let number = |hint| fields.iter().find(|field| field.hint == hint)?.number();
    let height = number(Hint::JumpHeight).filter(|height| *height > 0.0)?;
    let speed = number(Hint::RunSpeed)?;
    let settings =
        if let EditScope::World(name) = scope { &model.worlds.get(name)?.systems } else { &model.game.systems };
    let mut systems = model.program.engine().systems().iter();
    let gravity = systems.find_map(|system| {
        settings.get(&system.name)?.get(&system.fields.iter().find(|field| field.hint == Some(Hint::Gravity))?.name)
    });
    let gravity = Some(Vec2::from_value(gravity?)?.y * number(Hint::GravityScale).unwrap_or(1.0))
        .filter(|gravity| *gravity > 0.0)?;
    let feet = Vec2::new(pickable.pose.position.x, pickable.area().max.y);
    let time_to_peak = (2.0 * height / gravity).sqrt();
    let point =
        |side: f32, time: f32| feet + Vec2::new(side * speed * time_to_peak * time, height * time * (time - 2.0));
    Some(
        [-1.0, 1.0].map(|side| {
            (0..=SEGMENTS).map(|step| point(side, DURATION * f32::from(step) / f32::from(SEGMENTS))).collect()
        }),
    )
}
