//! The + column beside the names, which offers every component, also those that have no column.

use egui::{Align, Popup, Rect, Response, Sense, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::{Name, Schema};

use super::column_headers::upright;
use super::geometry::{ADD_WIDTH, GridGeometry};
use super::{Matrix, view_mut};
use crate::document::{EditSubject, MatrixColumn};
use crate::flows::prompts;
use crate::theme::{self, palette};
use crate::widgets::{PickerEntry, elided, popup, search_or_new};
use crate::workspace::Workspace;

/// Under a clicked `button`, lists the components that are `offered`. The choice `None` asks for a new component.
fn choose_component(
    button: &Response,
    workspace: &Workspace,
    offered: impl Fn(&Schema) -> bool,
) -> Option<Option<Name>> {
    popup(button, |ui| {
        ui.set_width(320.0);
        let model = workspace.model();
        let schemas = model.schemas.grouped().into_iter().flat_map(|(_, members)| members);
        let entries = schemas.filter(|schema| !schema.is_abstract && offered(schema)).map(|schema| {
            PickerEntry::new(Some(schema.name.clone()), schema.name.as_str())
                .noted(schema.group.as_str())
                .explained(&schema.doc)
        });
        search_or_new(ui, workspace.sources(), entries.collect(), |_| Some(PickerEntry::new(None, "A new component…")))
    })
}

impl Matrix {
    /// The heading of the + column. It shows a component's column, and changes no row.
    pub(super) fn add_column_button(&mut self, ui: &Ui, workspace: &mut Workspace, geometry: &GridGeometry) {
        const NAME: &str = "Add a column";
        let &GridGeometry { view, body, .. } = geometry;
        let rect = Rect::from_x_y_ranges(body.left() - ADD_WIDTH..=body.left(), view.top()..=body.top());
        let button = ui.interact(rect, geometry.id.with(NAME), Sense::CLICK);
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, NAME));
        if button.hovered() {
            ui.painter().rect_filled(rect, 0.0, palette(ui).hovered);
        }
        upright(ui, rect, "add column", palette(ui).accent);
        let button = button.on_hover_text("Show the column of a component that these rows do not have yet");
        let lacks_column = |schema: &Schema| !self.layout.columns.contains(&MatrixColumn::of_component(&schema.name));
        match choose_component(&button, workspace, lacks_column) {
            Some(Some(name)) => self.show_column(workspace, &name),
            Some(None) => prompts::ask_new_component(workspace, Vec::new()),
            None => {}
        }
    }

    /// Gives a component a column, even if it was hidden, and scrolls to it.
    pub(super) fn show_column(&mut self, workspace: &mut Workspace, component: &Name) {
        view_mut(workspace).hidden.remove(&MatrixColumn::of_component(component));
        self.layout.keep(component);
        self.revealed = Some(component.clone());
    }

    /// Opens the list of the cursor's row, as a click on its + does.
    pub(super) fn begin_adding(&mut self) {
        self.is_adding_due = self.range.is_some();
        self.scrolls_to_cursor = true;
    }

    /// A row's +. In a selected row it adds to all selected rows.
    pub(super) fn add_component_button(
        &mut self,
        ui: &mut Ui,
        workspace: &mut Workspace,
        row: usize,
        geometry: &GridGeometry,
    ) {
        let subject = self.layout.rows[row].clone();
        let rect = geometry.row(row).with_min_x(geometry.body.left() - ADD_WIDTH).with_max_x(geometry.body.left());
        let button = ui.interact(rect, geometry.id.with((&subject, "add")), Sense::CLICK);
        let name = || format!("Add a component to {}", workspace.model().label(&subject));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name()));
        let button = button.on_hover_ui(|ui| {
            ui.label(format!("{}   +", name()));
        });
        let colors = palette(ui);
        let is_selected = workspace.selection().contains(&subject);
        let is_in_hand =
            is_selected || ui.rect_contains_pointer(geometry.row(row)) || self.hovered.is_some_and(|at| at.0 == row);
        if is_in_hand {
            ui.painter().rect_filled(rect, 0.0, if button.hovered() { colors.hovered } else { colors.band });
        }
        let color = if is_in_hand { colors.accent } else { colors.weak.gamma_multiply(0.6) };
        elided(ui, rect, Align::Center, &Icon::Plus.unicode().to_string(), theme::small(), color);
        if self.range.is_some_and(|(_, cursor)| cursor.0 == row) && std::mem::take(&mut self.is_adding_due) {
            Popup::open_id(ui.ctx(), Popup::default_response_id(&button));
        }

        let model = workspace.model();
        let targets = if is_selected { workspace.selection().subjects() } else { std::slice::from_ref(&subject) };
        let is_missing = |schema: &Schema| {
            targets.iter().filter_map(|target| model.spec(target)).any(|spec| spec.component(&schema.name).is_none())
        };
        let Some(choice) = choose_component(&button, workspace, is_missing) else { return };
        let targets = targets.to_vec();
        match choice {
            Some(component) => self.add_component(workspace, &targets, &component),
            None => prompts::ask_new_component(workspace, targets),
        }
    }

    fn add_component(&mut self, workspace: &mut Workspace, targets: &[EditSubject], component: &Name) {
        workspace.edit_each(
            &format!("Add {component} to {}", workspace.label_of(targets)),
            targets,
            |draft, subject| draft.add_component(subject, component),
        );
        self.show_column(workspace, component);
        if let [only] = targets {
            self.added = Some((workspace.project().after_last_edit(only), component.clone()));
        }
    }
}
