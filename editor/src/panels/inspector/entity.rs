//! The selected entities or types: what they are made from, their tags, and their components.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::is_editor_generated_id;
use weft_engine::prelude::*;

use super::components;
use super::rows::{body, head, heading, plain_row, symbol_buttons};
use crate::actions::sequence;
use crate::document::{ChangeWords, EditScope, EditSubject, LayerStack, SymbolKind};
use crate::flows::{prompts, renaming};
use crate::theme::palette;
use crate::widgets::{
    PickerEntry, Thumbnail, chip, dropdown, icon_button, labelled, labelled_button, popup, row, search_list, text_field,
};
use crate::workspace::Workspace;

/// `revealed` is the component to scroll to.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject], revealed: &mut Option<Name>) {
    let model = workspace.posed_model();
    let all: Vec<_> = subjects.iter().map(|subject| model.layers(subject)).collect();
    head(ui, |ui| {
        match &all[..] {
            [only] => heading_of_one(ui, workspace, only),
            _ => {
                let title = format!("{} selected", subjects.len());
                heading(ui, workspace, &Thumbnail::Icon(Icon::Boxes), &title, "An edit goes to all of them", |_, _| {})
            }
        }
        components::add_button(ui, workspace, subjects, &all);
        super::keying::notice(ui, workspace, subjects);
    });
    body(ui, |ui| {
        if let [only] = &all[..] {
            own_rows(ui, workspace, only);
        }
        if subjects.iter().all(|subject| Some(subject) != EditScope::Game.root().as_ref()) {
            type_row(ui, workspace, subjects, &all);
        }
        tags_row(ui, workspace, subjects, &all);
        ui.add_space(4.0);
        components::show(ui, workspace, subjects, &all, revealed);
    });
}

fn heading_of_one(ui: &mut Ui, workspace: &mut Workspace, layers: &LayerStack<'_>) {
    let model = workspace.model();
    let subject = &layers.subject;
    let subtitle = match (subject.as_child(), &subject.scope) {
        (Some((parent, _)), _) => format!("Child of {}", model.label(&parent)),
        (None, EditScope::World(world)) => format!("Entity in {world}"),
        (None, EditScope::Type(_)) => "Entity type".into(),
        (None, _) => "Outlives every world".into(),
    };
    heading(ui, workspace, &Thumbnail::of(&model, subject), &model.label(subject), &subtitle, |ui, workspace| {
        if let Some(name) = subject.as_type() {
            symbol_buttons(ui, workspace, &SymbolKind::Type.named(name));
        }
        sequence::ANIMATE.button(ui, workspace);
        let scope =
            layers.spec.type_name.clone().map(EditScope::Type).filter(|scope| *scope != workspace.views().active);
        if let Some(scope) = scope
            && icon_button(ui, Icon::Shapes, "Edit the type with its children").clicked()
        {
            workspace.open(scope);
        }
    });
}

/// The rows that only one entity at a time has.
fn own_rows(ui: &mut Ui, workspace: &mut Workspace, layers: &LayerStack<'_>) {
    let subject = &layers.subject;
    let label = workspace.model().label(subject);
    if subject.as_type().is_none() {
        let mut typed = None;
        row(ui, "name", None, |ui| {
            typed = text_field(ui, "Entity name", layers.spec.name.as_deref().unwrap_or_default(), &label, false)
        })
        .on_hover_text("What the editor calls it");
        if let Some(name) = typed {
            let result = prompts::name_entity(workspace, subject, &name);
            workspace.report(result);
        }
    }
    if matches!(subject.scope, EditScope::World(_)) && subject.as_child().is_none() {
        id_row(ui, workspace, subject);
    }
    if layers.spec.order != 0.0
        && let Some(order) = plain_row(
            ui,
            workspace,
            "entity",
            &FieldSchema::new("order", FieldType::Float),
            &Value::Float(layers.spec.order),
        )
    {
        let change = ChangeWords::of_setting(&label, "order", &Value::Float(layers.spec.order), &order);
        workspace.edit_value("Set the order", change, |draft| {
            draft.set_key(subject, "order", Some(order).filter(|order| order.as_number() != Some(0.0)))
        });
    }
    for name in layers.removed_children() {
        if labelled_button(ui, Icon::RotateCcw, &format!("Bring back the child {name}")).clicked() {
            workspace.edit(&format!("{label}: bring back {name}"), |draft| draft.restore_child(subject, name));
        }
    }
}

