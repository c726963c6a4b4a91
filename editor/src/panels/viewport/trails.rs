//! The trails of the last run, over a world or the running game.

use egui::Shape;

use crate::document::EditScope;
use crate::stage::Canvas;
use crate::theme::stage;
use crate::workspace::Workspace;

/// Draws the paths of the run as it was played, and in another colour those of its replay on the present content.
pub(super) fn paint(canvas: &Canvas, workspace: &Workspace, scope: &EditScope) {
    let is_here = |world| *scope == EditScope::Live || *scope == EditScope::World(Clone::clone(world));
    let Some(trails) = workspace.play().tracer().trails() else { return };
    if !workspace.views().shows_trails || !is_here(trails.world()) {
        return;
    }
    let replayed = trails.replayed().into_iter().flatten().map(|line| (line, stage::NEW_TRAIL));
    for (line, color) in trails.played().iter().map(|line| (line, stage::OLD_TRAIL)).chain(replayed) {
        let points: Vec<_> = line.iter().map(|point| canvas.to_screen(*point)).collect();
        for part in points
            .chunk_by(|one, other| canvas.rect.intersects(egui::Rect::from_two_pos(*one, *other)))
            .filter(|part| part.len() > 1)
        {
            canvas.painter.add(Shape::line(part.to_vec(), (3.5, stage::SHADOW)));
            canvas.painter.add(Shape::line(part.to_vec(), (1.5, color)));
        }
        if let Some(end) = points.last() {
            canvas.dot(*end, 3.5, color);
        }
    }
}
