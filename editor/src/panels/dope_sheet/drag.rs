//! What the lanes and the curves share: how a click and a box select keys, and the state of a drag.

use std::sync::Arc;

use egui::{PointerButton, Pos2, Rect, Response, Sense, StrokeKind, Ui, WidgetInfo};

use super::time_axis::TimeAxis;
use crate::actions::{self, edit, sequence};
use crate::document::{KeySet, ListedSequence};
use crate::theme::palette;
use crate::workspace::Workspace;

/// How near, in points, the pointer must be to a key or a handle.
pub(super) const PICK_RADIUS: f32 = 7.0;

/// A drag, from the press to the release.
pub(super) struct SheetDrag {
    pub from: Pos2,
    /// The sequence and its selected keys at the press.
    pub sequence: Arc<ListedSequence>,
    pub keys: KeySet,
    pub kind: SheetDragKind,
}

#[derive(Clone, Copy)]
pub(super) enum SheetDragKind {
    Box,
    /// The selected keys, by the one at this time. In the curves, also their value on one channel.
    Keys {
        time: f32,
        channel: Option<usize>,
    },
    /// The end of a span of held input.
    SpanEnd((usize, usize)),
    /// The first or the second Bézier handle of the way from a key to the next.
    Handle {
        key: (usize, usize),
        channel: usize,
        end: usize,
    },
}

/// The part of the panel that shows keys.
pub(super) struct KeyArea<'a> {
    pub ui: &'a Ui,
    pub sequence: &'a Arc<ListedSequence>,
    pub axis: &'a mut TimeAxis,
    pub rect: Rect,
    pub drag: &'a mut Option<SheetDrag>,
}

impl KeyArea<'_> {
    /// Takes the pointer, and zooms and pans by it.
    pub fn interact(&mut self, name: &str, wheel_zooms: bool) -> Response {
        let response = self.ui.interact(self.rect, self.ui.make_persistent_id(name), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| WidgetInfo::labeled(egui::Role::Canvas, true, name));
        self.axis.navigate(self.ui, &response, wheel_zooms);
        response
    }

    /// Gives something that is drawn at `at` an accessible name.
    pub fn name_point(&self, id: [usize; 4], at: Pos2, is_selected: bool, name: impl Fn() -> String) {
        let id = self.ui.make_persistent_id(id);
        if self.rect.contains(at) {
            let rect = Rect::from_center_size(at, egui::Vec2::splat(PICK_RADIUS));
            let response = self.ui.interact(rect, id, Sense::hover());
            response.widget_info(|| WidgetInfo::selected(egui::Role::ListItem, true, is_selected, name()));
        }
    }

    /// Where the primary button went down, in the frame in which it starts a drag.
    pub fn drag_start(&self, response: &Response) -> Option<Pos2> {
        self.ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(PointerButton::Primary))
    }

    fn extends(&self) -> bool {
        self.ui.input(|input| input.modifiers.shift)
    }

    /// Selects what a click has hit, or with Shift adds or removes it.
    pub fn click(&self, workspace: &mut Workspace, response: &Response, hit: KeySet) {
        let old = workspace.sequence().keys.clone();
        let is_selected = !hit.is_empty() && hit.is_subset(&old);
        let keys = match (self.extends(), is_selected) {
            (_, true) if response.secondary_clicked() => old,
            (true, true) => &old - &hit,
            (true, false) => &old | &hit,
            (false, _) => hit,
        };
        workspace.change_sequence(|session| session.select_keys(keys));
    }

    /// Starts a drag on the keys `hit`, which get selected if they are not.
    pub fn begin(&mut self, workspace: &mut Workspace, from: Pos2, hit: KeySet, kind: SheetDragKind) {
        let old = workspace.sequence().keys.clone();
        let keys = match kind {
            SheetDragKind::Box if !self.extends() => KeySet::new(),
            _ if hit.is_subset(&old) => old,
            _ if self.extends() => &old | &hit,
            _ => hit,
        };
        workspace.change_sequence(|session| session.select_keys(keys.clone()));
        *self.drag = Some(SheetDrag { from, sequence: self.sequence.clone(), keys, kind });
    }

    /// Draws the box of a drag, and selects what `boxed` finds in it.
    pub fn update_box(&self, workspace: &mut Workspace, to: Pos2, boxed: impl FnOnce(Rect) -> KeySet) {
        let Some(drag) = self.drag.as_ref() else { return };
        let (rect, accent) = (Rect::from_two_pos(drag.from, to), palette(self.ui).accent);
        self.ui.painter_at(self.rect).rect(rect, 0.0, accent.gamma_multiply(0.12), (1.0, accent), StrokeKind::Inside);
        let keys = &drag.keys | &boxed(rect);
        if keys != workspace.sequence().keys {
            workspace.change_sequence(|session| session.select_keys(keys));
        }
    }

    /// How far something at `time` moves for a drag from `from` to `to`, so that it lands on a step.
    pub fn time_offset(&self, workspace: &Workspace, time: f32, from: Pos2, to: Pos2) -> f32 {
        /// A drag that is meant for the value leaves the time alone.
        const SLACK: f32 = 3.0;
        if (to.x - from.x).abs() < SLACK {
            return 0.0;
        }
        let moved = time + self.axis.time_at(to.x) - self.axis.time_at(from.x);
        workspace.views().snapped_time(moved, self.ui.input(|input| input.modifiers.command)) - time
    }

    /// Ends a drag that is over, and shows the context menu.
    pub fn finish(&mut self, workspace: &mut Workspace, response: &Response) {
        if !response.dragged() && self.drag.take().is_some() {
            workspace.project_mut().cancel_gesture_without_effect();
        }
        response
            .context_menu(|ui| actions::menu(ui, workspace, &[&[sequence::ADD_KEY], edit::CLIPBOARD, &[edit::DELETE]]));
    }
}
