//! A rule's pattern: in small for the list, and large for editing.

use egui::{Painter, Rect, Sense, StrokeKind, Ui, vec2};
use weft_engine::prelude::{IVec2, Name};
use weft_engine::tiling::{TilePattern, TileRule};

use super::open_rules::{OpenRules, tag_words};
use crate::painting::CellRect;
use crate::theme::{self, palette, stage};
use crate::widgets::swatch;
use crate::workspace::Workspace;

const MAX_CELL_POINTS: f32 = 30.0;
const MAX_GRID_POINTS: f32 = 154.0;

/// Draws the cells up to `reach` from the middle into a square. A cell that must have a tag is filled with its
/// colour, and one that must not is crossed out in it.
pub fn paint(painter: &Painter, open: &OpenRules<'_>, pattern: &TilePattern, rect: Rect, reach: i32) {
    let gap = if rect.width() > 60.0 { 1.0 } else { 0.4 };
    painter.rect_filled(rect, 2.0, stage::BACKDROP);
    for cell in CellRect::between(IVec2::splat(-reach), IVec2::splat(reach)).cells() {
        let area = cell_rect(rect, reach, cell).shrink(gap);
        let must = pattern.must.get(&cell.to_array());
        painter.rect_filled(area, 0.0, must.map_or(stage::MARKER.gamma_multiply(0.18), |tag| open.color(tag)));
        if let Some(tag) = pattern.must_not.get(&cell.to_array()) {
            let cross = area.shrink(area.width() / 5.0);
            let width = (area.width() / 8.0).max(1.0);
            // The light line beneath keeps a dark value's cross in sight.
            for stroke in [(width + 1.2, stage::MARKER), (width, open.color(tag))] {
                painter.line_segment([cross.left_top(), cross.right_bottom()], stroke);
                painter.line_segment([cross.right_top(), cross.left_bottom()], stroke);
            }
        }
    }
}

fn cell_rect(whole: Rect, reach: i32, cell: IVec2) -> Rect {
    let side = whole.width() / (2 * reach + 1) as f32;
    Rect::from_center_size(whole.center() + vec2(cell.x as f32, cell.y as f32) * side, vec2(side, side))
}

/// What the editor of patterns keeps between frames.
#[derive(Default)]
pub struct PatternEditor {
    /// What a click asks for.
    tag: Option<Name>,
    /// A rule, and the reach that was chosen for it. A file holds only the cells that are asked about.
    reach: Option<(Name, i32)>,
}

impl PatternEditor {
    /// The tag that a click asks for.
    pub fn tag(&self, open: &OpenRules<'_>) -> Name {
        let chosen = open.tags.iter().find(|(tag, _)| Some(tag) == self.tag.as_ref());
        chosen.or(open.tags.first()).map(|(tag, _)| tag.clone()).unwrap_or_default()
    }

    /// Draws the editor.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, rule: &TileRule) {
        let chosen = self.reach.as_ref().filter(|(id, _)| *id == rule.id).map(|(_, reach)| *reach);
        // A rule that has just been selected most likely gets more of what it asks for.
        if chosen.is_none()
            && let Some((_, tag, _)) = rule.pattern.conditions().next()
        {
            self.tag = Some(tag.clone());
        }
        let reach = chosen.unwrap_or(1).max(rule.pattern.reach()).min(TilePattern::MAX_REACH);
        self.reach = Some((rule.id.clone(), reach));
        let current = self.tag(open);
        ui.horizontal_wrapped(|ui| {
            ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
            for (tag, color) in &open.tags {
                let words = tag_words(tag);
                let button = swatch(ui, &format!("Ask for {words}"), words, *color, *tag == current);
                if button.on_hover_text("A click on the pattern asks for this").clicked() {
                    self.tag = Some(tag.clone());
                }
            }
        });
        ui.horizontal_top(|ui| {
            grid(ui, workspace, (open, rule), reach, &current);
            ui.vertical(|ui| self.sizes(ui, workspace, (open, rule), reach));
        });
        ui.label(egui::RichText::new("Click: must be. Right click: must not be.").small().weak());
    }

    fn sizes(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        (open, rule): (&OpenRules<'_>, &TileRule),
        current: i32,
    ) {
        ui.spacing_mut().item_spacing.y = 1.0;
        for reach in 0..=TilePattern::MAX_REACH {
            let side = 2 * reach + 1;
            let button = ui.selectable_label(reach == current, format!("{side} × {side}"));
            let button = button.accessible_name(format!("Pattern of {side} by {side}"));
            if button.on_hover_text("The size of the pattern. A smaller one drops the cells outside it").clicked() {
                self.reach = Some((rule.id.clone(), reach));
                open.change_rule(workspace, "crop the pattern", rule, |rule| {
                    for cells in [&mut rule.pattern.must, &mut rule.pattern.must_not] {
                        cells.retain(|cell, _| IVec2::from(*cell).abs().max_element() <= reach);
                    }
                });
            }
        }
    }
}

fn grid(ui: &mut Ui, workspace: &mut Workspace, (open, rule): (&OpenRules<'_>, &TileRule), reach: i32, tag: &Name) {
    let count = (2 * reach + 1) as f32;
    let side = (MAX_GRID_POINTS / count).min(MAX_CELL_POINTS).floor() * count;
    let (rect, _) = ui.allocate_exact_size(vec2(side, side), Sense::hover());
    paint(ui.painter(), open, &rule.pattern, rect, reach);
    let own = cell_rect(rect, reach, IVec2::ZERO);
    ui.painter().rect_stroke(own, 0.0, (2.0, palette(ui).accent), StrokeKind::Middle);
    for cell in CellRect::between(IVec2::splat(-reach), IVec2::splat(reach)).cells() {
        let (key, area) = (cell.to_array(), cell_rect(rect, reach, cell));
        let response = ui.interact(area, ui.make_persistent_id(("pattern", key)), Sense::CLICK);
        let name = format!("Pattern cell {},{}", cell.x, cell.y);
        response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, &name));
        if response.hovered() {
            ui.painter().rect_stroke(area, theme::RADIUS / 2, (1.0, stage::HANDLE), StrokeKind::Inside);
        }
        let response = response.on_hover_text(condition_words(&rule.pattern, cell));
        if response.clicked() || response.secondary_clicked() {
            open.change_rule(workspace, "change the pattern", rule, |rule| {
                let TilePattern { must, must_not } = &mut rule.pattern;
                let (asked, other) = if response.clicked() { (must, must_not) } else { (must_not, must) };
                other.remove(&key);
                if asked.remove(&key).as_ref() != Some(tag) {
                    asked.insert(key, tag.clone());
                }
            });
        }
    }
}

fn condition_words(pattern: &TilePattern, cell: IVec2) -> String {
    let words = |(_, tag, is_wanted): (IVec2, &Name, bool)| match (tag.as_str(), is_wanted) {
        (TilePattern::ANY_TILE, true) => "must be painted".into(),
        (TilePattern::ANY_TILE, false) => "must be empty".into(),
        (_, true) => format!("must be {tag}"),
        (_, false) => format!("must not be {tag}"),
    };
    let all: Vec<String> = pattern.conditions().filter(|(at, ..)| *at == cell).map(words).collect();
    let subject = if cell == IVec2::ZERO { "The rule's own cell" } else { "This cell" };
    format!("{subject} {}", if all.is_empty() { "may be anything".into() } else { all.join(" and ") })
}
