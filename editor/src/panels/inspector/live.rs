//! A running entity, with its runtime fields.

use egui::{RichText, Ui};
use lucide_icons::Icon;
use weft_engine::content::{Comparison, Expectation};
use weft_engine::prelude::*;

use super::more::{self, Prominence};
use super::rows::{body, field_help, head, heading};
use crate::document::{EditSubject, LayerStack};
use crate::flows::{playing, rules};
use crate::panels::rules::show_summary;
use crate::theme::palette;
use crate::widgets::{FieldMark, Form, Thumbnail, empty_state, icon_button, section};
use crate::workspace::{Tool, Workspace};

/// Draws the inspector's page of running entities.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject]) {
    let model = workspace.model();
    let subject = &subjects[0];
    let specs: Vec<_> = subjects.iter().filter_map(|subject| model.spec(subject)).collect();
    let source = playing::source_of(workspace, &subject.id);
    let Some(spec) = specs.first() else {
        let name = source.map_or("This entity".into(), |source| model.label(&source));
        return empty_state(
            ui,
            Icon::Ghost,
            &format!("{name} is not in the game at this moment. Use the timeline to go to when it is."),
        );
    };
    let what = match (&source, &spec.type_name) {
        (None, Some(_)) if subjects.len() == 1 => "In the running game only",
        _ => "In the running game",
    };
    head(ui, |ui| {
        heading(ui, workspace, &Thumbnail::of(&model, subject), &model.label_of_all(subjects), what, |ui, workspace| {
            let name = if source.is_some() { "Edit it in its world" } else { "Edit its type" };
            let written = source.clone().or_else(|| spec.type_name.as_deref().map(EditSubject::of_type));
            if written.is_some() && icon_button(ui, Icon::Pencil, name).clicked() {
                workspace.select(written);
            }
        })
    });
    let written = source.or_else(|| spec.type_name.as_deref().map(EditSubject::of_type));
    let layers = written.map(|written| model.layers(&written));
    body(ui, |ui| {
        if !spec.tags.is_empty() {
            ui.weak(format!("Tags: {}", spec.tags.join(", ")));
        }
        for schema in model.schemas.iter().filter(|schema| !schema.is_private()) {
            let records: Vec<_> = specs.iter().filter_map(|spec| spec.component(&schema.name)).collect();
            if records.len() == specs.len() {
                section(
                    ui,
                    &schema.name,
                    true,
                    |_| {},
                    |ui| fields(ui, workspace, subjects, schema, &records, layers.as_ref()),
                );
            }
        }
    });
}

/// `layers` are those of the first entity's source.
fn fields(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    schema: &Schema,
    records: &[&Record],
    layers: Option<&LayerStack<'_>>,
) {
    let is_set = |field: &FieldSchema| {
        layers.is_some_and(|layers| layers.source(schema, field).is_some())
            || is_temporary(workspace, &subjects[0].id, &format!("{}.{}", schema.name, field.name))
    };
    let fields = schema.fields_in_use(records[0]).chain(schema.fields.iter().filter(|field| field.runtime));
    let rows: Vec<_> = fields.map(|field| (field, Prominence::of(field, || is_set(field)))).collect();
    more::rows(ui, &schema.name, &rows, |ui, field| {
        let field = &*workspace.model().typed_field(schema, field, records[0]);
        let values: Vec<_> = records.iter().filter_map(|record| record.get(&field.name)).collect();
        // Until the next tick, a parameter holds what was written in whatever form.
        let params = values.iter().filter(|_| field.hint == Some(Hint::ShaderParams));
        let params: Vec<_> = params.filter_map(|value| field.convert(value)).collect();
        let values = if params.is_empty() { values } else { params.iter().collect() };
        row(ui, workspace, subjects, (&schema.name, field), &values);
    });
}

/// Whether the field at `path` was changed for this run only.
fn is_temporary(workspace: &Workspace, id: &Name, path: &str) -> bool {
    let mut changes = workspace.play().running().into_iter().flat_map(|play| &play.temporary);
    changes.any(|(_, change)| change.entity == *id && change.field == path)
}

