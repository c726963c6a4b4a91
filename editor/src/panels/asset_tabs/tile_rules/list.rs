//! The groups and their rules, in the order in which they are tried.

use std::collections::BTreeSet;

use egui::{Align, Rect, Response, ScrollArea, Sense, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use weft_engine::prelude::{IVec2, Name, Vec2};
use weft_engine::tiling::{TileRule, TileRuleGroup, TileRuleGroupSettings};

use super::open_rules::{OpenRules, group_name};
use super::pattern;
use crate::document::TileRulePart;
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{elided, icon_button, labelled, paint_stamp};
use crate::workspace::Workspace;

const LIST_ROW_HEIGHT: f32 = 32.0;
const MAX_SHOWN_CHOICES: usize = 3;

/// The payload of a dragged row: the file, and the part.
struct DraggedTileRule(Name, TileRulePart);

/// What the list keeps between frames.
#[derive(Default)]
pub struct TileRuleList {
    pub selected: Option<TileRulePart>,
    folded: BTreeSet<Name>,
    /// The selected row is to be scrolled to.
    is_reveal_due: bool,
    /// How far the list was scrolled when it was last drawn.
    offset: f32,
}

/// A group's heading, or one of its rules.
type ListRow<'a> = (&'a TileRuleGroup, Option<&'a TileRule>);

fn part_of((group, rule): ListRow<'_>) -> TileRulePart {
    rule.map_or(TileRulePart::Group(group.id.clone()), |rule| TileRulePart::Rule(rule.id.clone()))
}

impl TileRuleList {
    /// Selects a part, and brings its row into sight.
    pub fn reveal(&mut self, part: TileRulePart) {
        self.selected = Some(part);
        self.is_reveal_due = true;
    }

    fn rows<'a>(&self, open: &OpenRules<'a>) -> Vec<ListRow<'a>> {
        let of_group = |group: &'a TileRuleGroup| {
            let rules = if self.folded.contains(&group.id) { &[][..] } else { &group.rules[..] };
            std::iter::once(None).chain(rules.iter().map(Some)).map(move |rule| (group, rule))
        };
        open.rules.groups().iter().flat_map(of_group).collect()
    }

    /// Draws the list. `options` are those of the previewed layer.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, options: &[Name]) {
        let revealed = self.selected.as_ref().filter(|_| self.is_reveal_due).and_then(|part| open.find(part));
        if let Some((group, Some(_))) = revealed {
            self.folded.remove(&group.id);
        }
        let rows = self.rows(open);
        let view = ui.available_rect_before_wrap();
        let mut offset = self.offset + drag_scroll(ui, view);
        if revealed.is_some()
            && let Some(index) = rows.iter().position(|row| Some(part_of(*row)) == self.selected)
        {
            let top = index as f32 * LIST_ROW_HEIGHT;
            offset = offset.max(top + LIST_ROW_HEIGHT - view.height()).min(top);
            self.is_reveal_due = false;
        }
        ui.spacing_mut().item_spacing.y = 0.0;
        let mut area = ScrollArea::vertical().auto_shrink(false);
        if offset != self.offset {
            area = area.vertical_scroll_offset(offset.max(0.0));
        }
        let shown = area.show_rows(ui, LIST_ROW_HEIGHT, rows.len(), |ui, range| {
            for row in &rows[range] {
                ui.push_id(part_of(*row), |ui| self.row(ui, workspace, open, *row, row.0.applies(options)));
            }
        });
        self.offset = shown.state.clamped_offset().y;
    }

    fn row(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>, row: ListRow<'_>, applies: bool) {
        let ((group, rule), part) = (row, part_of(row));
        let (name, is_selected) = (open.name(&part), self.selected.as_ref() == Some(&part));
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), LIST_ROW_HEIGHT), Sense::hover());
        let response = ui.interact(rect, ui.make_persistent_id("row"), Sense::CLICK | Sense::DRAG);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::ListItem, true, is_selected, &name));
        let colors = palette(ui);
        let fill = match rule {
            _ if is_selected => colors.selection,
            _ if response.hovered() => colors.control,
            None => colors.band,
            Some(_) => colors.panel,
        };
        ui.painter().rect_filled(rect.shrink2(vec2(0.0, 0.5)), 0.0, fill);
        let is_on = rule.map_or(group.settings.enabled, |rule| rule.settings.enabled);
        let inside = rect.with_max_x(rect.right() - ROW_HEIGHT - 10.0);
        match rule {
            Some(rule) => {
                paint_rule(ui, open, rule, inside);
                if !is_on || !applies {
                    ui.painter().rect_filled(inside.shrink(1.0), 0.0, fill.gamma_multiply(0.7));
                }
            }
            None => self.heading(ui, group, inside, applies),
        }
        if rule.is_none() || !is_on || is_selected || response.contains_pointer() {
            let (icon, verb) = if is_on { (Icon::Eye, "Turn off") } else { (Icon::EyeOff, "Turn on") };
            if button_at(ui, inside.right(), rect, icon, &format!("{verb} {name}")).clicked() {
                open.set_enabled(workspace, &part, !is_on);
            }
        }
        if response.clicked() || response.secondary_clicked() || response.drag_started() {
            self.selected = Some(part.clone());
        }
        response.dnd_set_drag_payload(DraggedTileRule(open.asset.path.clone(), part.clone()));
        self.take_drop(ui, workspace, open, row, &response);
        response.context_menu(|ui| self.menu(ui, workspace, open));
    }

    fn heading(&mut self, ui: &mut Ui, group: &TileRuleGroup, rect: Rect, applies: bool) {
        let name = group_name(group);
        let is_folded = self.folded.contains(&group.id);
        let (icon, verb) = if is_folded { (Icon::ChevronRight, "Unfold") } else { (Icon::ChevronDown, "Fold") };
        if button_at(ui, rect.left() + 2.0, rect, icon, &format!("{verb} {name}")).clicked()
            && !self.folded.remove(&group.id)
        {
            self.folded.insert(group.id.clone());
        }
        let colors = palette(ui);
        let text = rect.with_min_x(rect.left() + ROW_HEIGHT + 4.0);
        elided(ui, text, Align::Max, &group.rules.len().to_string(), theme::small(), colors.weak);
        let color = if applies { colors.strong } else { colors.weak };
        elided(ui, text.with_max_x(text.right() - 18.0), Align::Min, name, theme::body(), color);
    }

    /// Shows where a dragged row would go, and moves it there when it is dropped.
    fn take_drop(
        &mut self,
        ui: &Ui,
        workspace: &mut Workspace,
        open: &OpenRules<'_>,
        row: ListRow<'_>,
        response: &Response,
    ) {
        let dragged = response.dnd_hover_payload::<DraggedTileRule>().filter(|dragged| dragged.0 == *open.asset.path);
        let Some((dragged, pointer)) = dragged.zip(ui.ctx().pointer_interact_pos()) else { return };
        let (part, is_low) = (&dragged.1, pointer.y > response.rect.center().y);
        let (to, is_after, is_line_low) = match (part, row) {
            (TileRulePart::Group(_), (group, Some(_))) => (TileRulePart::Group(group.id.clone()), true, true),
            (TileRulePart::Rule(_), (_, None)) => (part_of(row), false, true),
            _ => (part_of(row), is_low, is_low),
        };
        let y = if is_line_low { response.rect.bottom() - 1.0 } else { response.rect.top() + 1.0 };
        ui.painter().hline(response.rect.x_range(), y, (2.0, palette(ui).accent));
        if response.dnd_release_payload::<DraggedTileRule>().is_some() {
            let what = format!("move {}", open.name(part));
            open.edit(workspace, &what, |draft, file| draft.move_tile_part(file, part, &to, is_after));
        }
    }

    fn menu(&mut self, ui: &mut Ui, workspace: &mut Workspace, open: &OpenRules<'_>) {
        let item = |ui: &mut Ui, icon, text: &str| ui.button(labelled(icon, text)).accessible_name(text).clicked();
        if item(ui, Icon::ArrowUp, "Move up") {
            self.shift(workspace, open, false);
        }
        if item(ui, Icon::ArrowDown, "Move down") {
            self.shift(workspace, open, true);
        }
        if item(ui, Icon::CopyPlus, "Duplicate") {
            self.duplicate(workspace, open);
        }
        if item(ui, Icon::Trash2, "Delete") {
            self.delete(workspace, open);
        }
    }

    /// Selects the row above or below.
    pub fn step(&mut self, open: &OpenRules<'_>, is_down: bool) {
        let parts: Vec<_> = self.rows(open).into_iter().map(part_of).collect();
        let index = parts.iter().position(|part| Some(part) == self.selected.as_ref());
        if let Some(part) =
            parts.get(index.map_or(0, |index| if is_down { index + 1 } else { index.saturating_sub(1) }))
        {
            self.reveal(part.clone());
        }
    }

    /// Moves the selected part by one place. A rule at an end of its group goes into the next.
    fn shift(&mut self, workspace: &mut Workspace, open: &OpenRules<'_>, is_down: bool) {
        let Some(part) = self.selected.clone() else { return };
        let Some((group, index)) = open.find(&part) else { return };
        let next = |index: usize| if is_down { Some(index + 1) } else { index.checked_sub(1) };
        let groups = open.rules.groups();
        let next_group = groups.iter().position(|other| other.id == group.id).and_then(|at| groups.get(next(at)?));
        let (to, is_after) = match (index.and_then(|at| group.rules.get(next(at)?)), next_group) {
            (Some(rule), _) => (TileRulePart::Rule(rule.id.clone()), is_down),
            (None, Some(group)) => (TileRulePart::Group(group.id.clone()), is_down == index.is_none()),
            (None, None) => return,
        };
        let what = format!("move {}", open.name(&part));
        open.edit(workspace, &what, |draft, file| draft.move_tile_part(file, &part, &to, is_after));
        self.reveal(part);
    }

    /// Adds a group before all others.
    pub fn add_group(&mut self, workspace: &mut Workspace, open: &OpenRules<'_>) {
        let group = new_group(open, Vec::new());
        if open.edit(workspace, "add a group", |draft, file| draft.add_tile_group(file, &group)).is_some() {
            self.reveal(TileRulePart::Group(group.id));
        }
    }

    /// Adds a rule for cells with `tag`. It goes before the selected one, where it is tried first.
    pub fn add_rule(&mut self, workspace: &mut Workspace, open: &OpenRules<'_>, tag: Name) {
        let mut rule = TileRule { id: TileRulePart::new_id(), ..TileRule::default() };
        rule.pattern.must.insert(IVec2::ZERO.to_array(), tag);
        let first = open.rules.groups().first().map(|group| TileRulePart::Group(group.id.clone()));
        let added = open.edit(workspace, "add a rule", |draft, file| match self.selected.clone().or(first) {
            Some(before) => draft.add_tile_rule(file, &before, &rule),
            None => draft.add_tile_group(file, &new_group(open, vec![rule.clone()])),
        });
        if added.is_some() {
            self.reveal(TileRulePart::Rule(rule.id));
        }
    }

    /// Puts a copy of the selected part after it.
    pub fn duplicate(&mut self, workspace: &mut Workspace, open: &OpenRules<'_>) {
        let Some(part) = self.selected.clone() else { return };
        let what = format!("duplicate {}", open.name(&part));
        if let Some(copy) = open.edit(workspace, &what, |draft, file| draft.duplicate_tile_part(file, &part)) {
            self.reveal(copy);
        }
    }

    /// Deletes the selected part. After a rule, its neighbour is selected.
    pub fn delete(&mut self, workspace: &mut Workspace, open: &OpenRules<'_>) {
        let Some(part) = self.selected.take() else { return };
        if let Some((group, Some(index))) = open.find(&part) {
            let neighbour = group.rules.get(index + 1).or(group.rules[..index].last());
            self.selected = Some(part_of((group, neighbour)));
        }
        open.edit(workspace, &format!("delete {}", open.name(&part)), |draft, file| {
            draft.remove_tile_part(file, &part)
        });
    }
}

