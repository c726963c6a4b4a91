//! The rows of a shader's parameters. Each is inherited, set and reverted on its own.

use egui::{RichText, Ui};
use lucide_icons::Icon;
use weft_engine::prelude::*;

use super::rows::field_help;
use crate::document::{EditSubject, LayerStack};
use crate::flows::{scripts, shaders};
use crate::theme::palette;
use crate::widgets::{FieldMark, Form, labelled_button, quoted, row};
use crate::workspace::Workspace;

/// Shows the buttons of the shader, and a row for each parameter, in place of the form of `field`.
pub(super) fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    all: &[LayerStack<'_>],
    (schema, field): (&Schema, &FieldSchema),
) {
    let model = workspace.model();
    let Some([shader_field, _]) = schema.shader_fields() else { return };
    let records: Vec<_> = all.iter().filter_map(|layers| layers.spec.component(&schema.name)).collect();
    let path = records[0].get(shader_field);
    if records.iter().any(|record| record.get(shader_field) != path) {
        ui.weak("These have different shaders.");
        return;
    }
    let file = path.and_then(|path| model.asset(path.as_text()?));
    row(ui, "", None, |ui| {
        ui.horizontal(|ui| {
            if let Some(file) = file {
                let edit = labelled_button(ui, Icon::FileCode, "Edit the shader");
                if edit.on_hover_text("Open its text in a tab beside the worlds").clicked() {
                    scripts::open(workspace, file.path());
                }
            } else if labelled_button(ui, Icon::Plus, "New shader").on_hover_text("Write one for it").clicked() {
                shaders::ask_new_shader_for(workspace, subjects.to_vec(), [schema.name.clone(), shader_field.clone()]);
            }
        });
    });
    let params = model.shader_of(schema, records[0]).map_or(&[][..], |shader| &shader.params);
    let problems = if let [only] = all { only.problems(&schema.name) } else { Vec::new() };
    ui.push_id(&field.name, |ui| {
        for param in params {
            param_row(ui, workspace, subjects, all, (schema, field), param);
        }
    });
    for (problem, _) in problems.iter().filter(|(_, path)| path.first() == Some(&(&field.name).into())) {
        let color = if problem.is_error() { palette(ui).error } else { palette(ui).warning };
        ui.label(RichText::new(quoted(&problem.text)).small().color(color));
    }
    let mut written = all.iter().flat_map(|layers| layers.own_members(schema, field));
    if model.shader_of(schema, records[0]).is_some() {
        let Some(unknown) = written.find(|name| FieldSchema::find(params, name).is_none()) else { return };
        let button = labelled_button(ui, Icon::Trash2, &format!("Remove the value of {unknown}"));
        if button.on_hover_text("The shader has no such parameter").clicked() {
            revert(workspace, subjects, (schema, field), unknown);
        }
    }
}

fn param_row(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    all: &[LayerStack<'_>],
    (schema, field): (&Schema, &FieldSchema),
    param: &FieldSchema,
) {
    let values = all.iter().map(|layers| layers.spec.component(&schema.name)?.get(&field.name)?.get(&param.name));
    let values: Vec<_> = values.map(|value| value.unwrap_or(&param.default)).collect();
    let is_own = all.iter().any(|layers| layers.own_members(schema, field).contains(&&param.name));
    let name = format!("{}.{}.{}", schema.name, field.name, param.name);
    let mut form = Form::new(workspace.sources(), subjects.first(), name.clone());
    let mark = if is_own { FieldMark::Overridden } else { FieldMark::Inherited };
    form.show(ui, param, &values, mark).on_hover_text(field_help(param));
    let Form { edit, is_reverted, .. } = form;
    if let Some(edit) = edit {
        workspace.edit_field(&format!("Set {name}"), subjects, &schema.name, &field.name, &edit.within(&param.name));
    } else if is_reverted {
        revert(workspace, subjects, (schema, field), &param.name);
    }
}

fn revert(workspace: &mut Workspace, subjects: &[EditSubject], (schema, field): (&Schema, &FieldSchema), param: &str) {
    let label = format!("{}: revert {param}", workspace.label_of(subjects));
    workspace
        .edit_each(&label, subjects, |draft, subject| draft.revert_member(subject, &schema.name, &field.name, param));
}
