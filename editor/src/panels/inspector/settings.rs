//! The settings of the game or of a world, shown while nothing is selected.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::{GAME_FILE, InputBinding, MapPlacement};
use weft_engine::prelude::*;

use super::input_actions;
use super::rows::{heading, plain_row, symbol_buttons};
use crate::document::{EditScope, SymbolKind, steps};
use crate::panels::scope_icon;
use crate::widgets::{FieldMark, Form, Thumbnail, described, empty_state, labelled_button, section};
use crate::workspace::Workspace;

/// Draws the inspector's page of the active scope.
pub fn show(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let scope = workspace.scope();
    let Some(file) = model.files_of(&scope).last() else { return };
    let picture = Thumbnail::Icon(scope_icon(&scope));
    match &scope {
        EditScope::Type(_) | EditScope::Live => empty_state(
            ui,
            Icon::MousePointer2,
            "Select the type or one of its children, in the viewport or the outline.",
        ),
        EditScope::World(name) => {
            heading(ui, workspace, &picture, name, "World. Select an entity to edit it", |ui, workspace| {
                symbol_buttons(ui, workspace, &SymbolKind::World.named(name))
            });
            let world = &model.worlds[name];
            let transparent = described(
                "transparent",
                FieldType::Bool,
                "The worlds below it in the stack show through, as under a pause menu.",
            );
            setting(ui, workspace, file.path(), &transparent, Value::Bool(world.transparent));
            if let Some(location) = &world.map {
                let map = described("map", MapPlacement::field_type(), "Its place among other worlds.");
                setting(ui, workspace, file.path(), &map, location.to_value());
                if ui.button("Take it off the map").clicked() {
                    workspace.edit("Take a world off the map", |draft| draft.set_member(file.path(), &[], "map", None));
                }
            }
            systems(ui, workspace, file.path(), &world.systems);
        }
        EditScope::Game => {
            heading(ui, workspace, &picture, &model.game.title, "Game settings", |_, _| {});
            game(ui, workspace);
            section(ui, "Input actions", true, |_| {}, |ui| input_actions::show(ui, workspace));
            section(ui, "Keys of more seats", false, |_| {}, |ui| seats(ui, workspace));
            systems(ui, workspace, file.path(), &model.game.systems);
        }
    }
}

fn setting(ui: &mut Ui, workspace: &mut Workspace, file: &str, field: &FieldSchema, value: Value) {
    if let Some(new) = plain_row(ui, workspace, "settings", field, &value) {
        workspace.edit(&format!("Set {}", field.name), |draft| draft.set_member(file, &[], &field.name, Some(new)));
    }
}

fn game(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let bounded = |mut field: FieldSchema, max| {
        field.min = Some(1.0);
        field.max = Some(max);
        field
    };
    let mut rows = vec![
        (described("title", FieldType::Text, "The window's title."), Value::Text(model.game.title.clone())),
        (described("icon", ImagePath::field_type(), "A PNG for the window and the page."), model.game.icon.to_value()),
        (
            described("start", FieldType::World, "The first world."),
            model.game.start.clone().map_or(Value::Null, Value::Text),
        ),
        (
            bounded(described("view", FieldType::Vec2, "The size of what a camera shows at zoom 1."), 8192.0),
            Value::Vec2(model.game.view),
        ),
        (
            bounded(described("tick_rate", FieldType::Float, "Ticks in a second."), 1000.0),
            Value::Float(model.game.tick_rate),
        ),
    ];
    let present: indexmap::IndexSet<Name> = model
        .files
        .iter()
        .filter_map(|file| Some(file.path().strip_prefix("addons/")?.split_once('/')?.0.into()))
        .collect();
    if !present.is_empty() {
        let listed = model
            .files
            .get(GAME_FILE)
            .and_then(|file| file.root()?.get("addons"))
            .filter(|list| list.as_list().is_some());
        let addon = FieldSchema::new("item", FieldType::Enum(present.into_iter().collect()));
        rows.push((
            described("addons", FieldType::List(Box::new(addon)), "Laid over the project, in order."),
            listed.cloned().unwrap_or(Value::List(List::default())),
        ));
    }
    for (field, value) in rows {
        setting(ui, workspace, GAME_FILE, &field, value);
    }
    if labelled_button(ui, Icon::Puzzle, "Components of the entity game")
        .on_hover_text("It outlives every world: put the score here, and a HUD among its children")
        .clicked()
    {
        workspace.select(EditScope::Game.root());
    }
}

/// For each seat after the first, the keys of each action.
fn seats(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let key =
        FieldSchema::new("item", FieldType::Enum(InputBinding::keys().map(|key| key.to_string().into()).collect()));
    let fields =
        model.game.actions.keys().map(|action| FieldSchema::new(action, FieldType::List(Box::new(key.clone()))));
    let seat = FieldSchema::new("item", FieldType::Record(fields.collect()));
    let names = |keys: Option<&Vec<InputBinding>>| {
        Value::List(keys.into_iter().flatten().map(|key| key.to_string().as_str().into()).collect())
    };
    let value = model.game.seats.iter().map(|keys| {
        Value::Record(model.game.actions.keys().map(|action| (action.clone(), names(keys.get(action)))).collect())
    });
    let field = described("seats", FieldType::List(Box::new(seat)), "Players who share this keyboard with seat 0.");
    setting(ui, workspace, GAME_FILE, &field, Value::List(value.collect()));
}

/// Systems with settings of their own come first, and open.
fn systems(ui: &mut Ui, workspace: &mut Workspace, file: &str, settings: &std::collections::BTreeMap<Name, Record>) {
    let model = workspace.model();
    let fewest = model.program.engine().systems().iter().map(|system| system.fields.len()).min().unwrap_or(0);
    let (rich, plain): (Vec<_>, Vec<_>) =
        model.program.engine().systems().iter().partition(|system| system.fields.len() > fewest);
    let mut show = |ui: &mut Ui, system: &Schema, is_open| {
        section(
            ui,
            &system.name,
            is_open,
            |_| {},
            |ui| {
                for field in &system.fields {
                    system_field(ui, workspace, file, system, field, &settings[&system.name]);
                }
            },
        );
    };
    ui.add_space(4.0);
    for system in &rich {
        show(ui, system, true);
    }
    section(
        ui,
        "Other systems",
        false,
        |_| {},
        |ui| {
            for system in &plain {
                show(ui, system, false);
            }
        },
    );
}

fn system_field(
    ui: &mut Ui,
    workspace: &mut Workspace,
    file: &str,
    system: &Schema,
    field: &FieldSchema,
    values: &Record,
) {
    let model = workspace.model();
    let path = steps(["systems", &system.name]);
    let name = format!("{}.{}", system.name, field.name);
    let is_written = model.files.get(file).and_then(|file| file.document()?.get(&path)?.get(&field.name)).is_some();
    let value = values.get(&field.name).unwrap_or(&field.default);
    let mut form = Form::new(workspace.sources(), None, name.clone());
    form.show(ui, field, &[value], if is_written { FieldMark::Overridden } else { FieldMark::Inherited })
        .on_hover_text(&field.doc);
    let Form { edit, is_reverted, .. } = form;
    if let Some(edit) = edit {
        workspace.edit(&format!("Set {name}"), |draft| draft.edit_setting(file, &path, field, value, &edit));
    } else if is_reverted {
        workspace.edit(&format!("Revert {name}"), |draft| {
            draft.set_member(file, &path, &field.name, None).and_then(|()| draft.prune(file, &path, 1))
        });
    }
}
