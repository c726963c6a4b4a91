//! The keys of each row, as diamonds in time.

use egui::{Align, Align2, CursorIcon, Pos2, Rect, Response, pos2};
use weft_engine::motion::{Easing, KeyCurve, TrackKind};
use weft_engine::prelude::Value;

use super::drag::{KeyArea, PICK_RADIUS, SheetDragKind};
use super::rows::SheetRow;
use crate::document::{KeySet, ListedKey, is_same_time, rounded_number, rounded_time, set_key_member, value_words};
use crate::flows::sequences::keys;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{diamond, elided};
use crate::workspace::Workspace;

/// The rows at their heights.
struct Lanes<'a> {
    rows: &'a [SheetRow],
    top: f32,
}

impl Lanes<'_> {
    fn y_of(&self, row: usize) -> f32 {
        self.top + (row as f32 + 0.5) * ROW_HEIGHT
    }

    fn row_at(&self, y: f32) -> Option<&SheetRow> {
        self.rows.get(((y - self.top) / ROW_HEIGHT) as usize)
    }

    /// The key under the pointer. In a heading, the keys of all its tracks at that time.
    fn keys_at(&self, area: &KeyArea<'_>, at: Pos2) -> KeySet {
        let Some(row) = self.row_at(at.y) else { return KeySet::new() };
        let all = area.sequence.keys_of(row.tracks.iter().copied());
        let time_of = |key: &(usize, usize)| area.sequence.key(*key).map_or(0.0, |(_, key)| key.time);
        let distance = |key: &(usize, usize)| (area.axis.x_of(time_of(key)) - at.x).abs();
        let nearest = all.iter().rev().min_by(|one, other| distance(one).total_cmp(&distance(other)));
        match nearest.filter(|key| distance(key) <= PICK_RADIUS) {
            Some(key) if row.is_heading => {
                all.iter().filter(|other| is_same_time(time_of(other), time_of(key))).copied().collect()
            }
            Some(key) => KeySet::from([*key]),
            None => self.span_at(area, at).map(|(key, _)| key).into_iter().collect(),
        }
    }

    /// The span of held input under the pointer, and whether the pointer is at its end.
    fn span_at(&self, area: &KeyArea<'_>, at: Pos2) -> Option<((usize, usize), bool)> {
        let index = self.row_at(at.y).filter(|row| !row.is_heading)?.tracks[0];
        let track = Some(&area.sequence.tracks[index]).filter(|track| track.heading.kind == TrackKind::HoldInput)?;
        track.keys.iter().enumerate().rev().find_map(|(position, key)| {
            let (start, end) = (area.axis.x_of(key.time), area.axis.x_of(key.time + key.seconds()));
            (start + PICK_RADIUS..end + PICK_RADIUS)
                .contains(&at.x)
                .then_some(((index, position), at.x > end - PICK_RADIUS))
        })
    }

    fn keys_in(&self, area: &KeyArea<'_>, rect: Rect) -> KeySet {
        let rect = rect.expand(3.0);
        let rows = self.rows.iter().enumerate().filter(|(index, _)| rect.y_range().contains(self.y_of(*index)));
        let mut keys = area.sequence.keys_of(rows.flat_map(|(_, row)| row.tracks.iter().copied()));
        keys.retain(|key| {
            area.sequence.key(*key).is_some_and(|(_, key)| rect.x_range().contains(area.axis.x_of(key.time)))
        });
        keys
    }
}

/// `scroll` is that of the rows' names.
pub(super) fn show(area: &mut KeyArea<'_>, workspace: &mut Workspace, rows: &[SheetRow], scroll: &mut f32) {
    let lanes = Lanes { rows, top: area.rect.top() - *scroll };
    if rows.is_empty() {
        let advice = "Press Record and change something,\nor add a track.";
        area.ui.painter().text(area.rect.center(), Align2::CENTER_CENTER, advice, theme::body(), palette(area.ui).weak);
    }
    for (index, row) in rows.iter().enumerate() {
        if area.rect.y_range().expand(ROW_HEIGHT).contains(lanes.y_of(index)) {
            paint_row(area, workspace, (index, row), lanes.y_of(index));
        }
    }
    let response = area.interact("Keys", false);
    if response.hovered() {
        let room = (rows.len() as f32 * ROW_HEIGHT - area.rect.height()).max(0.0);
        *scroll = (*scroll - area.ui.input(|input| input.smooth_scroll_delta.y)).clamp(0.0, room);
    }
    take_pointer(area, workspace, &lanes, &response);
    area.finish(workspace, &response);
}