fn id_row(ui: &mut Ui, workspace: &mut Workspace, subject: &EditSubject) {
    let is_made_up = subject.id.starts_with('@') || is_editor_generated_id(&subject.id);
    let written = if is_made_up { "" } else { subject.id.as_str() };
    let mut typed = None;
    row(ui, "id", None, |ui| typed = text_field(ui, "Entity id", written, "automatic", false))
        .on_hover_text("Type an id if a script is to find this entity");
    let Some(id) = typed.filter(|id| id != written) else { return };
    renaming::change_id(workspace, subject, &id);
}

fn type_row(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject], all: &[LayerStack<'_>]) {
    let model = workspace.model();
    let made_from = |layers: &LayerStack<'_>| {
        layers.subject.as_type().map_or(layers.spec.type_name.clone(), |name| model.types.get(name)?.base.clone())
    };
    let first = made_from(&all[0]);
    let label = if subjects[0].as_type().is_some() { "extends" } else { "type" };
    let is_mixed = all.iter().any(|other| made_from(other) != first);
    let missing = all[0].written(label).and_then(Value::as_text).map(|name| format!("{name} (missing)"));
    let mut chosen = None;
    row(ui, label, None, |ui| {
        let picture =
            if is_mixed { None } else { first.clone().map(|name| (Thumbnail::Type(name), workspace.sources())) };
        let button = dropdown(
            ui,
            label,
            if is_mixed { "mixed" } else { first.as_deref().or(missing.as_deref()).unwrap_or("none") },
            picture,
        );
        let types = model.types.keys().map(|name| PickerEntry {
            is_current: first.as_ref() == Some(name),
            ..PickerEntry::new(Some(name), name.as_str()).pictured(Thumbnail::Type(name.clone()))
        });
        chosen = popup(&button, |ui| {
            search_list(ui, workspace.sources(), std::iter::once(PickerEntry::new(None, "none")).chain(types).collect())
        });
    });
    if let Some(name) = chosen {
        let words = |name: Option<&Name>| name.map_or("none".into(), Name::to_string);
        let what = format!("{}: {label}", workspace.label_of(subjects));
        let change = ChangeWords { what, from: (!is_mixed).then(|| words(first.as_ref())), to: Some(words(name)) };
        workspace.edit_value("Change the type", change, |draft| {
            draft.to_fit.extend(subjects.iter().cloned());
            draft.edit_each(subjects, |draft, subject| draft.set_type(subject, name))
        });
    }
}

fn tags_row(ui: &mut Ui, workspace: &mut Workspace, subjects: &[EditSubject], all: &[LayerStack<'_>]) {
    let mut change = None;
    row(ui, "tags", None, |ui| {
        ui.horizontal_wrapped(|ui| {
            for tag in all[0].spec.tags.iter().filter(|tag| all.iter().all(|other| other.spec.tags.contains(tag))) {
                let button = chip(ui, tag);
                button.context_menu(|ui| {
                    if ui.button("Rename tag").clicked() {
                        renaming::ask_rename(workspace, SymbolKind::Tag.named(tag));
                    }
                });
                if button.clicked() {
                    change = Some((tag.to_string(), false));
                }
            }
            let added = popup(&icon_button(ui, Icon::Plus, "Add a tag"), |ui| {
                let known = workspace
                    .analysis()
                    .vocabulary()
                    .tags
                    .iter()
                    .map(|tag| PickerEntry::new(tag.to_string(), tag.as_str()));
                crate::widgets::search_or_new(ui, workspace.sources(), known.collect(), |text| {
                    Some(PickerEntry::new(text.to_owned(), text).noted("new tag"))
                })
            });
            if let Some(tag) = added {
                change = Some((tag, true));
            }
        });
    });
    if let Some((tag, is_wanted)) = change {
        workspace.edit_each(
            &format!("{}: {} the tag {tag}", workspace.label_of(subjects), if is_wanted { "add" } else { "remove" }),
            subjects,
            |draft, subject| draft.set_tag(subject, &tag, is_wanted),
        );
    }
    let [only] = all else { return };
    for name in only.unknown_components() {
        ui.colored_label(
            palette(ui).warning,
            labelled(Icon::TriangleAlert, &format!("{name} is no component of this project. It stays in the file.")),
        );
        if ui.button(format!("Remove {name}")).clicked() {
            workspace.edit_each(
                &format!("Remove {name} from {}", workspace.label_of(subjects)),
                subjects,
                |draft, subject| draft.remove_component(subject, name),
            );
        }
    }
}
