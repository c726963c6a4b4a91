//! The settings of the game or of a world, shown while nothing is selected.

use egui::Ui;
use lucide_icons::Icon;
use weft_engine::content::{GAME_FILE, InputBinding, MapPlacement, common_languages};
use weft_engine::prelude::*;

use super::input_actions;
use super::more::{self, Prominence};
use super::rows::{body, field_help, head, heading, plain_edit, symbol_buttons};
use crate::document::{ChangeWords, EditScope, Model, SymbolKind, steps, value_words};
use crate::panels::scope_icon;
use crate::widgets::{
    FieldMark, Form, PickerEntry, Thumbnail, described, dropdown, empty_state, labelled_button, language_entries,
    popup, quoted, row, search_or_new, section,
};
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
            head(ui, |ui| {
                heading(ui, workspace, &picture, name, "World. Select an entity to edit it", |ui, workspace| {
                    symbol_buttons(ui, workspace, &SymbolKind::World.named(name))
                })
            });
            body(ui, |ui| world(ui, workspace, name, file.path()));
        }
        EditScope::Game => {
            head(ui, |ui| heading(ui, workspace, &picture, &model.game.title, "Game settings", |_, _| {}));
            body(ui, |ui| {
                game(ui, workspace);
                section(ui, "Input actions", true, |_| {}, |ui| input_actions::show(ui, workspace));
                section(ui, "Keys of more seats", false, |_| {}, |ui| seats(ui, workspace));
                systems(ui, workspace, file.path(), &model.game.systems);
            });
        }
    }
}

fn world(ui: &mut Ui, workspace: &mut Workspace, name: &Name, file: &str) {
    let model = workspace.model();
    let world = &model.worlds[name];
    let transparent =
        described("transparent", FieldType::Bool, "The world below it shows through, as under a pause menu.");
    setting(ui, workspace, file, &transparent, Value::Bool(world.transparent));
    let menu = described("menu", FieldType::Bool, "It is a menu: saves leave it out, and it cannot be paused.");
    setting(ui, workspace, file, &menu, Value::Bool(world.menu));
    if let Some(location) = &world.map {
        let map = described("map", MapPlacement::field_type(), "Its place among other worlds.");
        setting(ui, workspace, file, &map, location.to_value());
        if ui.button("Take it off the map").clicked() {
            workspace.edit(&format!("Take {name} off the map"), |draft| draft.set_member(file, &[], "map", None));
        }
    }
    systems(ui, workspace, file, &world.systems);
}

