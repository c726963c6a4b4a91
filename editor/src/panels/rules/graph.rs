//! The states of a list of rules, one under the other, with an arrow for each way from one into another.

use std::collections::BTreeMap;

use egui::epaint::CubicBezierShape;
use egui::{Align, Id, Pos2, Rect, Sense, Stroke, Ui, pos2, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::Name;

use crate::document::LayeredRules;
use crate::flows::rules;
use crate::theme::{self, palette};
use crate::widgets::{elided, labelled_button};
use crate::workspace::Workspace;

const NODE_SIZE: egui::Vec2 = vec2(104.0, 26.0);
/// From the top of one state to the top of the next.
const NODE_PITCH: f32 = 60.0;
/// How far from the middle an arrow between neighbours runs.
const LANE_OFFSET: f32 = 10.0;

/// Draws the graph of one list.
pub(super) struct StateGraph<'a> {
    pub list: &'a LayeredRules,
    /// The state of each running entity that has the rules.
    pub live: &'a [Name],
    /// The state whose rules alone are listed.
    pub filter: &'a mut Option<Name>,
}

impl StateGraph<'_> {
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        let list = self.list;
        let enabled = || list.rules.iter().filter(|rule| rule.is_enabled());
        let has_any = enabled().any(|rule| rule.states().next().is_none() && rule.entered_states().next().is_some());
        // `None` stands for the rules that run in every state.
        let nodes: Vec<_> = list.states().into_iter().map(Some).chain(has_any.then_some(None)).collect();
        let position = |state: Option<&str>| nodes.iter().position(|node| *node == state).unwrap_or_default();
        let mut ways = BTreeMap::<_, indexmap::IndexSet<&str>>::new();
        for rule in enabled() {
            let sources: Vec<_> = rule.states().map(Some).collect();
            for from in if sources.is_empty() { vec![None] } else { sources } {
                for to in rule.entered_states() {
                    ways.entry((position(from), position(Some(to)))).or_default().insert(rule.message());
                }
            }
        }
        let height = (nodes.len() as f32 - 1.0) * NODE_PITCH + NODE_SIZE.y + 16.0;
        let (area, _) = ui.allocate_exact_size(vec2(ui.available_width(), height), Sense::hover());
        let rect_of = |index: usize| {
            Rect::from_center_size(
                pos2(area.center().x, area.top() + 8.0 + NODE_SIZE.y / 2.0 + index as f32 * NODE_PITCH),
                NODE_SIZE,
            )
        };
        let mut labels = Vec::new();
        for ((from, to), causes) in ways {
            let (point, align) = arrow(ui, rect_of(from), rect_of(to), to.abs_diff(from), area);
            let causes = Vec::from_iter(causes).join(", ");
            labels.push((
                point,
                align,
                format!("{} to {}: {causes}", nodes[from].unwrap_or("any state"), nodes[to].unwrap_or_default()),
                causes,
            ));
        }
        for (point, align, name, causes) in labels {
            label(ui, area, point, align, &name, &causes);
        }
        for (index, node) in nodes.iter().enumerate() {
            match node {
                Some(state) => self.node(ui, workspace, rect_of(index), state),
                None => {
                    let rect = rect_of(index);
                    ui.painter().rect_stroke(
                        rect,
                        NODE_SIZE.y / 2.0,
                        (1.0, palette(ui).line),
                        egui::StrokeKind::Inside,
                    );
                    elided(ui, rect, Align::Center, "any state", theme::body(), palette(ui).weak);
                }
            }
        }
    }

    fn node(&mut self, ui: &mut Ui, workspace: &mut Workspace, rect: Rect, state: &str) {
        let colors = palette(ui);
        let is_start = self.list.start_state() == Some(state);
        let count = self.live.iter().filter(|live| *live == state || live.is_empty() && is_start).count();
        let is_shown = self.filter.as_deref() == Some(state);
        let response = ui.interact(rect, Id::unique(("state", state)), Sense::click());
        response.widget_info(|| {
            let mut info = egui::WidgetInfo::selected(egui::Role::Button, true, is_shown, format!("State {state}"));
            info.current_text_value = Some(if count > 0 { "live" } else { "" }.into());
            info
        });
        let (fill, color) = match (count > 0, is_shown) {
            (true, _) => (colors.success, colors.panel),
            (_, true) => (colors.selection, colors.strong),
            _ if response.hovered() => (colors.hovered, colors.strong),
            _ => (colors.control, colors.text),
        };
        ui.painter().rect_filled(rect, NODE_SIZE.y / 2.0, fill);
        if is_shown {
            ui.painter().rect_stroke(rect, NODE_SIZE.y / 2.0, (1.5, colors.accent), egui::StrokeKind::Outside);
        }
        let flag = if is_start { format!("{} ", Icon::Flag.unicode()) } else { String::new() };
        let number = if count > 0 && self.live.len() > 1 { format!("  ×{count}") } else { String::new() };
        elided(
            ui,
            rect.shrink2(vec2(8.0, 0.0)),
            Align::Center,
            &format!("{flag}{state}{number}"),
            theme::body(),
            color,
        );
        if response.clicked() {
            *self.filter = (!is_shown).then(|| state.into());
        }
        let owner = &self.list.owner;
        if self.list.is_editable {
            response.context_menu(|ui| {
                if ui
                    .add_enabled_ui(!is_start, |ui| labelled_button(ui, Icon::Flag, "Start in this state"))
                    .inner
                    .clicked()
                {
                    workspace.edit(&format!("Start in {state}"), |draft| draft.set_start_state(owner, state));
                }
                if labelled_button(ui, Icon::Pencil, "Rename the state").clicked() {
                    rules::ask_state_name(workspace, owner.clone(), state.into());
                }
            });
        }
        let start = if is_start { "It starts in this state. " } else { "" };
        response.on_hover_text(format!("{start}Click to see only the rules of {state}. Right-click for more"));
    }
}

