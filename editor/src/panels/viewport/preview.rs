//! What a viewport shows of the sequence that it previews: the paths of positions, and a banner that says so.

use std::collections::BTreeMap;

use egui::{Align, Button, Rect, RichText, Shape, StrokeKind, Ui, WidgetInfo, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{Component, Field, Name, Transform, Value, Vec2};

use crate::actions::sequence;
use crate::document::{EditScope, ListedTrack, rounded_number};
use crate::flows::assets::short_name;
use crate::stage::{Canvas, Pickables};
use crate::theme::{self, ROW_HEIGHT, stage};
use crate::widgets::{diamond, elided, labelled};
use crate::workspace::Workspace;

/// Draws the way that each moved entity takes, with a diamond at each key. Those in hand stand out.
pub(super) fn paint_paths(canvas: &Canvas, workspace: &Workspace, scope: &EditScope, pickables: &Pickables) {
    const SAMPLES: usize = 240;
    let session = workspace.sequence();
    let Some((pose, sequence)) = session.pose().filter(|pose| pose.scope == *scope).zip(session.listed()) else {
        return;
    };
    let mut moved = BTreeMap::<&Name, Vec<(usize, &ListedTrack)>>::new();
    for (index, track) in sequence.tracks.iter().enumerate() {
        let is_position = track.heading.path.split('.').take(2).eq([Transform::NAME, "position"]);
        if let Some(id) = track.entity.as_ref().filter(|_| is_position && track.is_enabled && track.rest.is_some()) {
            moved.entry(id).or_default().push((index, track));
        }
    }
    let specs = pose.model.specs(scope);
    for (id, tracks) in moved {
        let frame = pickables.get(id).map_or_else(|| specs.parent_transform(id), |pickable| pickable.parent_pose);
        let shown = specs.local_transform(id).position;
        let point_at = |time: f32| {
            let mut position = Value::Vec2(shown);
            for (_, track) in &tracks {
                position.set_part(&track.parts(), track.value_at(time).unwrap_or_default());
            }
            canvas.to_screen(frame.apply(Vec2::from_value(&position).unwrap_or(shown)))
        };
        let key_times: Vec<_> = tracks.iter().flat_map(|(_, track)| &track.keys).map(|key| key.time).collect();
        let samples = (0..=SAMPLES).map(|sample| sequence.length() * sample as f32 / SAMPLES as f32);
        let mut times: Vec<_> = samples.chain(key_times.iter().copied()).collect();
        times.sort_by(f32::total_cmp);
        let mut points: Vec<_> = times.into_iter().map(point_at).collect();
        points.dedup_by(|one, other| one.distance(*other) < 1.0);

        let is_in_hand = workspace.selection().contains(&scope.subject(id))
            || tracks.iter().any(|(index, _)| {
                session.tracks.contains(index) || session.keys.range((*index, 0)..(index + 1, 0)).next().is_some()
            });
        let color = stage::PREVIEW.gamma_multiply(if is_in_hand { 1.0 } else { 0.5 });
        // One line that doubled back on itself would get a spike at each turn.
        let mut start = 0;
        for end in 1..points.len() {
            let goes_on = |next: &egui::Pos2| (points[end] - points[end - 1]).dot(*next - points[end]) > 0.0;
            if !points.get(end + 1).is_some_and(goes_on) {
                canvas.painter.add(Shape::line(points[start..=end].to_vec(), (1.5, color)));
                start = end;
            }
        }
        let radius = if is_in_hand { 4.5 } else { 3.0 };
        canvas
            .painter
            .extend(key_times.into_iter().map(|time| diamond(point_at(time), radius, color, (1.0, stage::SHADOW))));
    }
}

/// Frames the viewport, and says which sequence it shows at which time, with a button that ends the preview.
pub(super) fn banner(ui: &mut Ui, canvas: &Canvas, workspace: &mut Workspace, scope: &EditScope) {
    const BUTTON_WIDTH: f32 = 96.0;
    let session = workspace.sequence();
    let Some(listed) = session.listed().filter(|_| session.pose().is_some_and(|pose| pose.scope == *scope)) else {
        return;
    };
    let (icon, verb, fill, ink) = match session.is_recording() {
        true => (Icon::CircleDot, "Recording into", stage::RECORDING, stage::HANDLE),
        false => (Icon::Clapperboard, "Previewing", stage::PREVIEW, stage::BACKDROP),
    };
    let text = format!("{verb} the sequence {} at {} s", short_name(&listed.path), rounded_number(session.time()));
    let strip = canvas.rect.with_max_y(canvas.rect.top() + ROW_HEIGHT);
    canvas.painter.rect_stroke(canvas.rect, 0.0, (2.0, fill), StrokeKind::Inside);
    canvas.painter.rect_filled(strip, 0.0, fill);
    let response = ui.interact(strip, ui.make_persistent_id("preview"), egui::Sense::CLICK | egui::Sense::DRAG);
    response.widget_info(|| WidgetInfo::labeled(egui::Role::Label, true, &text));
    let room = strip.shrink2(vec2(8.0, 0.0));
    elided(ui, room.with_max_x(room.right() - BUTTON_WIDTH), Align::Min, &labelled(icon, &text), theme::body(), ink);

    let button = Button::new(RichText::new(labelled(Icon::X, "End preview")).color(ink)).frame(false);
    let place = Rect::from_min_max(room.right_top() - vec2(BUTTON_WIDTH, 0.0), room.right_bottom());
    let tip = format!("Show the entities as they rest   {}", sequence::PREVIEW.shortcut_text(ui.ctx()));
    if ui.place(place, button).accessible_name("End preview").on_hover_text(tip).clicked() {
        workspace.send(sequence::PREVIEW.command(workspace));
    }
}
