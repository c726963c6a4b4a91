//! The ruler, which moves the playhead.

use egui::{CursorIcon, PointerButton, Rect, Sense, Shape, Stroke, Ui, WidgetInfo, pos2};

use super::time_axis::TimeAxis;
use crate::document::ListedSequence;
use crate::theme::{palette, stage};
use crate::workspace::Workspace;

/// Draws the ruler, and the background of the keys under it.
pub(super) fn show(
    ui: &Ui,
    workspace: &mut Workspace,
    sequence: &ListedSequence,
    axis: &mut TimeAxis,
    (ruler, body): (Rect, Rect),
) {
    let response = ui.interact(ruler, ui.make_persistent_id("ruler"), Sense::CLICK | Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Slider, true, "Ruler"));
    axis.navigate(ui, &response, true);
    let is_pressed = ui.input(|input| input.pointer.button_down(PointerButton::Primary)) || response.clicked();
    if let Some(pointer) = response.interact_pointer_pos().filter(|_| is_pressed) {
        let time = workspace.views().snapped_time(axis.time_at(pointer.x), ui.input(|input| input.modifiers.command));
        let session = workspace.sequence();
        if time != session.time() || session.is_playing() || response.clicked() || response.drag_started() {
            workspace.change_sequence(|session| session.seek(time));
        }
    }
    response.on_hover_cursor(CursorIcon::ResizeHorizontal);

    let whole = ruler.union(body);
    let beyond = [whole.with_max_x(axis.x_of(0.0)), whole.with_min_x(axis.x_of(sequence.length()))];
    for rect in beyond.into_iter().filter(Rect::is_positive) {
        ui.painter().rect_filled(rect, 0.0, palette(ui).shell.gamma_multiply(0.7));
    }
    axis.paint_marks(ui, ruler, body);
}

/// Draws the playhead over `rect`, with its tip in the ruler.
pub(super) fn paint_playhead(ui: &Ui, workspace: &Workspace, axis: &TimeAxis, rect: Rect) {
    let session = workspace.sequence();
    let color = if session.is_recording() { stage::RECORDING } else { palette(ui).accent };
    let (x, tip) = (axis.x_of(session.time()).round(), rect.top() + super::RULER_HEIGHT);
    ui.painter().vline(x, tip - 2.0..=rect.bottom(), (1.5, color));
    let head = [(-5.0, -11.0), (5.0, -11.0), (5.0, -5.0), (0.0, 0.0), (-5.0, -5.0)];
    ui.painter().add(Shape::convex_polygon(head.map(|(dx, dy)| pos2(x + dx, tip + dy)).into(), color, Stroke::NONE));
}