/// Draws the arrow between two states that are `span` rows apart. Arrows that lead down keep to the right, and the
/// others to the left. Returns where its label goes.
fn arrow(ui: &Ui, from: Rect, to: Rect, span: usize, area: Rect) -> (Pos2, Align) {
    let stroke = Stroke::new(1.3, palette(ui).weak);
    let side = if to.top() >= from.top() { 1.0 } else { -1.0 };
    let head = |tip: Pos2, direction: egui::Vec2| {
        let base = tip - direction * 7.0;
        let corners = vec![tip, base + direction.rot90() * 3.5, base - direction.rot90() * 3.5];
        ui.painter().add(egui::Shape::convex_polygon(corners, stroke.color, Stroke::NONE));
    };
    if span == 1 {
        let edge = vec2(side * LANE_OFFSET, side * NODE_SIZE.y / 2.0);
        let (start, end) = (from.center() + edge, to.center() + vec2(edge.x, -edge.y));
        ui.painter().line_segment([start, end - vec2(0.0, side * 4.0)], stroke);
        head(end, vec2(0.0, side));
        return (start.lerp(end, 0.5) + vec2(side * 5.0, 0.0), if side > 0.0 { Align::Min } else { Align::Max });
    }
    let room = (area.width() - NODE_SIZE.x) / 2.0;
    let reach = vec2(side * (30.0 + 16.0 * span as f32).min(room * 1.2), 0.0);
    let start = from.center() + vec2(side * NODE_SIZE.x / 2.0, if span == 0 { -6.0 } else { side * 4.0 });
    let end = to.center() + vec2(side * NODE_SIZE.x / 2.0, if span == 0 { 6.0 } else { -side * 4.0 });
    let curve = CubicBezierShape::from_points_stroke(
        [start, start + reach, end + reach, end],
        false,
        Default::default(),
        stroke,
    );
    // Labels lie between the rows, since arrows end beside the states.
    let point = curve.sample(if span > 0 && span.is_multiple_of(2) { 0.5 - 0.33 / span as f32 } else { 0.5 });
    ui.painter().add(curve);
    head(end, vec2(-side, 0.0));
    (point, if span == 0 { Align::Min } else { Align::Center })
}

fn label(ui: &Ui, area: Rect, point: Pos2, align: Align, name: &str, text: &str) {
    let colors = palette(ui);
    let size = ui.painter().layout_no_wrap(text.into(), theme::small(), colors.weak).size() + vec2(5.0, 2.0);
    let rect = egui::Align2([align, Align::Center]).anchor_size(point, size);
    // A label beside a state must not reach under it.
    let inner = if align == Align::Center { NODE_SIZE.x / 2.0 + 2.0 } else { LANE_OFFSET };
    let half = match point.x > area.center().x {
        true => area.with_min_x(area.center().x + inner),
        false => area.with_max_x(area.center().x - inner),
    };
    let shift = (half.left() - rect.left()).max(0.0) + (half.right() - rect.right()).min(0.0);
    let rect = rect.translate(vec2(shift, 0.0)).intersect(half);
    ui.painter().rect_filled(rect, theme::RADIUS, colors.panel);
    elided(ui, rect, Align::Center, text, theme::small(), colors.weak);
    let response = ui.interact(rect, Id::unique(("transition", name)), Sense::hover());
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, name));
    response.on_hover_text(name);
}