fn take_pointer(area: &mut KeyArea<'_>, workspace: &mut Workspace, lanes: &Lanes<'_>, response: &Response) {
    let Some(pointer) = response.interact_pointer_pos().or(response.hover_pos()) else { return };
    if lanes.span_at(area, pointer).is_some_and(|(_, is_end)| is_end) {
        area.ui.ctx().set_cursor_icon(CursorIcon::ResizeHorizontal);
    }
    if let Some(from) = area.drag_start(response) {
        let hit = lanes.keys_at(area, from);
        let kind = match (lanes.span_at(area, from), area.sequence.span_of(&hit)) {
            (Some((key, true)), _) => SheetDragKind::SpanEnd(key),
            (_, Some((time, _))) => SheetDragKind::Keys { time, channel: None },
            _ => SheetDragKind::Box,
        };
        area.begin(workspace, from, hit, kind);
    } else if response.double_clicked() {
        match (area.sequence.span_of(&lanes.keys_at(area, pointer)), lanes.row_at(pointer.y)) {
            (Some((time, _)), _) => workspace.change_sequence(|session| session.seek(time)),
            (None, Some(row)) => {
                let is_inverted = area.ui.input(|input| input.modifiers.command);
                let time = workspace.views().snapped_time(area.axis.time_at(pointer.x), is_inverted);
                keys::add(workspace, &row.tracks.iter().copied().collect(), time);
            }
            (None, None) => {}
        }
    } else if response.clicked() || response.secondary_clicked() {
        area.click(workspace, response, lanes.keys_at(area, pointer));
    }

    let Some(drag) = area.drag.as_ref() else { return };
    match drag.kind {
        SheetDragKind::Keys { time, .. } => {
            let offset = area.time_offset(workspace, time, drag.from, pointer);
            let label = format!("Move {}", keys::counted(&drag.keys));
            workspace.edit_keys(&label, |draft, _| draft.move_keys(&drag.sequence, &drag.keys, offset));
        }
        SheetDragKind::SpanEnd(address) => {
            let Some((_, key)) = drag.sequence.key(address) else { return };
            let seconds = key.seconds() + area.time_offset(workspace, key.time + key.seconds(), drag.from, pointer);
            workspace.edit_keys("Change how long the input is held", |draft, _| {
                draft.change_keys(&drag.sequence, &KeySet::from([address]), |_, _, written| {
                    // 0 would hold to the end.
                    set_key_member(written, "seconds", Some(Value::Float(rounded_time(seconds.max(0.001)))));
                })
            });
        }
        _ => area.update_box(workspace, pointer, |rect| lanes.keys_in(area, rect)),
    }
}

fn paint_row(area: &KeyArea<'_>, workspace: &Workspace, (number, row): (usize, &SheetRow), y: f32) {
    let (colors, painter) = (palette(area.ui), area.ui.painter_at(area.rect));
    let session = workspace.sequence();
    let lane = Rect::from_x_y_ranges(area.rect.x_range(), y - ROW_HEIGHT / 2.0..=y + ROW_HEIGHT / 2.0);
    if row.tracks.iter().all(|track| session.tracks.contains(track)) {
        painter.rect_filled(lane, 0.0, colors.selection.gamma_multiply(0.4));
    } else if row.is_heading {
        painter.rect_filled(lane, 0.0, colors.band.gamma_multiply(0.7));
    }
    for &index in &row.tracks {
        let track = &area.sequence.tracks[index];
        let is_idle = !track.is_enabled || track.heading.kind == TrackKind::Field && track.problem.is_some();
        let ink = if row.is_heading || is_idle { colors.weak } else { colors.text };
        let mut last_x = f32::MIN;
        for (position, key) in track.keys.iter().enumerate() {
            let (x, next) = (area.axis.x_of(key.time), track.keys.get(position + 1));
            let is_selected = session.keys.contains(&(index, position));
            let color = if is_selected { colors.warning } else { ink };
            if !row.is_heading {
                let end = next.map_or(lane.right(), |next| area.axis.x_of(next.time));
                paint_way(area, track.heading.kind, (key, next), lane.with_min_x(x).with_max_x(end), is_selected);
            }
            // Of keys that lie on one another, one is enough.
            if !area.axis.shows(key.time) || x - last_x < 2.0 && !is_selected {
                continue;
            }
            last_x = x;
            painter.add(diamond(pos2(x, y), if row.is_heading { 3.5 } else { 6.0 }, color, (1.0, colors.panel)));
            if !row.is_heading {
                let name = || format!("Key {} {} at {} s", row.group, track.heading.title(), rounded_number(key.time));
                area.name_point([number, index, position, 0], pos2(x, y), is_selected, name);
            }
        }
    }
}

/// Draws what follows a key in `room`: a bar while a value changes or the input is held, or what the key says.
fn paint_way(
    area: &KeyArea<'_>,
    kind: TrackKind,
    (key, next): (&ListedKey, Option<&ListedKey>),
    room: Rect,
    is_selected: bool,
) {
    const MIN_TEXT_WIDTH: f32 = 34.0;
    let (colors, painter) = (palette(area.ui), area.ui.painter_at(area.rect));
    if kind == TrackKind::HoldInput {
        let span = room.with_max_x(area.axis.x_of(key.time + key.seconds())).shrink2(egui::vec2(0.0, 6.0));
        let color = if is_selected { colors.warning } else { colors.weak };
        painter.rect_filled(span, 2.0, color.gamma_multiply(0.35));
        painter.vline(span.right(), span.y_range(), (2.0, color));
        return;
    }
    if room.width() < 4.0 || !room.intersects(area.rect) {
        return;
    }
    let said = key.written.get(match kind {
        TrackKind::Message => "message",
        TrackKind::Sound => "sound",
        _ => "value",
    });
    let is_word =
        |value: &&Value| matches!(value, Value::Bool(_)) || value.as_text().is_some_and(|it| !it.starts_with('#'));
    match said.filter(is_word) {
        Some(word) if room.width() > MIN_TEXT_WIDTH && area.rect.contains(room.center()) => {
            let words = if word.as_text() == Some("") { String::new() } else { value_words(word) };
            elided(area.ui, room.shrink2(egui::vec2(9.0, 0.0)), Align::Min, &words, theme::small(), colors.weak);
        }
        None if kind == TrackKind::Field && next.is_some_and(|next| next.written.get("value") != said) => {
            let width = if key.ease == KeyCurve::Named(Easing::Step) { 1.0 } else { 3.0 };
            painter.hline(room.x_range(), room.center().y, (width, colors.accent.gamma_multiply(0.55)));
        }
        _ => {}
    }
}
