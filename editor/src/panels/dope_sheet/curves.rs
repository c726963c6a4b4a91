//! The values of tracks over time, with keys and Bézier handles to drag.

use std::collections::BTreeSet;

use egui::{Align2, Color32, Pos2, Rangef, Response, Shape, pos2, remap};
use weft_engine::motion::{Easing, KeyCurve};
use weft_engine::prelude::{Color, Value};

use super::drag::{KeyArea, PICK_RADIUS, SheetDragKind};
use super::easings::handles_of;
use super::time_axis::round_step;
use crate::document::{KeySet, ListedSequence, ListedTrack, rounded_number, set_key_member};
use crate::flows::sequences::keys;
use crate::theme::{self, SERIES, palette};
use crate::widgets::diamond;
use crate::workspace::Workspace;

/// The room above and below the curves, in points.
const MARGIN: f32 = 14.0;
/// The distance between a curve's samples, in points.
const SAMPLE_GAP: f32 = 2.0;

/// The values that are in sight. They fit the curves, except during a drag.
#[derive(Default)]
pub(super) struct CurveView {
    values: Option<Rangef>,
}

/// One number of a track's value over time.
struct ChannelCurve<'a> {
    index: usize,
    track: &'a ListedTrack,
    channel: usize,
    name: String,
    color: Color32,
    /// The time and the value of each key.
    keys: Vec<(f32, f32)>,
}

/// Between times and values, and points of the window.
struct CurvePlot {
    axis: super::time_axis::TimeAxis,
    values: Rangef,
    heights: Rangef,
}

/// The numbers of a value, each with its name.
fn channels(value: &Value) -> Vec<(&'static str, f32)> {
    match value {
        Value::Int(number) => vec![("", *number as f32)],
        Value::Float(number) => vec![("", *number)],
        Value::Vec2(vector) => vec![(".x", vector.x), (".y", vector.y)],
        Value::Color(color) => {
            [" red", " green", " blue", " opacity"].into_iter().zip(color.0.map(f32::from)).collect()
        }
        _ => Vec::new(),
    }
}

fn channel_of(value: Option<Value>, channel: usize) -> Option<f32> {
    channels(&value?).get(channel).map(|(_, number)| *number)
}

fn with_channel(mut value: Value, channel: usize, number: f32) -> Value {
    match &mut value {
        Value::Int(whole) => *whole = number.round() as i64,
        Value::Float(float) => *float = number,
        Value::Vec2(vector) => vector[channel] = number,
        Value::Color(Color(bytes)) => bytes[channel] = number.round() as u8,
        _ => {}
    }
    value
}

fn curves_of<'a>(sequence: &'a ListedSequence, shown: &BTreeSet<usize>) -> Vec<ChannelCurve<'a>> {
    /// Of [`SERIES`]: red, green, blue and yellow.
    const OF_COLORS: [usize; 4] = [5, 2, 0, 4];
    let mut curves = Vec::new();
    let tracks = sequence.tracks.iter().enumerate().filter(|(index, _)| shown.is_empty() || shown.contains(index));
    for (index, track) in tracks.filter(|(_, track)| !track.keys.is_empty()) {
        let all = track.value_at(0.0).map(|value| channels(&value)).unwrap_or_default();
        for (channel, (suffix, _)) in all.iter().enumerate() {
            let point = |key: &crate::document::ListedKey| {
                let value =
                    channel_of(track.value_of(key), channel).or_else(|| channel_of(track.value_at(key.time), channel));
                (key.time, value.unwrap_or_default())
            };
            let color =
                SERIES[if all.len() == OF_COLORS.len() { OF_COLORS[channel] } else { curves.len() % SERIES.len() }];
            let name = format!("{}{suffix}", track.heading.title());
            curves.push(ChannelCurve {
                index,
                track,
                channel,
                name,
                color,
                keys: track.keys.iter().map(point).collect(),
            });
        }
    }
    curves
}

