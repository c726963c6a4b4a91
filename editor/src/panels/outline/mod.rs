//! The tree of the active scope: select, hide, lock, and drag to reparent.

mod rows;

use std::collections::BTreeSet;

use egui::{Align, Rect, ScrollArea, Sense, Ui, vec2};
use lucide_icons::Icon;

use crate::actions::{self, edit, interface};
use crate::document::EditSubject;
use crate::flows::interface::arranging::{self, LayoutDrop};
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{Thumbnail, elided, empty_state, search_box, toolbar};
use crate::workspace::{Command, Workspace};
use rows::{Folds, OutlineRow, OutlineRows};

/// Deeper rows are indented no further, or their names would leave the panel.
const MAX_INDENT_LEVEL: usize = 8;

struct DraggedEntities(Vec<EditSubject>);

/// The Outline tab.
#[derive(Default)]
pub struct OutlinePanel {
    filter: String,
    folds: Folds,
    rows: Option<OutlineRows>,
    /// The revision of the selection that was last scrolled to.
    followed_revision: u64,
}

impl OutlinePanel {
    /// Draws the panel.
    pub fn show(&mut self, ui: &mut Ui, workspace: &mut Workspace) {
        toolbar(ui, |ui| {
            search_box(ui, &mut self.filter, "Filter entities", ui.available_width() - ROW_HEIGHT - 3.0);
            edit::NEW_ENTITY.button(ui, workspace);
        });
        let model = workspace.model();
        let scope = workspace.listed_scope();
        let is_new_selection = std::mem::replace(&mut self.followed_revision, workspace.selection().revision())
            != workspace.selection().revision();
        let known = self.rows.take().filter(|rows| rows.is_of(&scope, &self.filter));
        let mut rows = known.unwrap_or_else(|| OutlineRows::new(&scope, &self.filter));
        rows.follow(&model, &self.folds);
        if is_new_selection
            && let Some(first) = workspace.selection().first()
            && first.scope == scope
        {
            let specs = model.specs(&scope);
            let above: Vec<_> = specs.self_and_ancestors(&first.id).skip(1).map(|it| scope.subject(&it.id)).collect();
            self.folds.extend(above.iter().map(|subject| (subject.clone(), true)));
            rows.refold(&above, &self.folds);
        }
        let count = self.rows.insert(rows).len();
        if count == 0 {
            return empty_state(
                ui,
                Icon::ListTree,
                if workspace.model().is_unreadable(&workspace.scope()) {
                    "This file cannot be read; see Problems."
                } else if self.filter.is_empty() {
                    "What you place in the world is listed here."
                } else {
                    "No entity fits the filter."
                },
            );
        }
        let scroll_to = if is_new_selection { self.row_of_selection(workspace) } else { None };
        ui.spacing_mut().item_spacing.y = 0.0;
        let space = ui.interact(ui.available_rect_before_wrap(), ui.make_persistent_id("space"), Sense::CLICK);
        ScrollArea::vertical().auto_shrink(false).show_rows(ui, ROW_HEIGHT, count + 1, |ui, range| {
            if let Some(index) = scroll_to {
                let top = ui.cursor().min + vec2(0.0, (index as f32 - range.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)), None);
            }
            for index in range.start..range.end.min(count) {
                self.row(ui, workspace, index);
            }
        });
        if let Some(dragged) = space.dnd_release_payload::<DraggedEntities>() {
            reparent(workspace, &dragged.0, None);
        } else if space.clicked() {
            workspace.select([]);
        }
    }

    fn row_of_selection(&self, workspace: &Workspace) -> Option<usize> {
        self.rows.as_ref()?.index_of(workspace.selection().first()?)
    }

    fn set_open(&mut self, subject: &EditSubject, is_open: bool) {
        self.folds.insert(subject.clone(), is_open);
        if let Some(rows) = &mut self.rows {
            rows.refold([subject], &self.folds);
        }
    }

    fn row(&mut self, ui: &mut Ui, workspace: &mut Workspace, index: usize) {
        let Some(OutlineRow { subject, depth, is_open }) = &self.rows.as_ref().and_then(|rows| rows.get(index)) else {
            return;
        };
        let model = workspace.model();
        let colors = palette(ui);
        let (rect, _) = ui.allocate_exact_size(vec2(ui.available_width(), ROW_HEIGHT), Sense::hover());
        let label = model.label(subject);
        let id = ui.make_persistent_id(subject);
        let response = ui.interact(rect, id, Sense::CLICK | Sense::DRAG);
        let is_selected = workspace.selection().contains(subject);
        response.widget_info(|| egui::WidgetInfo::selected(egui::Role::TreeItem, true, is_selected, label.as_str()));
        if is_selected || response.contains_pointer() {
            ui.painter().rect_filled(rect, 0.0, if is_selected { colors.selection } else { colors.band });
        }
        let cell = |left: f32| Rect::from_min_size(egui::pos2(left, rect.top()), vec2(ROW_HEIGHT - 4.0, ROW_HEIGHT));
        let is_clicked = |left: f32, icon: Icon, name: &str| {
            elided(ui, cell(left), Align::Center, &icon.unicode().to_string(), theme::body(), colors.weak);
            let button = ui.interact(cell(left), id.with(name), Sense::CLICK);
            button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, format!("{name} {label}")));
            button.on_hover_text(name).clicked()
        };
        let left = rect.left() + 2.0 + (*depth).min(MAX_INDENT_LEVEL) as f32 * 12.0;
        let mut right = rect.right() - 6.0;
        if is_open.is_some_and(|is_open| {
            is_clicked(left, if is_open { Icon::ChevronDown } else { Icon::ChevronRight }, "Fold or unfold")
        }) {
            self.set_open(subject, *is_open != Some(true));
        }
        let is_hidden = workspace.views().hidden.contains(subject);
        let views = workspace.views_mut();
        let switches = [
            (&mut views.hidden, [Icon::Eye, Icon::EyeOff], "Hide or show"),
            (&mut views.locked, [Icon::LockOpen, Icon::Lock], "Lock or unlock"),
        ];
        for (set, icons, name) in switches {
            if set.contains(subject) || response.contains_pointer() {
                right -= ROW_HEIGHT - 4.0;
                if is_clicked(right, icons[usize::from(set.contains(subject))], name) {
                    toggle(set, subject);
                }
            }
        }
        workspace.sources().paint(ui, &Thumbnail::of(&model, subject), cell(left + 18.0).shrink2(vec2(0.0, 2.0)));
        let is_faint = is_hidden || subject.as_child().is_some() && subject.scope.root().is_none();
        elided(
            ui,
            rect.with_min_x(left + 41.0).with_max_x(right),
            Align::Min,
            &label,
            theme::body(),
            if is_faint { colors.weak } else { colors.text },
        );
        self.respond(ui, workspace, (index, subject), &response);
    }

    fn respond(
        &self,
        ui: &Ui,
        workspace: &mut Workspace,
        (index, subject): (usize, &EditSubject),
        response: &egui::Response,
    ) {
        let modifiers = ui.input(|input| input.modifiers);
        let is_selected = workspace.selection().contains(subject);
        let anchor = if modifiers.shift && response.clicked() { self.row_of_selection(workspace) } else { None };
        match anchor {
            _ if response.double_clicked() => workspace.send(Command::FrameSelection),
            Some(anchor) if response.clicked() => {
                let between = (anchor.min(index)..=anchor.max(index))
                    .filter_map(|row| Some(self.rows.as_ref()?.get(row)?.subject));
                workspace.select(if anchor <= index { between.collect::<Vec<_>>() } else { between.rev().collect() });
            }
            _ if response.clicked() && modifiers.command => {
                workspace.select(workspace.selection().toggled(subject.clone()))
            }
            _ if response.clicked() || !is_selected && (response.secondary_clicked() || response.drag_started()) => {
                workspace.select([subject.clone()])
            }
            _ => {}
        }
        response.dnd_set_drag_payload(DraggedEntities(if response.drag_started() {
            workspace.selection().in_scope(&subject.scope).cloned().collect()
        } else {
            Vec::new()
        }));
        take_drop(ui, workspace, subject, response);
        response.context_menu(|ui| {
            actions::menu(ui, workspace, edit::ON_SELECTION);
            interface::submenu(ui, workspace);
        });
    }
}

