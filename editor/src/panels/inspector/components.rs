//! A section for each component that every selected entity has, generated from its schema.

use egui::{RichText, Ui};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::more::{self, Prominence};
use super::rows::field_help;
use crate::document::{EditScope, EditSubject, LayerStack, Presence, RuleOwner, SymbolKind};
use crate::flows::sequences::keys;
use crate::flows::{prompts, rules, scripts, translations};
use crate::panels::menus;
use crate::panels::rules::show_summary;
use crate::theme::{ROW_HEIGHT, palette};
use crate::widgets::{
    FieldMark, Form, KeyMark, PickerEntry, icon_button, labelled, popup, quoted, search_or_new, section,
};
use crate::workspace::{Command, Tool, Workspace};

/// `revealed` is the component to scroll to. It is cleared once that is done.
pub fn show(
    ui: &mut Ui,
    workspace: &mut Workspace,
    subjects: &[EditSubject],
    all: &[LayerStack<'_>],
    revealed: &mut Option<Name>,
) {
    let model = workspace.model();
    super::door_link::show(ui, workspace, subjects);
    super::tile_rules::open_button(ui, workspace, subjects);
    for schema in model.schemas.iter().filter(|schema| is_shared(all, schema) && !schema.is_private()) {
        let mut is_removed = false;
        let mut is_inspected = false;
        let mut is_script_opened = false;
        let mut is_customised = false;
        let mut are_rules_opened = false;
        let tools = |ui: &mut Ui| {
            ui.spacing_mut().item_spacing.x = 1.0;
            is_removed = icon_button(ui, Icon::X, &format!("Remove {}", schema.name)).clicked();
            is_inspected = model.component_file(&schema.name).is_some()
                && icon_button(ui, Icon::Pencil, &format!("Edit the schema of {}", schema.name)).clicked();
            is_customised = model.behaviour(&schema.name).is_some()
                && icon_button(ui, Icon::Wrench, &format!("Customise {}", schema.name))
                    .on_hover_text(menus::CUSTOMISE_HELP)
                    .clicked();
            is_script_opened = model.scripts().contains_key(&schema.name)
                && icon_button(ui, Icon::FileCode, &format!("Open the script of {}", schema.name)).clicked();
            are_rules_opened = schema.rules.is_some()
                && icon_button(ui, Icon::Workflow, &format!("Open the rules of {}", schema.name)).clicked();
            if let ([_], Presence::Inherited(giver) | Presence::Overridden(giver)) = (all, all[0].presence(schema)) {
                ui.scope(|ui| {
                    ui.set_max_width(ui.available_width() * 0.45);
                    ui.add(egui::Label::new(RichText::new(format!("from {giver}")).small().weak()).truncate())
                });
            }
        };
        let heading = section(ui, &schema.name, true, tools, |ui| fields(ui, workspace, subjects, all, schema));
        heading.context_menu(|ui| {
            menus::component_menu(ui, workspace, &schema.name);
            if model.component_file(&schema.name).is_some() {
                menus::copy_menu(ui, workspace, &SymbolKind::Component.named(&schema.name));
            }
        });
        if revealed.as_ref() == Some(&schema.name) {
            heading.scroll_to_me(Some(egui::Align::Min));
            *revealed = None;
        }
        if !schema.doc.is_empty() {
            heading.on_hover_text(quoted(&schema.doc));
        }
        if is_removed {
            workspace.edit_each(
                &format!("Remove {} from {}", schema.name, workspace.label_of(subjects)),
                subjects,
                |draft, subject| draft.remove_component(subject, &schema.name),
            );
        } else if is_inspected {
            workspace.inspect(SymbolKind::Component.named(&schema.name));
        } else if is_customised {
            menus::customise(workspace, &schema.name);
        } else if is_script_opened {
            scripts::open_for_component(workspace, &schema.name);
        } else if are_rules_opened {
            rules::open(workspace, RuleOwner::Component(schema.name.clone()));
        }
    }
}

fn is_shared(all: &[LayerStack<'_>], schema: &Schema) -> bool {
    all.iter().all(|layers| layers.spec.component(&schema.name).is_some())
}

/// The Add component button.
pub fn add_button(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject], all: &[LayerStack<'_>]) {
    let model = workspace.model();
    let button = ui
        .add_sized([ui.available_width(), ROW_HEIGHT + 2.0], egui::Button::new(labelled(Icon::Plus, "Add component")))
        .accessible_name("Add component")
        .on_hover_text("Give it something more to be or to do");
    let chosen = popup(&button, |ui| {
        let missing = model
            .schemas
            .iter()
            .filter(|schema| !schema.is_abstract && !schema.is_private() && !is_shared(all, schema));
        let entries = missing.map(|schema| {
            PickerEntry::new(Some(&schema.name), schema.name.as_str())
                .noted(schema.group.as_str())
                .explained(&schema.doc)
        });
        search_or_new(ui, workspace.sources(), entries.collect(), |_| Some(PickerEntry::new(None, "A new component…")))
    });
    match chosen {
        Some(Some(name)) => {
            workspace.edit_each(
                &format!("Add {name} to {}", workspace.label_of(subjects)),
                subjects,
                |draft, subject| draft.add_component(subject, name),
            );
            workspace.send(Command::RevealComponent(Some(name.clone())));
        }
        Some(None) => prompts::ask_new_component(workspace, subjects.to_vec()),
        None => {}
    }
}

fn fields(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject], all: &[LayerStack<'_>], schema: &Schema) {
    let records: Vec<_> = all.iter().filter_map(|layers| layers.spec.component(&schema.name)).collect();
    let problems = if let [only] = all { only.problems(&schema.name) } else { Vec::new() };
    let shown: Vec<_> = schema.fields_in_use(records[0]).collect();
    let show_problems = |ui: &mut Ui, is_about: &dyn Fn(Option<&PathSegment>) -> bool| {
        for (problem, _) in problems.iter().filter(|(_, path)| is_about(path.first())) {
            ui.label(RichText::new(quoted(&problem.text)).small().color(if problem.is_error() {
                palette(ui).error
            } else {
                palette(ui).warning
            }));
        }
    };
    let is_set = |field: &FieldSchema| all.iter().any(|layers| layers.source(schema, field).is_some());
    let rows: Vec<_> = shown.iter().map(|&field| (field, Prominence::of(field, || is_set(field)))).collect();
    more::rows(ui, &schema.name, &rows, |ui, field| {
        if field.hint == Some(Hint::ShaderParams) {
            return super::shader_params::show(ui, workspace, subjects, all, (schema, field));
        }
        if super::rows::placed_row(ui, workspace, subjects, field) {
            return;
        }
        if super::tile_rules::replace_row(ui, workspace, subjects, (schema, field)) {
            return show_problems(ui, &|step| step == Some(&(&field.name).into()));
        }
        let values: Vec<_> = records.iter().filter_map(|record| record.get(&field.name)).collect();
        let name = format!("{}.{}", schema.name, field.name);
        let key_mark = super::keying::mark(workspace, subjects, schema, field);
        // Reverting would change the value at rest, which the pose hides.
        let is_posed = workspace.sequence().pose().is_some() && key_mark.is_some_and(KeyMark::is_animated);
        let is_overridden = !is_posed && all.iter().any(|layers| layers.overrides(schema, field));
        let mut form = Form::new(workspace.sources(), subjects.first(), name.clone());
        form.set_owner(field, &schema.fields, records[0]);
        form.key_mark = key_mark;
        form.offers_translation = subjects.iter().all(|subject| subject.scope != EditScope::Live);
        let label =
            form.show(ui, field, &values, if is_overridden { FieldMark::Overridden } else { FieldMark::Inherited });
        let Form { edit, eyedropper, mut is_reverted, is_key_toggled, is_translation_wanted, .. } = form;
        if let (Some(Hint::Rules), [subject]) = (field.hint, subjects) {
            show_summary(ui, workspace, &RuleOwner::Entity(subject.clone(), schema.name.clone()));
        }
        show_problems(ui, &|step| step == Some(&(&field.name).into()));
        if field.ty == FieldType::Asset(AssetKind::Story) {
            super::story::button(ui, workspace, subjects, [schema.name.clone(), field.name.clone()], &values);
        }

        let mut is_applied = false;
        label.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Label, true, format!("{name} label")));
        label.clone().on_hover_ui(|ui| {
            ui.label(field_help(field));
            ui.weak(all[0].describe_source(schema, field));
        });
        label.context_menu(|ui| {
            if is_overridden
                && let [only] = all
                && let Some(target) = only.parent_type()
            {
                is_applied = ui.button(format!("Apply to the type {target}")).clicked();
            }
            is_reverted |= ui.add_enabled(is_overridden, egui::Button::new("Revert")).clicked();
        });
        let owner_and_field = |workspace: &Workspace| {
            (workspace.label_of(subjects), workspace.model().field_label(&schema.name, &field.name))
        };
        if let Some(edit) = edit {
            workspace.edit_field(&format!("Set {name}"), subjects, &schema.name, &field.name, &edit);
        } else if is_key_toggled {
            let ids: Vec<_> = subjects.iter().map(|subject| subject.id.clone()).collect();
            keys::toggle(workspace, &ids, schema, &field.name);
        } else if is_translation_wanted {
            let text = values[0].as_text().unwrap_or_default();
            translations::ask_key_for_text(workspace, subjects, &schema.name, &field.name, text);
        } else if is_reverted {
            let (owner, name) = owner_and_field(workspace);
            workspace.edit_each(&format!("{owner}: revert {name}"), subjects, |draft, subject| {
                draft.revert_field(subject, &schema.name, &field.name)
            });
        } else if is_applied {
            let (owner, name) = owner_and_field(workspace);
            workspace.edit_each(&format!("{owner}: apply {name} to its type"), subjects, |draft, subject| {
                draft.apply_to_type(subject, &schema.name, &field.name)
            });
        } else if let Some(path) = eyedropper {
            workspace.open(subjects[0].scope.clone());
            workspace.select(subjects.to_vec());
            workspace.tools_mut().set(Tool::Eyedropper {
                component: schema.name.clone(),
                field: field.name.clone(),
                path,
            });
        }
    });
    show_problems(ui, &|step| shown.iter().all(|field| step != Some(&(&field.name).into())));
    if shown.is_empty() {
        ui.weak("It has no fields to set.");
    }
}