impl ChannelCurve<'_> {
    /// The times and values of the two handles on the way from a key to the next, if that way has a shape to change.
    fn handles(&self, key: usize) -> Option<[(f32, f32); 2]> {
        let (&(start, from), &(end, to)) = (self.keys.get(key)?, self.keys.get(key + 1)?);
        let ease = self.track.keys[key].ease;
        let [x1, y1, x2, y2] = handles_of(ease);
        let has_shape = start < end && from != to && ease != KeyCurve::Named(Easing::Step);
        has_shape.then(|| [(x1, y1), (x2, y2)].map(|(x, y)| (start + (end - start) * x, from + (to - from) * y)))
    }

    /// The handles of the ways beside the selected keys: each with the key that its way starts at, and its end.
    fn shown_handles(&self, selected: &KeySet) -> Vec<(usize, usize, (f32, f32))> {
        let own = selected.range((self.index, 0)..(self.index + 1, 0)).map(|(_, key)| *key);
        let ways: BTreeSet<_> = own.flat_map(|key| [key.saturating_sub(1), key]).collect();
        let both =
            |way: usize| self.handles(way).into_iter().flatten().enumerate().map(move |(end, at)| (way, end, at));
        ways.into_iter().flat_map(both).collect()
    }

    /// Times and values along the part of the curve that is in sight.
    fn samples(&self, area: &KeyArea<'_>) -> Vec<(f32, f32)> {
        let count = (area.rect.width() / SAMPLE_GAP) as usize + 1;
        let times = (0..=count).map(|step| area.axis.time_at(area.rect.left() + step as f32 * SAMPLE_GAP).max(0.0));
        let mut times: Vec<_> =
            times.chain(self.keys.iter().map(|(time, _)| *time).filter(|time| area.axis.shows(*time))).collect();
        times.sort_by(f32::total_cmp);
        times
            .into_iter()
            .filter_map(|time| Some((time, channel_of(self.track.value_at(time), self.channel)?)))
            .collect()
    }
}

impl CurvePlot {
    fn point(&self, (time, value): (f32, f32)) -> Pos2 {
        pos2(self.axis.x_of(time), remap(value, self.values, self.heights.max..=self.heights.min).clamp(-1e5, 1e5))
    }

    fn value_at(&self, y: f32) -> f32 {
        remap(y, self.heights.max..=self.heights.min, self.values)
    }

    fn values_per_point(&self) -> f32 {
        self.values.span() / self.heights.span()
    }
}

/// A range that holds all of `values`, and is never empty.
fn fitted(values: impl Iterator<Item = f32>) -> Rangef {
    const LIMIT: f32 = 1e30;
    let bounded = values.map(|value| value.clamp(-LIMIT, LIMIT));
    let (min, max) = bounded.fold((LIMIT, -LIMIT), |(min, max), value| (min.min(value), max.max(value)));
    let least_span = min.abs().max(max.abs()).max(1.0) * 1e-3;
    if max - min >= least_span { Rangef::new(min, max) } else { Rangef::point(min).expand(least_span * 1e3) }
}

impl CurveView {
    pub fn show(&mut self, area: &mut KeyArea<'_>, workspace: &mut Workspace) {
        let sequence = area.sequence.clone();
        let curves = curves_of(&sequence, &workspace.sequence().tracks);
        if curves.is_empty() || area.rect.height() < 3.0 * MARGIN {
            let (advice, color) =
                ("Select tracks of numbers, vectors or colours\nto see their curves.", palette(area.ui).weak);
            area.ui.painter().text(area.rect.center(), Align2::CENTER_CENTER, advice, theme::body(), color);
            *area.drag = None;
            return;
        }
        let selected = workspace.sequence().keys.clone();
        let samples: Vec<_> = curves.iter().map(|curve| curve.samples(area)).collect();
        let values =
            self.values.filter(|_| area.ui.input(|input| input.pointer.any_down() || input.pointer.any_released()));
        let values = *self.values.insert(values.unwrap_or_else(|| {
            let handles = curves.iter().flat_map(|curve| curve.shown_handles(&selected)).map(|(.., at)| at);
            fitted(samples.iter().flatten().copied().chain(handles).map(|(_, value)| value))
        }));
        let plot = CurvePlot { axis: *area.axis, values, heights: area.rect.y_range().shrink(MARGIN) };
        paint_scale(area, &plot);
        for (curve, samples) in curves.iter().zip(samples) {
            paint_curve(area, &plot, curve, samples, &selected);
        }
        paint_legend(area, &curves);
        let response = area.interact("Curves", true);
        take_pointer(area, workspace, (&plot, &curves[..]), &response);
        area.finish(workspace, &response);
    }
}