/// Rows that are dropped on a row become its children. On a row that a layout places, they go before or after it.
fn take_drop(ui: &Ui, workspace: &mut Workspace, subject: &EditSubject, response: &egui::Response) {
    let Some(dragged) = response.dnd_hover_payload::<DraggedEntities>().filter(|it| !it.0.contains(subject)) else {
        return;
    };
    let (model, rect) = (workspace.model(), response.rect);
    let height = ui.ctx().pointer_interact_pos().map_or(0.5, |pointer| (pointer.y - rect.top()) / rect.height());
    let (takes_children, holder) = (model.takes_children(subject), model.placing_layout(subject));
    let edge = if takes_children { 0.25 } else { 0.5 };
    let drop = match holder {
        Some(holder) if height < edge => Some((LayoutDrop::Before(subject.clone()), holder)),
        Some(holder) if height >= 1.0 - edge => Some((LayoutDrop::After(subject.clone()), holder)),
        _ => takes_children.then(|| (LayoutDrop::Into(subject.clone()), subject.clone())),
    };
    let stroke = (1.5, palette(ui).accent);
    match drop {
        Some((LayoutDrop::Before(_), _)) => ui.painter().hline(rect.x_range(), rect.top() + 1.0, stroke),
        Some((LayoutDrop::After(_), _)) => ui.painter().hline(rect.x_range(), rect.bottom() - 1.0, stroke),
        _ => ui.painter().rect_stroke(rect, theme::RADIUS, stroke, egui::StrokeKind::Inside),
    };
    if response.dnd_release_payload::<DraggedEntities>().is_none() || dragged.0.is_empty() {
        return;
    }
    match drop {
        Some((drop, holder)) => {
            let label = format!("Move {} in {}", workspace.label_of(&dragged.0), model.label(&holder));
            arranging::put(workspace, &label, &dragged.0, &drop);
        }
        None => reparent(workspace, &dragged.0, Some(subject)),
    }
}

fn toggle(set: &mut BTreeSet<EditSubject>, subject: &EditSubject) {
    if !set.remove(subject) {
        set.insert(subject.clone());
    }
}

fn reparent(workspace: &mut Workspace, subjects: &[EditSubject], parent: Option<&EditSubject>) {
    let model = workspace.model();
    if parent.is_none() && !subjects.is_empty() && subjects.iter().all(|it| model.placing_layout(it).is_some()) {
        return arranging::take_out_in_place(workspace, subjects);
    }
    let place = parent.map_or("at the top level".into(), |parent| format!("under {}", workspace.model().label(parent)));
    if let Some(moved) = workspace
        .edit(&format!("Put {} {place}", workspace.label_of(subjects)), |draft| draft.reparent(subjects, parent))
    {
        workspace.select(moved);
    }
}
