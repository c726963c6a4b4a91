//! What a viewport shows of layers by rule besides their tiles: the hidden values, and the edge of the painted layer.

use std::collections::BTreeSet;

use egui::Align2;
use weft_engine::draw::Frame;
use weft_engine::prelude::*;
use weft_engine::tiling::TilePattern;
use weft_engine::view::paint_frame;

use crate::document::{EditSubject, Model, RuleSource};
use crate::painting::CellRect;
use crate::stage::{Canvas, Pickable, Pickables};
use crate::theme::stage;
use crate::workspace::Workspace;

const OPACITY: f32 = 0.65;
/// With more cells in sight than this, none can be told from the next, and the search for bare ones is left out.
const MAX_SEARCHED_CELLS: usize = 40_000;

/// Draws over the active scope.
pub(super) fn paint(canvas: &Canvas, workspace: &Workspace, pickables: &Pickables) {
    let model = workspace.project().model();
    let pose_of = |layer: &EditSubject| {
        pickables
            .get(&layer.id)
            .map_or_else(|| model.specs(&layer.scope).global_transform(&layer.id), Pickable::shown_pose)
    };
    let painted = workspace.brush_layer().map(|(subject, _)| subject).filter(|_| workspace.tools().is_painting());
    if workspace.views().shows_values {
        for source in model.source_layers(&workspace.scope()).iter().filter(|source| !source.tilemap.visible) {
            paint_cells(canvas, model, &source.tilemap, &pose_of(&source.main_reader));
        }
    } else if let Some((layer, source)) = painted.as_ref().zip(workspace.brush_source())
        && workspace.tools().brush().paints_values()
        && !source.tilemap.visible
    {
        let pose = pose_of(layer);
        paint_cells(canvas, model, &bare_values(model, &source, pickables, in_sight(canvas, &pose)), &pose);
    }
    if let Some(layer) = painted
        && let Some((min, max)) = model.edge_of(&layer)
        && let Some(tilemap) = model.tile_layer(&layer)
    {
        let pose = pose_of(&layer);
        let corners = CellRect { min, max }.outline(&tilemap).map(|corner| pose.apply(corner));
        canvas.dashed(&[&corners[..], &corners[..1]].concat(), stage::REACH);
        canvas.label(canvas.to_screen(corners[1]), Align2::RIGHT_BOTTOM, "edge of the rules".into(), stage::REACH);
    }
}

fn in_sight(canvas: &Canvas, pose: &Transform) -> Rect {
    canvas.visible().placed(pose.affine().inverse())
}

fn paint_cells(canvas: &Canvas, model: &Model, layer: &Tilemap, pose: &Transform) {
    let batch = layer.tile_batch(model, in_sight(canvas, pose), 0.0);
    let item = Item::new(pose.affine(), Color::WHITE.faded(OPACITY), Primitive::TileBatch(batch.into()));
    paint_frame(&canvas.painter, canvas.rect, Frame::from_items([item], canvas.eye, canvas.size()));
}

/// The source with only the cells in `area` that nothing shows: no rule is for their value, or no tile lies on them.
fn bare_values(model: &Model, source: &RuleSource, pickables: &Pickables, area: Rect) -> Tilemap {
    let mut bare = source.tilemap.clone();
    let (min, max) = bare.cells_around(area);
    bare.cells = Cells::default();
    if source.tilemap.cells.max_tiles_within(min, max) > MAX_SEARCHED_CELLS {
        return bare;
    }
    let mut covered = BTreeSet::new();
    let mut drawn_tags = BTreeSet::new();
    for reader in &source.readers {
        let batches = pickables.get(&reader.subject.id).into_iter().flat_map(|pickable| &pickable.ruled_tiles);
        let middles = batches.flat_map(|batch| &batch.quads).map(|quad| quad.corners[0].midpoint(quad.corners[2]));
        covered.extend(middles.map(|middle| bare.cell_at(middle).to_array()));
        let Some(rules) = reader.rules.as_ref().and_then(|path| model.tile_rules(path)) else { continue };
        let options = model.auto_tiles(&reader.subject).map(|auto| auto.options).unwrap_or_default();
        let active = rules.groups().iter().filter(|group| group.applies(&options)).flat_map(|group| &group.rules);
        let active = active.filter(|rule| rule.settings.enabled);
        drawn_tags.extend(active.filter_map(|rule| rule.pattern.must.get(&[0, 0])).map(Name::as_str));
    }
    let has_rule = |cell| {
        let mut tags = source.tilemap.details(model, cell).into_iter().flat_map(|details| &details.tags);
        drawn_tags.contains(TilePattern::ANY_TILE) || tags.any(|tag| drawn_tags.contains(tag.as_str()))
    };
    let cells = source.tilemap.cells.within(min, max, 1);
    bare.cells = cells.filter(|(cell, _)| !covered.contains(&cell.to_array()) || !has_rule(*cell)).collect();
    bare
}