fn setting(ui: &mut Ui, workspace: &mut Workspace, file: &str, field: &FieldSchema, value: Value) {
    if let Some(edit) = plain_edit(ui, workspace, "settings", field, &value) {
        let change = ChangeWords::of_edit(&workspace.scope().to_string(), &field.name, &[&value], &edit, value_words);
        workspace.edit_value(&format!("Set {}", field.name), change, |draft| {
            draft.set_member(file, &[], &field.name, Some(edit.applied(field, &value)))
        });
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
        (
            described("icon", ImagePath::field_type(), "An image for the window and the page."),
            model.game.icon.to_value(),
        ),
        (
            described(
                "fonts",
                Vec::<FontPath>::field_type(),
                "Each letter is drawn in the first font that has it: a text's own, then these, then the built-in one.",
            ),
            model.game.fonts.to_value(),
        ),
        (
            described("start", FieldType::World, "The first world."),
            model.game.start.clone().map_or(Value::Null, Value::Text),
        ),
        (
            bounded(described("view", FieldType::Vec2, "The size of what a camera shows at zoom 1."), 8192.0),
            Value::Vec2(model.game.view),
        ),
        (
            bounded(described("tick_rate", FieldType::Float, "How often in a second the game moves on."), 1000.0),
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
    aspect(ui, workspace);
    source_language(ui, workspace);
    if labelled_button(ui, Icon::Puzzle, "Components of the entity game")
        .on_hover_text("It outlives every world: put the score here, and a HUD among its children")
        .clicked()
    {
        workspace.select(EditScope::Game.root());
    }
}

/// Whether the view follows the window's shape, and within which bounds.
fn aspect(ui: &mut Ui, workspace: &mut Workspace) {
    /// From a tablet to a long phone.
    const USUAL_BOUNDS: Vec2 = Vec2::new(1.33, 2.4);
    let bounds = workspace.model().game.aspect;
    let switch = described("fills_window", FieldType::Bool, "The view grows wider or taller in place of black bars.");
    if plain_edit(ui, workspace, "settings", &switch, &Value::Bool(bounds.is_some())).is_some() {
        let (label, value) = match bounds {
            Some(_) => ("Keep the view's shape", None),
            None => ("Let the view fill the window", Some(Value::Vec2(USUAL_BOUNDS))),
        };
        workspace.edit(label, |draft| draft.set_member(GAME_FILE, &[], "aspect", value));
    }
    if let Some(bounds) = bounds {
        let [min, max] = GameSettings::ASPECT_RANGE.map(Some);
        let help = "The narrowest and the widest shape that the view takes, as width over height.";
        setting(
            ui,
            workspace,
            GAME_FILE,
            &FieldSchema { min, max, ..described("aspect", FieldType::Vec2, help) },
            Value::Vec2(bounds),
        );
    }
}

/// The project's languages come first in the list, and then the common ones.
fn source_language(ui: &mut Ui, workspace: &mut Workspace) {
    let model = workspace.model();
    let mut chosen = None;
    let label = row(ui, "language", None, |ui| {
        let button = dropdown(ui, "settings.language", &model.language_label(&model.game.language), None);
        chosen = popup(&button, |ui| {
            let others = common_languages().filter(|(code, _)| model.translations().get(code).is_none());
            let others = others.map(|(code, _)| PickerEntry::new(Name::from(code), model.language_label(code)));
            search_or_new(ui, workspace.sources(), language_entries(&model).chain(others).collect(), |typed| {
                let code = model.check_new_language(typed).ok()?;
                Some(PickerEntry::new(code.clone(), format!("The language with the code {code}")))
            })
        });
    });
    label.on_hover_text("The language that the game is written in, and that it shows unless the player has another.");
    if let Some(code) = chosen {
        let label = format!("game: language to {}", model.language_label(&code));
        workspace.edit(&label, |draft| draft.set_member(GAME_FILE, &[], "language", Some(Value::Text(code))));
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

/// The systems that have a basic setting, and behind More the others.
fn systems(ui: &mut Ui, workspace: &mut Workspace, file: &str, settings: &std::collections::BTreeMap<Name, Record>) {
    let model = workspace.model();
    let mut rows = Vec::new();
    for system in model.program.engine().systems().iter() {
        let is_set = |field: &FieldSchema| {
            is_written(&model, file, system, field) || settings[&system.name].get(&field.name) != Some(&field.default)
        };
        let fields: Vec<_> =
            system.fields.iter().map(|field| (field, Prominence::of(field, || is_set(field)))).collect();
        let has = |wanted: &Prominence| fields.iter().any(|(_, prominence)| prominence == wanted);
        let prominence = [Prominence::Basic, Prominence::Set].into_iter().find(has).unwrap_or(Prominence::BehindMore);
        rows.push(((system, fields, prominence), prominence));
    }
    ui.add_space(4.0);
    more::worded_rows(
        ui,
        "the systems",
        ["More systems", "Fewer systems"],
        &rows,
        |ui, (system, fields, prominence)| {
            let mut show = |ui: &mut Ui, field: &&FieldSchema| {
                system_field(ui, workspace, file, system, field, &settings[&system.name])
            };
            let contents = |ui: &mut Ui| {
                if *prominence == Prominence::Basic {
                    return more::rows(ui, &format!("the system {}", system.name), fields, show);
                }
                for (field, _) in fields {
                    show(ui, field);
                }
            };
            let heading = section(ui, &system.name, *prominence != Prominence::BehindMore, |_| {}, contents);
            if !system.doc.is_empty() {
                heading.on_hover_text(quoted(&system.doc));
            }
        },
    );
}

fn is_written(model: &Model, file: &str, system: &Schema, field: &FieldSchema) -> bool {
    let path = steps(["systems", &system.name, &field.name]);
    model.files.get(file).and_then(|file| file.document()?.get(&path)).is_some()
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
    let is_written = is_written(&model, file, system, field);
    let owner = workspace.scope().to_string();
    let value = values.get(&field.name).unwrap_or(&field.default);
    let mut form = Form::new(workspace.sources(), None, name.clone());
    form.show(ui, field, &[value], if is_written { FieldMark::Overridden } else { FieldMark::Inherited })
        .on_hover_text(field_help(field));
    let Form { edit, is_reverted, .. } = form;
    if let Some(edit) = edit {
        let change = ChangeWords::of_edit(&owner, &name, &[value], &edit, value_words);
        workspace
            .edit_value(&format!("Set {name}"), change, |draft| draft.edit_setting(file, &path, field, value, &edit));
    } else if is_reverted {
        workspace.edit(&format!("{owner}: revert {name}"), |draft| {
            draft.set_member(file, &path, &field.name, None).and_then(|()| draft.prune(file, &path, 1))
        });
    }
}