fn row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    (component, field): (&Name, &FieldSchema),
    values: &[&Value],
) {
    if super::rows::placed_row(ui, workspace, subjects, field) {
        return;
    }
    let id = &subjects[0].id;
    let path = Name::from(format!("{component}.{}", field.name));
    let Some(play) = workspace.play().running() else { return };
    let is_temporary = is_temporary(workspace, id, &path);
    let step = play.view.run.position();
    let is_layer = component == Tilemap::NAME && field.name == "cells";
    let is_pin = |(at, expected): &(u64, Expectation)| match expected {
        _ if *at != step => false,
        Expectation::Field { entity, field, .. } => {
            entity == id && format!("{field}.").starts_with(&format!("{path}."))
        }
        Expectation::Tile { entity, .. } => entity == id && is_layer,
        _ => false,
    };
    let is_pinned = play.view.run.expectations().iter().any(is_pin);
    let mut form = Form::new(workspace.sources(), subjects.first(), path.to_string());
    form.show(ui, field, values, FieldMark::Running { is_pinned }).on_hover_text(field_help(field));
    let Form { edit, is_pin_toggled, eyedropper, .. } = form;
    if field.hint == Some(Hint::Rules)
        && let Some(owner) = rules::owner_of(workspace, &subjects[0])
    {
        show_summary(ui, workspace, &owner);
    }
    if is_temporary {
        ui.label(RichText::new("Temporary: changed for this run only").small().color(palette(ui).warning));
    }
    if let Some(edit) = edit {
        workspace.edit_field(&format!("Set {path}"), subjects, component, &field.name, &edit);
    } else if let Some(path) = eyedropper {
        if let Some(play) = workspace.play_mut().running_mut() {
            play.view.set_paused(true);
        }
        workspace.tools_mut().set(Tool::Eyedropper { component: component.clone(), field: field.name.clone(), path });
    } else if is_pin_toggled {
        let of_tiles = if is_layer { tile_pins(workspace, id, values[0]) } else { None };
        let new = of_tiles.unwrap_or_else(|| pins(id, &path, values[0]));
        let Some(play) = workspace.play_mut().running_mut() else { return };
        let expectations = play.view.run.expectations_mut();
        expectations.retain(|known| !is_pin(known));
        if !is_pinned {
            expectations.extend(new.into_iter().map(|expected| (step, expected)));
        }
        expectations.sort_by_key(|(at, _)| *at);
    }
}

/// An expectation for each cell that play has changed, so that painting elsewhere does not fail the test.
/// `None` if there are none or too many to list, and the layer is then expected whole.
fn tile_pins(workspace: &Workspace, entity: &Name, value: &Value) -> Option<Vec<Expectation>> {
    const MAX_PINS: usize = 64;
    let written = workspace.project().model().tile_layer(&playing::source_of(workspace, entity)?)?;
    let cells = Cells::from_value(value)?;
    let changed = cells.differences(&written.cells);
    if changed.is_empty() || changed.len() > MAX_PINS {
        return None;
    }
    let expect =
        |cell| Expectation::Tile { entity: entity.clone(), cell, is: Comparison::Equal, tile: cells.get(cell) };
    Some(changed.into_iter().map(expect).collect())
}

/// A number that physics has made is expected to within a unit, so that a harmless change does not fail the test.
fn pins(entity: &Name, field: &str, value: &Value) -> Vec<Expectation> {
    let expect = |is, value| Expectation::Field { entity: entity.clone(), field: field.into(), is, value };
    match value {
        Value::Vec2(vector) => [("x", vector.x), ("y", vector.y)]
            .iter()
            .flat_map(|(axis, part)| pins(entity, &format!("{field}.{axis}"), &Value::Float(*part)))
            .collect(),
        Value::Float(number) if number.fract() != 0.0 => {
            vec![
                expect(Comparison::AtLeast, Value::Float((number - 0.5).floor())),
                expect(Comparison::AtMost, Value::Float((number + 0.5).ceil())),
            ]
        }
        _ => vec![expect(Comparison::Equal, value.to_plain())],
    }
}