fn paint_scale(area: &KeyArea<'_>, plot: &CurvePlot) {
    const MIN_LINE_GAP: f32 = 26.0;
    let (colors, painter) = (palette(area.ui), area.ui.painter_at(area.rect));
    let step = round_step(MIN_LINE_GAP * plot.values_per_point());
    let first = (plot.value_at(area.rect.bottom()) / step).ceil();
    for line in 0..=(area.rect.height() / MIN_LINE_GAP) as usize {
        let value = (first + line as f32) * step;
        let y = plot.point((0.0, value)).y.round() + 0.5;
        painter.hline(area.rect.x_range(), y, (1.0, colors.line));
        painter.text(
            pos2(area.rect.right() - 3.0, y),
            Align2::RIGHT_BOTTOM,
            rounded_number(value),
            theme::small(),
            colors.weak,
        );
    }
}

fn paint_legend(area: &KeyArea<'_>, curves: &[ChannelCurve<'_>]) {
    const MAX_NAMES: usize = 4;
    let painter = area.ui.painter_at(area.rect);
    let mut at = area.rect.left_top() + egui::vec2(MARGIN + 6.0, 1.0);
    for curve in curves.iter().filter(|_| curves.len() <= MAX_NAMES) {
        let name = curve.name.split_once('.').map_or(curve.name.as_str(), |(_, field)| field);
        at.x = painter.text(at, Align2::LEFT_TOP, name, theme::small(), curve.color).right() + 10.0;
    }
}

fn paint_curve(
    area: &KeyArea<'_>,
    plot: &CurvePlot,
    curve: &ChannelCurve<'_>,
    samples: Vec<(f32, f32)>,
    selected: &KeySet,
) {
    let (colors, painter) = (palette(area.ui), area.ui.painter_at(area.rect));
    let mut points: Vec<_> = samples.into_iter().map(|sample| plot.point(sample)).collect();
    points.dedup_by(|one, other| one.distance(*other) < 0.25);
    painter.add(Shape::line(points, (1.5, curve.color)));
    for (way, end, at) in curve.shown_handles(selected) {
        painter.line_segment([plot.point(curve.keys[way + end]), plot.point(at)], (1.0, colors.weak));
        painter.circle(plot.point(at), 3.5, colors.panel, (1.5, colors.strong));
        let name = || format!("Handle {} of {} after {} s", end + 1, curve.name, rounded_number(curve.keys[way].0));
        area.name_point([curve.index, curve.channel, way, end + 1], plot.point(at), false, name);
    }
    for (position, key) in curve.keys.iter().enumerate().filter(|(_, (time, _))| area.axis.shows(*time)) {
        let is_selected = selected.contains(&(curve.index, position));
        let stroke = if is_selected { (1.5, colors.strong) } else { (1.0, colors.panel) };
        painter.add(diamond(plot.point(*key), 5.5, curve.color, stroke));
        let name = || format!("Point of {} at {} s", curve.name, rounded_number(key.0));
        area.name_point([curve.index, curve.channel, position, 0], plot.point(*key), is_selected, name);
    }
}

