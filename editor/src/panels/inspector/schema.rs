//! A component's schema, which can be edited here if the project defines the component.

use egui::{Align, Layout, Ui};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::rows::{body, head, heading, plain_edit, symbol_buttons};
use crate::document::{ChangeWords, FIELD_TYPES, RuleOwner, Symbol, SymbolKind, lookup, steps, value_words};
use crate::flows::{prompts, renaming};
use crate::panels::menus::{customise_button, script_button, show_help};
use crate::panels::rules::show_summary;
use crate::theme::palette;
use crate::widgets::{
    PickerEntry, Thumbnail, chip, described, dropdown, icon_button, labelled, popup, quoted, row, search_list, section,
    text_field,
};
use crate::workspace::{UiError, Workspace};

/// Draws the inspector's page of a component.
pub fn show(ui: &mut Ui, workspace: &mut Workspace, name: &Name) {
    let model = workspace.model();
    let Some(schema) = model.schemas.get(name) else { return };
    let file = model.component_file(name);
    head(ui, |ui| {
        heading(
            ui,
            workspace,
            &Thumbnail::Icon(Icon::Puzzle),
            name,
            match (file, model.behaviour(name)) {
                (Some(_), _) => "Component of this project",
                (None, Some(_)) => "Ready-made behaviour",
                (None, None) => "Built-in component",
            },
            |ui, workspace| {
                if file.is_some() {
                    symbol_buttons(ui, workspace, &SymbolKind::Component.named(name));
                } else if icon_button(ui, Icon::CircleQuestionMark, &format!("Read about {name} in the manual"))
                    .clicked()
                {
                    show_help(workspace, name);
                }
            },
        )
    });
    body(ui, |ui| contents(ui, workspace, schema));
}

fn contents(ui: &mut Ui, workspace: &mut Workspace, schema: &Schema) {
    let model = workspace.model();
    let name = &schema.name;
    let Some(file) = model.component_file(name) else {
        ui.label(quoted(&schema.doc));
        for field in schema.fields.iter().filter(|field| !field.is_private()) {
            row(ui, &field.name, Some(palette(ui).text), |ui| {
                ui.add(egui::Label::new(egui::RichText::new(quoted(&field.doc)).weak()).wrap());
            });
        }
        if schema.rules.is_some() {
            show_summary(ui, workspace, &RuleOwner::Component(name.clone()));
        }
        return customise_button(ui, workspace, name);
    };
    for problem in model.diagnostics.iter().filter(|problem| problem.file == *file.path()) {
        ui.colored_label(
            if problem.is_error() { palette(ui).error } else { palette(ui).warning },
            quoted(&problem.text),
        );
    }
    let mut editor =
        SchemaEditor { workspace, component: name, file: file.path(), root: file.root().unwrap_or(&Value::Null) };
    editor.setting(
        ui,
        &[],
        name,
        text("doc", "What it does. The matrix and the inspector show this.", true),
        &schema.doc.as_str().into(),
    );
    editor.fields(ui, &steps(["fields"]), name, &schema.fields, |field| model.field_symbol(name, field));
    ui.add_space(4.0);
    section(ui, "More", false, |_| {}, |ui| editor.options(ui, schema));
    show_summary(ui, workspace, &RuleOwner::Component(name.clone()));
    script_button(ui, workspace, name);
}

fn text(name: &str, doc: &str, is_long: bool) -> FieldSchema {
    let mut field = described(name, FieldType::Text, doc);
    field.hint = is_long.then_some(Hint::Multiline);
    field
}

fn one_of<'a>(name: &str, cases: impl IntoIterator<Item = &'a str>, doc: &str) -> FieldSchema {
    described(name, FieldType::Enum(cases.into_iter().map(Name::from).collect()), doc)
}

struct SchemaEditor<'a> {
    workspace: &'a mut Workspace,
    component: &'a Name,
    file: &'a Name,
    root: &'a Value,
}