fn new_group(open: &OpenRules<'_>, rules: Vec<TileRule>) -> TileRuleGroup {
    let name = format!("Group {}", open.rules.groups().len() + 1).into();
    TileRuleGroup { id: TileRulePart::new_id(), settings: TileRuleGroupSettings { name, ..Default::default() }, rules }
}

/// How far the list scrolls in this frame, while a row is dragged near an end of it.
fn drag_scroll(ui: &Ui, view: Rect) -> f32 {
    const POINTS_PER_SECOND: f32 = 400.0;
    let is_dragging = egui::DragAndDrop::has_payload_of_type::<DraggedTileRule>(ui.ctx());
    let pointer = ui.ctx().pointer_interact_pos().filter(|pointer| is_dragging && view.x_range().contains(pointer.x));
    let direction = match pointer {
        Some(pointer) if pointer.y < view.top() + 8.0 => -1.0,
        Some(pointer) if pointer.y > view.bottom() - 8.0 => 1.0,
        _ => return 0.0,
    };
    ui.ctx().request_repaint();
    direction * POINTS_PER_SECOND * ui.input(|input| input.stable_dt).min(0.1)
}

fn button_at(ui: &mut Ui, left: f32, row: Rect, icon: Icon, name: &str) -> Response {
    let rect = Rect::from_min_size(egui::pos2(left, row.center().y - ROW_HEIGHT / 2.0), vec2(ROW_HEIGHT, ROW_HEIGHT));
    icon_button(&mut ui.new_child(UiBuilder::new().id_salt(left as i32).max_rect(rect)), icon, name)
}