/// The key or the handle that is nearest to `at`: the keys to select, and what a drag on it does.
fn hit_at(plot: &CurvePlot, curves: &[ChannelCurve<'_>], selected: &KeySet, at: Pos2) -> (KeySet, SheetDragKind) {
    let mut nearest = (PICK_RADIUS, None, SheetDragKind::Box);
    for curve in curves {
        let channel = curve.channel;
        let keys = curve.keys.iter().enumerate().map(|(position, key)| {
            (*key, Some((curve.index, position)), SheetDragKind::Keys { time: key.0, channel: Some(channel) })
        });
        let handles = curve.shown_handles(selected).into_iter();
        let handles =
            handles.map(|(way, end, at)| (at, None, SheetDragKind::Handle { key: (curve.index, way), channel, end }));
        for (point, key, kind) in keys.chain(handles) {
            let distance = plot.point(point).distance(at);
            if distance <= nearest.0 {
                nearest = (distance, key, kind);
            }
        }
    }
    (nearest.1.into_iter().collect(), nearest.2)
}

fn take_pointer(
    area: &mut KeyArea<'_>,
    workspace: &mut Workspace,
    (plot, curves): (&CurvePlot, &[ChannelCurve<'_>]),
    response: &Response,
) {
    let Some(pointer) = response.interact_pointer_pos() else { return };
    let selected = workspace.sequence().keys.clone();
    if let Some(from) = area.drag_start(response) {
        let (hit, kind) = hit_at(plot, curves, &selected, from);
        area.begin(workspace, from, hit, kind);
    } else if response.clicked() || response.secondary_clicked() {
        match hit_at(plot, curves, &selected, pointer) {
            (_, SheetDragKind::Handle { .. }) => {}
            (_, SheetDragKind::Keys { time, .. }) if response.double_clicked() => {
                workspace.change_sequence(|session| session.seek(time));
            }
            (_, SheetDragKind::Box) if response.double_clicked() => {
                let time = workspace.views().snapped_time(area.axis.time_at(pointer.x), false);
                keys::add(workspace, &curves.iter().map(|curve| curve.index).collect(), time);
            }
            (hit, _) => area.click(workspace, response, hit),
        }
    }

    let Some(drag) = area.drag.as_ref() else { return };
    match drag.kind {
        SheetDragKind::Keys { time, channel: Some(channel) } => {
            let moved = pointer - drag.from;
            let is_locked = area.ui.input(|input| input.modifiers.shift);
            let (in_time, in_value) =
                (!is_locked || moved.x.abs() > moved.y.abs(), !is_locked || moved.x.abs() <= moved.y.abs());
            let first = drag.sequence.span_of(&drag.keys).map_or(0.0, |(first, _)| first);
            let offset = if in_time { area.time_offset(workspace, time, drag.from, pointer).max(-first) } else { 0.0 };
            let rise = if in_value && moved.y.abs() >= 2.0 { -moved.y * plot.values_per_point() } else { 0.0 };
            let step = f64::from(round_step(plot.values_per_point() / 2.0));
            workspace.edit_keys(&format!("Move {}", keys::counted(&drag.keys)), |draft, _| {
                draft.change_keys(&drag.sequence, &drag.keys, |track, key, written| {
                    key.shift(written, offset);
                    let old = track.value_of(key).filter(|_| rise != 0.0);
                    let Some((old, number)) = old.clone().zip(channel_of(old, channel)) else { return };
                    // The step is no exact double, so the product is cut to the digits that were meant.
                    let new = ((f64::from(number + rise) / step).round() * step * 1e5).round() / 1e5;
                    let held = track.held_for(&with_channel(old, channel, new as f32));
                    set_key_member(
                        written,
                        "value",
                        Some(track.key_schema().and_then(|it| it.convert(&held)).unwrap_or(held)),
                    );
                })
            });
        }
        SheetDragKind::Handle { key: (index, way), channel, end } => {
            let curve = curves.iter().find(|curve| (curve.index, curve.channel) == (index, channel));
            let Some(&[(start, from), (stop, to)]) = curve.and_then(|curve| curve.keys.get(way..way + 2)) else {
                return;
            };
            let tidy = |share: f32| (share * 1000.0).round() / 1000.0;
            let x = tidy((area.axis.time_at(pointer.x) - start) / (stop - start)).clamp(0.0, 1.0);
            let y = tidy((plot.value_at(pointer.y) - from) / (to - from)).clamp(-100.0, 100.0);
            workspace.edit_keys("Shape a curve", |draft, _| {
                let shaped = draft.change_keys(&drag.sequence, &KeySet::from([(index, way)]), |_, key, written| {
                    let mut handles = handles_of(key.ease);
                    handles[2 * end..2 * end + 2].copy_from_slice(&[x, y]);
                    set_key_member(written, "ease", Some(KeyCurve::Bezier(handles).to_value()));
                });
                shaped.map(|_| drag.keys.clone())
            });
        }
        _ => area.update_box(workspace, pointer, |rect| {
            let mut boxed = KeySet::new();
            for curve in curves {
                let inside = curve.keys.iter().enumerate().filter(|(_, key)| rect.contains(plot.point(**key)));
                boxed.extend(inside.map(|(position, _)| (curve.index, position)));
            }
            boxed
        }),
    }
}
