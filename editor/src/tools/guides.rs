//! What is drawn to explain a world: marks for invisible entities, links as arrows, and the selected hero's jump.

use weft_engine::prelude::*;

use super::Scene;
use crate::document::{Model, Scope, links_in};
use crate::stage::{Figure, Look, hinted};
use crate::theme::stage;
use crate::workspace::Workspace;

pub(super) fn paint(scene: &Scene<'_>, workspace: &Workspace) {
    let (canvas, model) = (scene.canvas, workspace.project.model());
    let specs = model.specs(&scene.scope);
    for figure in scene.figures.values() {
        let at = canvas.to_screen(figure.pose.position);
        if figure.look == Look::Marker {
            let diamond = [(0.0, -5.0), (5.0, 0.0), (0.0, 5.0), (-5.0, 0.0)].map(|(x, y)| at + egui::vec2(x, y));
            canvas.painter.add(egui::Shape::convex_polygon(diamond.into(), stage::SHADOW, (1.2, stage::MARKER)));
        }
        let values = specs
            .get(&figure.id)
            .filter(|_| workspace.views.shows_links)
            .into_iter()
            .flat_map(|spec| &spec.components)
            .flat_map(|(_, record)| record.iter());
        for (_, target) in values
            .flat_map(|(_, value)| links_in(value))
            .filter(|(_, target)| specs.contains_key(*target) && **target != figure.id)
        {
            let end = scene.figures.get(target).map_or_else(|| specs.global(target), |target| target.pose).position;
            canvas.arrow(figure.pose.position, end, stage::LINK);
        }
    }
    scene
        .selected(workspace)
        .flat_map(|figure| jump_arcs(model, &scene.scope, figure))
        .flatten()
        .for_each(|arc| canvas.dashed(&arc, stage::FIELD_HANDLE));
}

/// The path of the feet in a full jump at top speed, to the left and to the right, and on below the start.
fn jump_arcs(model: &Model, scope: &Scope, figure: &Figure) -> Option<[Vec<Vec2>; 2]> {
    const SEGMENTS: u8 = 40;
    /// Of the time to the peak.
    const DURATION: f32 = 2.4;
    let fields = hinted(model, &*model.spec(&scope.subject(&figure.id))?);
    let number = |hint| fields.iter().find(|field| field.hint == hint)?.number();
    let (height, speed) = (number(Hint::JumpHeight).filter(|height| *height > 0.0)?, number(Hint::RunSpeed)?);
    let settings = if let Scope::World(name) = scope { &model.worlds.get(name)?.systems } else { &model.game.systems };
    let mut systems = model.program.engine().systems().iter();
    let gravity = systems.find_map(|system| {
        settings.get(&system.name)?.get(&system.fields.iter().find(|field| field.hint == Some(Hint::Gravity))?.name)
    });
    let gravity = Some(Vec2::from_value(gravity?)?.y * number(Hint::GravityScale).unwrap_or(1.0))
        .filter(|gravity| *gravity > 0.0)?;
    let (feet, time_to_peak) =
        (Vec2::new(figure.pose.position.x, figure.area().max.y), (2.0 * height / gravity).sqrt());
    let point =
        |side: f32, part: f32| feet + Vec2::new(side * speed * time_to_peak * part, height * part * (part - 2.0));
    Some(
        [-1.0, 1.0].map(|side| {
            (0..=SEGMENTS).map(|step| point(side, DURATION * f32::from(step) / f32::from(SEGMENTS))).collect()
        }),
    )
}