impl SchemaEditor<'_> {
    fn written(&self, path: &[PathSegment], key: &str) -> Option<Value> {
        lookup(self.root, path)?.get(key).cloned()
    }

    fn write(&mut self, path: &[PathSegment], key: &str, value: Option<Value>) {
        let old = self.written(path, key).unwrap_or_default();
        let change = ChangeWords::of_setting(&self.owner_at(path), key, &old, value.as_ref().unwrap_or(&Value::Null));
        self.write_change(path, key, value, change);
    }

    fn write_change(&mut self, path: &[PathSegment], key: &str, value: Option<Value>, change: ChangeWords) {
        // A requirement may bring a shape to each holder of the component.
        let model = self.workspace.model();
        let holders = if key == "requires" { model.holders_of(self.component) } else { Vec::new() };
        self.workspace.edit_value(&format!("Set {key} in {}", self.file), change, |draft| {
            draft.to_fit.extend(holders.into_iter().map(|layers| layers.subject));
            draft.set_member(self.file, path, key, value)
        });
    }

    /// The component or the field that `path` leads to, such as `cargo.tons`.
    fn owner_at(&self, path: &[PathSegment]) -> String {
        let mut owner = self.component.to_string();
        let mut steps = path.iter();
        while let Some(step) = steps.next() {
            if *step != "of".into()
                && let Some(PathSegment::Key(name)) = steps.next()
            {
                owner += &format!(".{name}");
            }
        }
        owner
    }

    /// The row of one key, which is left out of the file while it has its default.
    fn setting(&mut self, ui: &mut Ui, path: &[PathSegment], owner: &str, key: FieldSchema, value: &Value) {
        if let Some(edit) = plain_edit(ui, self.workspace, owner, &key, value) {
            let change = ChangeWords::of_edit(&self.owner_at(path), &key.name, &[value], &edit, value_words);
            self.write_change(
                path,
                &key.name,
                Some(edit.applied(&key, value)).filter(|new| *new != key.default),
                change,
            );
        }
    }

    fn options(&mut self, ui: &mut Ui, schema: &Schema) {
        let model = self.workspace.model();
        let name = &schema.name;
        let others = || {
            model
                .schemas
                .iter()
                .filter(|other| other.name != *name && !other.is_private())
                .map(|other| other.name.as_str())
        };
        self.setting(
            ui,
            &[],
            name,
            text("group", "The heading that it stands under in the matrix.", false),
            &schema.group.as_str().into(),
        );
        let bases = std::iter::once("none").chain(others().filter(|other| model.definition_file(other).is_some()));
        self.setting(
            ui,
            &[],
            name,
            one_of("extends", bases, "It has that component's fields and handlers, and takes its place."),
            &self.written(&[], "extends").unwrap_or("none".into()),
        );
        self.setting(
            ui,
            &[],
            name,
            described("abstract", FieldType::Bool, "It only lends its fields to those that extend it."),
            &Value::Bool(schema.is_abstract),
        );
        let persists = "A world remembers the changes to it, and the removal of its entity, even over a restart.";
        // An inherited `true` needs a written `false`, so the default here is the base's.
        let inherited =
            schema.ancestors.first().and_then(|base| model.schemas.get(base)).is_some_and(|base| base.persists);
        let key = FieldSchema { default: Value::Bool(inherited), ..described("persists", FieldType::Bool, persists) };
        self.setting(ui, &[], name, key, &Value::Bool(schema.persists));
        self.setting(
            ui,
            &[],
            name,
            described(
                "priority",
                FieldType::Int,
                "Of an entity's components, one with a higher number reacts to a message first.",
            ),
            &Value::Int(schema.priority),
        );
        self.setting(
            ui,
            &[],
            name,
            one_of("sync", ["none", "all", "owner"], "Who is told of its changes over a network."),
            &schema.sync.name().into(),
        );
        self.setting(
            ui,
            &[],
            name,
            one_of(
                "keep",
                ["saves", "settings"],
                "On game, settings stay out of saves and outlive a load or a new game.",
            ),
            &schema.keep.name().into(),
        );
        let requires = described(
            "requires",
            FieldType::List(Box::new(one_of("item", others(), ""))),
            "Components that are added along with it.",
        );
        self.setting(
            ui,
            &[],
            name,
            requires,
            &self
                .written(&[], "requires")
                .filter(|list| list.as_list().is_some())
                .unwrap_or(Value::List(List::default())),
        );
    }

    /// `path` leads to an object of field definitions.
    fn fields(
        &mut self,
        ui: &mut Ui,
        path: &[PathSegment],
        owner: &str,
        fields: &[FieldSchema],
        symbol_of: impl Fn(&FieldSchema) -> Symbol,
    ) {
        for field in fields {
            let symbol = symbol_of(field);
            let inner_path = [path, &[(&field.name).into()]].concat();
            if self.written(path, &field.name).is_none() {
                row(ui, &field.name, None, |ui| {
                    let source = if field.hint == Some(Hint::State) { "for its rules" } else { "inherited" };
                    ui.weak(format!("{}, {source}", field.ty.name()));
                });
                continue;
            }
            let mut clicked = (false, false);
            let tools = |ui: &mut Ui| {
                ui.spacing_mut().item_spacing.x = 1.0;
                clicked = (
                    icon_button(ui, Icon::Trash2, &format!("Delete field {}", field.name)).clicked(),
                    icon_button(ui, Icon::Pencil, &format!("Rename field {}", field.name)).clicked(),
                );
                ui.weak(field.ty.name());
            };
            section(ui, &field.name, fields.len() <= 4, tools, |ui| {
                self.definition(ui, &inner_path, &symbol.to_string(), field)
            });
            match clicked {
                (true, _) => prompts::ask_delete(self.workspace, symbol),
                (_, true) => renaming::ask_rename(self.workspace, symbol),
                _ => {}
            }
        }
        let definition = Value::Record(Record::from([("type", "float".into())]));
        self.adder(ui, SymbolKind::Field(owner.into()), path, move |list, name| {
            crate::document::record(list).set(name, definition.clone())
        });
    }

    /// A button that asks for a name, and then lets `add` change the value at `path`.
    fn adder(&mut self, ui: &mut Ui, kind: SymbolKind, path: &[PathSegment], add: impl Fn(&mut Value, &str) + 'static) {
        let (SymbolKind::Field(owner) | SymbolKind::Case(owner)) = &kind else { return };
        let title = format!("New {kind} of {owner}");
        let file = self.file.clone();
        let path = path.to_vec();
        if ui
            .button(labelled(
                Icon::Plus,
                if path.last() == Some(&"variants".into()) {
                    "Add kind"
                } else if matches!(kind, SymbolKind::Case(_)) {
                    "Add value"
                } else {
                    "Add field"
                },
            ))
            .accessible_name(&title)
            .clicked()
        {
            prompts::ask_name(self.workspace, kind, &title.clone(), "", move |workspace, name| {
                workspace
                    .try_edit(&format!("{title}: {name}"), |draft| draft.at(&file, &path).map(|value| add(value, name)))
            });
        }
    }

    fn definition(&mut self, ui: &mut Ui, path: &[PathSegment], owner: &str, field: &FieldSchema) {
        let mut chosen = None;
        row(ui, "type", None, |ui| {
            let button = dropdown(
                ui,
                &format!("{owner}{}.type", if path.last() == Some(&"of".into()) { ".of" } else { "" }),
                field.ty.name(),
                None,
            );
            chosen = popup(&button, |ui| {
                search_list(
                    ui,
                    self.workspace.sources(),
                    FIELD_TYPES.iter().map(|(name, note)| PickerEntry::new(*name, *name).noted(*note)).collect(),
                )
            });
        });
        if let Some(ty) = chosen.filter(|ty| *ty != field.ty.name()) {
            self.workspace.edit(&format!("{owner}: type {} to {ty}", field.ty.name()), |draft| {
                draft.retype_field(self.file, path, ty)
            });
        }
        let inner = |key: &str| [path, &[key.into()]].concat();
        match &field.ty {
            FieldType::Enum(cases) => self.cases(ui, &inner("values"), owner, cases),
            FieldType::Asset(_) => self.setting(
                ui,
                path,
                owner,
                one_of(
                    "kind",
                    ["any", "image", "font", "sound", "tileset", "tile_rules", "sequence", "shader", "story"],
                    "Which files fit.",
                ),
                &self.written(path, "kind").unwrap_or("any".into()),
            ),
            FieldType::List(item) => {
                section(ui, "each item", true, |_| {}, |ui| self.definition(ui, &inner("of"), owner, item));
            }
            FieldType::Record(members) => self.fields(ui, &inner("fields"), owner, members, |member| {
                SymbolKind::Field(owner.into()).named(&member.name)
            }),
            FieldType::Variant(cases) => self.variants(ui, &inner("variants"), owner, cases),
            _ => {}
        }
        let mut default = field.clone();
        default.name = "default".into();
        default.doc = "Its value where none is written.".into();
        if !matches!(field.ty, FieldType::Entity | FieldType::Record(_))
            && let Some(edit) = plain_edit(ui, self.workspace, owner, &default, &field.default)
        {
            let change = ChangeWords::of_edit(owner, "default", &[&field.default], &edit, value_words);
            self.write_change(path, "default", Some(edit.applied(field, &field.default)), change);
        }
        if matches!(field.ty, FieldType::Int | FieldType::Float | FieldType::Vec2) {
            self.range(ui, path, owner, field);
            self.setting(ui, path, owner, text("unit", "Shown after the number.", false), &field.unit.as_str().into());
        }
        let hints = std::iter::once("none")
            .chain(Hint::KEYWORDS.iter().filter(|(_, hint)| hint.fits(&field.ty)).map(|(name, _)| *name));
        if hints.clone().count() > 1 {
            self.setting(
                ui,
                path,
                owner,
                one_of("hint", hints, "What it means, so that the editor can offer a handle or a list of names."),
                &self.written(path, "hint").unwrap_or("none".into()),
            );
        }
        if path.last() != Some(&"of".into()) {
            self.setting(ui, path, owner, text("doc", "What it means.", false), &field.doc.as_str().into());
            self.setting(
                ui,
                path,
                owner,
                described("runtime", FieldType::Bool, "Only the running game writes it."),
                &Value::Bool(field.runtime),
            );
        }
        if path.len() == 2 {
            let help = "The inspector keeps it behind More, until it is set.";
            self.setting(ui, path, owner, described("advanced", FieldType::Bool, help), &Value::Bool(field.advanced));
            if matches!(field.hint, Some(Hint::Size | Hint::Radius | Hint::Offset)) {
                let key =
                    described("fits_picture", FieldType::Bool, "It follows the entity's picture, until it is set.");
                self.setting(ui, path, owner, key, &Value::Bool(field.fits_picture));
            }
        }
    }

    fn range(&mut self, ui: &mut Ui, path: &[PathSegment], owner: &str, field: &FieldSchema) {
        for (key, bound) in [("min", field.min), ("max", field.max)] {
            let mut typed = None;
            row(ui, key, None, |ui| {
                typed = text_field(
                    ui,
                    &format!("{owner}.{key}"),
                    &bound.map(|bound| bound.to_string()).unwrap_or_default(),
                    "no limit",
                    false,
                )
            });
            match typed.as_deref().map(|text| (text.trim(), text.trim().replace(',', ".").parse::<f32>())) {
                Some(("", _)) => self.write(path, key, None),
                Some((_, Ok(number)))
                    if [field.min, field.max][usize::from(key == "min")].is_some_and(|other| {
                        (f64::from(number) > other) == (key == "min") && f64::from(number) != other
                    }) =>
                {
                    self.workspace.shell_mut().show_error(UiError::MinAboveMax);
                }
                Some((_, Ok(number))) if number.is_finite() => self.write(path, key, Some(Value::Float(number))),
                Some((text, _)) => self.workspace.shell_mut().show_error(UiError::NotANumber(text.into())),
                None => {}
            }
        }
    }

    fn cases(&mut self, ui: &mut Ui, path: &[PathSegment], owner: &str, cases: &[Name]) {
        row(ui, "values", None, |ui| {
            ui.horizontal_wrapped(|ui| {
                for symbol in cases.iter().map(|case| SymbolKind::Case(owner.into()).named(case)) {
                    let button = if cases.len() > 1 { chip(ui, &symbol.name) } else { ui.button(symbol.name.as_str()) };
                    button.context_menu(|ui| {
                        if ui.button("Rename value").clicked() {
                            renaming::ask_rename(self.workspace, symbol.clone());
                        }
                    });
                    match button.clicked() {
                        true if cases.len() > 1 => prompts::ask_delete(self.workspace, symbol),
                        true => renaming::ask_rename(self.workspace, symbol),
                        false => {}
                    }
                }
                self.adder(ui, SymbolKind::Case(owner.into()), path, |list, name| {
                    crate::document::items(list).push(name.into())
                });
            });
        });
    }

    fn variants(&mut self, ui: &mut Ui, path: &[PathSegment], owner: &str, cases: &[(Name, Vec<FieldSchema>)]) {
        for (case, members) in cases {
            let symbol = SymbolKind::Case(owner.into()).named(case);
            let inner_path = [path, &[case.into()]].concat();
            let inner = symbol.to_string();
            ui.push_id(case, |ui| {
                ui.horizontal(|ui| {
                    ui.label(format!("kind {case}"));
                    ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                        symbol_buttons(ui, self.workspace, &symbol)
                    });
                });
                ui.indent("members", |ui| {
                    self.fields(ui, &inner_path, &inner, members, |member| {
                        SymbolKind::Field(inner.as_str().into()).named(&member.name)
                    })
                });
            });
        }
        self.adder(ui, SymbolKind::Case(owner.into()), path, |cases, name| {
            crate::document::record(cases).set(name, Value::Record(Record::default()))
        });
    }
}