/// The pattern, the first choices, and signs for the settings that matter most.
fn paint_rule(ui: &Ui, open: &OpenRules<'_>, rule: &TileRule, rect: Rect) {
    let side = LIST_ROW_HEIGHT - 5.0;
    let square = |left: f32| Rect::from_min_size(egui::pos2(left, rect.top() + 2.5), vec2(side, side));
    let small = square(rect.left() + 8.0);
    pattern::paint(ui.painter(), open, &rule.pattern, small, rule.pattern.reach().max(1));
    let mut left = small.right() + 8.0;
    for choice in rule.choices.iter().take(MAX_SHOWN_CHOICES) {
        paint_stamp(ui, open.asset.model, &open.stamp(choice), square(left));
        left += side + 2.0;
    }
    let settings = &rule.settings;
    let icons = [
        (settings.flip_x, Icon::FlipHorizontal2),
        (settings.flip_y, Icon::FlipVertical2),
        (settings.stack, Icon::Layers),
        (settings.noise, Icon::Cloud),
        (settings.every != Vec2::ONE, Icon::Grid3x3),
    ];
    let mut notes = Vec::new();
    match rule.choices.len() {
        0 => notes.push("no tile".into()),
        count if count > MAX_SHOWN_CHOICES => notes.push(format!("+{}", count - MAX_SHOWN_CHOICES)),
        _ => {}
    }
    if settings.chance < 1.0 {
        notes.push(format!("{:.0}%", settings.chance * 100.0));
    }
    notes.extend(icons.iter().filter(|(is_on, _)| *is_on).map(|(_, icon)| icon.unicode().to_string()));
    elided(ui, rect.with_min_x(left + 3.0), Align::Min, &notes.join(" "), theme::small(), palette(ui).weak);
}
