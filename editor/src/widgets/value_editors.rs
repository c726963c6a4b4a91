//! The one-line editor of each field type.

use egui::{Align, Direction, DragValue, Layout, Ui, UiBuilder, vec2};
use lucide_icons::Icon;
use weft_engine::draw::BusMix;
use weft_engine::features::is_authored_hero;
use weft_engine::prelude::*;

use super::translated::{key_entries, language_entries};
use super::{Form, PickerEntry, Thumbnail, dropdown, icon_button, popup, search_long_list, text_field};
use crate::document::{
    EditScope, FieldChange, LayeredRules, NumberAdjustment, RuleOwner, can_become_key, cell_text, parse_typed,
    rounded_number,
};
use crate::theme::ROW_HEIGHT;

const MIXED: &str = "mixed";
const OWN_LANGUAGE: &str = "The game's language";

/// The knots of a story at which a talk can start, after the choice of none.
pub fn knot_entries(model: &Content, story: Option<&str>) -> Vec<PickerEntry<Value>> {
    let knots = story.and_then(|path| model.story(path)).into_iter().flat_map(|story| story.entries());
    let entries = knots.map(|knot| PickerEntry::new(Value::Text(knot.clone()), knot.as_str()));
    std::iter::once(PickerEntry::new("".into(), "its start")).chain(entries).collect()
}

impl Form<'_> {
    /// Shows an editor that fills the remaining width. Returns the new value, if there is one.
    pub(super) fn value_editor(&mut self, ui: &mut Ui, field: &FieldSchema, values: &[&Value]) -> Option<Value> {
        let is_variant = matches!(field.ty, FieldType::Variant(_));
        let shown = |value: &Value| if is_variant { value.get("kind").unwrap_or(value) } else { value }.clone();
        let value = Some(shown(values[0])).filter(|first| values.iter().all(|other| shown(other) == *first));
        match &field.ty {
            FieldType::Bool => {
                let mut is_on = value == Some(Value::Bool(true));
                let checkbox = egui::Checkbox::new(&mut is_on, if value.is_none() { MIXED } else { "" })
                    .indeterminate(value.is_none());
                ui.add(checkbox).accessible_name(self.name()).changed().then_some(Value::Bool(is_on))
            }
            FieldType::Int | FieldType::Float => self.number(ui, field, &self.name(), value.as_ref(), &field.unit),
            FieldType::Vec2 => self.vector(ui, field, values),
            FieldType::Color => self.color(ui, value.as_ref()),
            FieldType::Text => match &self.id_scope {
                Some(scope) => self.id_picker(ui, scope, value.as_ref()),
                None if field.hint == Some(Hint::Template) => self.template(ui, field, value.as_ref()),
                None if field.hint == Some(Hint::Language) => self.language(ui, field, value.as_ref()),
                None => self.text(ui, field, value.as_ref()),
            },
            FieldType::Entity if self.subject.is_some() => {
                let choose = |ui: &mut Ui| {
                    if icon_button(ui, Icon::Pipette, &format!("Pick {} in the viewport", self.name())).clicked() {
                        self.eyedropper = Some(self.path.clone());
                    }
                    self.choice(ui, field, value.as_ref())
                };
                ui.with_layout(Layout::right_to_left(Align::Min), choose).inner
            }
            _ => self.choice(ui, field, value.as_ref()),
        }
    }

    fn number(
        &mut self,
        ui: &mut Ui,
        field: &FieldSchema,
        name: &str,
        value: Option<&Value>,
        unit: &str,
    ) -> Option<Value> {
        let model = self.sources.model;
        let parse = |text: &str| {
            let text = text.trim_end().strip_suffix(unit).unwrap_or(text).trim_end();
            let any_number = FieldSchema::new(name, FieldType::Float);
            parse_typed(model, &EditScope::Game, &any_number, value.unwrap_or(&Value::Null), text).ok()?.as_number()
        };
        let to_value = |number: f64| {
            field.convert(&if field.ty == FieldType::Int {
                Value::Int(number.round() as i64)
            } else {
                Value::Float(number as f32)
            })
        };
        let Some(before) = value.and_then(Value::as_number) else {
            let text = text_field(ui, name, "", MIXED, false)?;
            let Some(adjustment) = NumberAdjustment::parse(&text).ok()? else { return to_value(parse(&text)?) };
            // Each of the mixed numbers changes from its own value.
            if adjustment.apply(1.0).is_some() {
                self.change(FieldChange::Adjust(adjustment));
            }
            return None;
        };
        let is_fine = field.ty == FieldType::Float
            && !unit.starts_with(['p', '°', '%'])
            && before.abs() <= 10.0
            && field.hint != Some(Hint::Position);
        // A `DragValue` grows with its digits, and would push the rest of the row out of the panel.
        let (_, rect) = ui.allocate_space(vec2(ui.available_width(), ROW_HEIGHT));
        let layout = Layout::centered_and_justified(Direction::LeftToRight);
        let mut cell = ui.new_child(UiBuilder::new().max_rect(rect).layout(layout));
        cell.shrink_clip_rect(rect.expand(1.0));
        let id = cell.next_auto_id();
        // Leaving the box confirms its text, so a box that has the focus must hold the exact number.
        let format = |number: f64| match to_value(number) {
            Some(Value::Float(number)) if self.rounds_numbers && !ui.memory(|memory| memory.has_focus(id)) => {
                rounded_number(number)
            }
            value => value.map_or_else(String::new, |value| value.to_string()),
        };
        // A `DragValue` reads its text once more in the frame after Enter, which would apply `*2` twice.
        let was_just_changed = ui.data_mut(|data| data.remove_temp::<bool>(id)).unwrap_or(false);
        let mut number = before;
        let drag = DragValue::new(&mut number)
            .speed(if is_fine {
                0.01
            } else if field.ty == FieldType::Int {
                0.2
            } else {
                1.0
            })
            .update_while_editing(false)
            .custom_parser(|text| parse(text).filter(|_| !was_just_changed))
            .custom_formatter(|number, _| format(number))
            .suffix(if unit.is_empty() { String::new() } else { format!(" {unit}") });
        if cell.add(drag).accessible_name(name).lost_focus() && number != before {
            ui.data_mut(|data| data.insert_temp(id, true));
        }
        if number == before { None } else { to_value(number).filter(|new| Some(new) != value) }
    }

    /// Each axis is an edit of its own, so that setting x leaves each y alone.
    fn vector(&mut self, ui: &mut Ui, field: &FieldSchema, values: &[&Value]) -> Option<Value> {
        let mut axis_field = field.clone();
        axis_field.ty = FieldType::Float;
        ui.spacing_mut().item_spacing.x = 3.0;
        let size = vec2(((ui.available_width() - 3.0) / 2.0).floor(), ROW_HEIGHT);
        for (index, axis) in ["x", "y"].into_iter().enumerate() {
            let name = format!("{}.{axis}", self.name());
            let part = values[0]
                .part(axis)
                .filter(|first| values.iter().all(|other| other.part(axis).as_ref() == Some(first)));
            ui.allocate_ui(size, |ui| {
                self.at(ui, index, |form, ui| {
                    if let Some(new) = form.number(ui, &axis_field, &name, part.as_ref(), "") {
                        form.change(FieldChange::Set(new));
                    }
                });
            });
        }
        None
    }

    fn color(&self, ui: &mut Ui, value: Option<&Value>) -> Option<Value> {
        let before = if let Some(Value::Color(color)) = value { *color } else { Color::WHITE };
        let mut channels = before.0;
        ui.spacing_mut().interact_size.x = 36.0;
        let is_picked = ui
            .color_edit_button_srgba_unmultiplied(&mut channels)
            .accessible_name(format!("{} swatch", self.name()))
            .changed();
        let typed = text_field(ui, &self.name(), &value.map(cell_text).unwrap_or_default(), MIXED, false);
        typed.and_then(|text| Color::parse(&text)).or(is_picked.then_some(Color(channels))).map(Value::Color)
    }

    fn text(&self, ui: &mut Ui, field: &FieldSchema, value: Option<&Value>) -> Option<Value> {
        // What a widget says in one line is confirmed by Enter.
        let is_caption = ["label", "detail", "placeholder"].contains(&field.name.as_str())
            && field.hint == Some(Hint::Template)
            && !value.and_then(Value::as_text).is_some_and(|text| text.contains('\n'));
        let is_multiline = matches!(field.hint, Some(Hint::Multiline | Hint::Template)) && !is_caption;
        let edit = |ui: &mut Ui| {
            let has_names = matches!(
                field.hint,
                Some(
                    Hint::Tag
                        | Hint::Message
                        | Hint::Handled
                        | Hint::Awaited
                        | Hint::Action
                        | Hint::Bus
                        | Hint::BusName
                        | Hint::Animation
                        | Hint::Field
                        | Hint::Knot
                        | Hint::State
                        | Hint::Component
                )
            );
            let list = has_names.then(|| icon_button(ui, Icon::ChevronDown, &format!("Choose {}", self.name())));
            let chosen = list
                .and_then(|list| popup(&list, |ui| search_long_list(ui, self.sources, || self.choices(field, value))));
            let inserted = if field.hint == Some(Hint::Template) { self.template_menu(ui, value) } else { None };
            let typed = text_field(
                ui,
                &self.name(),
                &value.map(cell_text).unwrap_or_default(),
                match value {
                    None => MIXED,
                    Some(_) if field.hint == Some(Hint::Field) => "none",
                    Some(_) => "",
                },
                is_multiline,
            );
            chosen.or(inserted).or(typed.map(|text| text.as_str().into()))
        };
        ui.with_layout(Layout::right_to_left(Align::Min), edit).inner
    }

    /// A text, with a list of the keys that can take its place.
    fn template(&mut self, ui: &mut Ui, field: &FieldSchema, value: Option<&Value>) -> Option<Value> {
        let edit = |ui: &mut Ui| {
            let button = icon_button(ui, Icon::Languages, &format!("Translate {}", self.name()));
            let entries = || {
                let is_literal = value.and_then(Value::as_text).is_some_and(can_become_key);
                let new = PickerEntry::new(None, "Make a key of this text…").explained("So that it can be translated");
                let new = (self.offers_translation && self.path.is_empty() && is_literal).then_some(new);
                let keys = key_entries(self.sources.model, value.and_then(Value::as_text).unwrap_or_default());
                new.into_iter().chain(keys).collect()
            };
            let chosen = popup(&button, |ui| search_long_list(ui, self.sources, entries));
            self.is_translation_wanted |= chosen == Some(None);
            chosen.flatten().map(Value::Text).or(self.text(ui, field, value))
        };
        ui.with_layout(Layout::right_to_left(Align::Min), edit).inner
    }

    fn language(&self, ui: &mut Ui, field: &FieldSchema, value: Option<&Value>) -> Option<Value> {
        let text = match value.and_then(Value::as_text) {
            None => MIXED.into(),
            Some("") => OWN_LANGUAGE.into(),
            Some(code) => self.sources.model.language_label(code),
        };
        let button = dropdown(ui, &self.name(), &text, None);
        popup(&button, |ui| search_long_list(ui, self.sources, || self.choices(field, value)))
    }

    fn choice(&self, ui: &mut Ui, field: &FieldSchema, value: Option<&Value>) -> Option<Value> {
        let (text, picture) = match (value, &field.ty, self.subject) {
            (None, ..) => (MIXED.into(), None),
            (Some(Value::Null), ..) => ("none".into(), None),
            (Some(Value::Text(name)), FieldType::Type, _) => (name.to_string(), Some(Thumbnail::Type(name.clone()))),
            (Some(Value::Text(path)), FieldType::Asset(_), _) => {
                (path.rsplit('/').next().unwrap_or_default().into(), Some(Thumbnail::Asset(path.clone())))
            }
            (Some(Value::Link(id)), _, Some(subject)) => {
                (self.sources.model.label(&subject.scope.subject(id)).into(), None)
            }
            (Some(other), ..) => (other.to_string(), None),
        };
        let button = dropdown(ui, &self.name(), &text, picture.map(|picture| (picture, self.sources)));
        let dropped = button.dnd_release_payload::<Thumbnail>().and_then(|payload| match (&*payload, &field.ty) {
            (Thumbnail::Asset(path), FieldType::Asset(kind)) if kind.accepts(path) => Some(Value::Text(path.clone())),
            (Thumbnail::Type(name), FieldType::Type) => Some(Value::Text(name.clone())),
            _ => None,
        });
        popup(&button, |ui| search_long_list(ui, self.sources, || self.choices(field, value))).or(dropped)
    }

    /// The values that a field can be given from a list.
    pub fn choices(&self, field: &FieldSchema, present: Option<&Value>) -> Vec<PickerEntry<Value>> {
        let is_present = |value: &Value| Some(value.get("kind").unwrap_or(value)) == present;
        self.all_choices(field)
            .into_iter()
            .map(|entry| PickerEntry { is_current: is_present(&entry.value), ..entry })
            .collect()
    }

    fn all_choices(&self, field: &FieldSchema) -> Vec<PickerEntry<Value>> {
        let model = self.sources.model;
        let vocabulary = self.sources.vocabulary;
        let named = |name: &Name| PickerEntry::new(Value::Text(name.clone()), name.as_str());
        let or_none = |entries: Vec<_>| std::iter::once(PickerEntry::new(Value::Null, "none")).chain(entries).collect();
        match (&field.ty, field.hint) {
            (FieldType::Enum(cases), _) => cases.iter().map(named).collect(),
            (FieldType::Variant(cases), _) => cases
                .iter()
                .map(|(kind, members)| {
                    PickerEntry::new(Value::Record(FieldSchema::variant_defaults(kind, members)), kind.as_str())
                })
                .collect(),
            (FieldType::Type, _) => {
                or_none(model.types.keys().map(|name| named(name).pictured(Thumbnail::Type(name.clone()))).collect())
            }
            (FieldType::World, _) => or_none(model.worlds.keys().map(named).collect()),
            (FieldType::Asset(kind), _) => {
                let fitting = model.assets().keys().filter(|path| kind.accepts(path) && path.starts_with("assets/"));
                or_none(
                    fitting
                        .map(|path| {
                            PickerEntry::new(Value::Text(path.clone()), path.trim_start_matches("assets/"))
                                .pictured(Thumbnail::Asset(path.clone()))
                        })
                        .collect(),
                )
            }
            (FieldType::Entity, _) => {
                let others = self
                    .subject
                    .iter()
                    .flat_map(|own| model.specs(&own.scope).keys().map(|id| own.scope.subject(id)).collect::<Vec<_>>());
                or_none(
                    others
                        .map(|other| {
                            PickerEntry::new(Value::Link(other.id.clone()), model.label(&other))
                                .noted(
                                    model
                                        .spec(&other)
                                        .and_then(|spec| spec.type_name.clone())
                                        .unwrap_or_default()
                                        .as_str(),
                                )
                                .pictured(Thumbnail::of(model, &other))
                        })
                        .collect(),
                )
            }
            (_, Some(Hint::Tag)) => vocabulary.tags.iter().map(named).collect(),
            (_, Some(Hint::Message | Hint::Handled | Hint::Awaited)) => vocabulary.messages.iter().map(named).collect(),
            (_, Some(Hint::Language)) => {
                let entries =
                    language_entries(model).map(|entry| PickerEntry::new(Value::Text(entry.value), entry.label));
                std::iter::once(PickerEntry::new("".into(), OWN_LANGUAGE)).chain(entries).collect()
            }
            (_, Some(Hint::Action)) => model.game.actions.keys().map(named).collect(),
            (_, Some(Hint::Bus | Hint::BusName)) => {
                BusMix::BUILT_IN.map(Name::from).iter().chain(&vocabulary.buses).map(named).collect()
            }
            (_, Some(Hint::Animation)) => {
                let spec = self.subject.and_then(|subject| model.spec(subject)).unwrap_or_default();
                let sheets = spec
                    .components
                    .iter()
                    .flat_map(|(_, record)| record.iter())
                    .filter_map(|(_, value)| model.sheet(value.as_text()?));
                sheets.flat_map(|sheet| sheet.animations.keys()).map(named).collect()
            }
            (_, Some(Hint::Knot)) => knot_entries(model, self.story.as_deref()),
            (_, Some(Hint::State)) => {
                let of_entity = self.subject.and_then(|subject| model.rule_owner(subject));
                let spec = self.subject.and_then(|subject| model.spec(subject)).unwrap_or_default();
                // The form's name starts with the component that has the field.
                let component = self.name().split('.').next().map(Name::from).unwrap_or_default();
                let owner = of_entity
                    .filter(|owner| *owner.component() == component && spec.component(&component).is_some())
                    .unwrap_or(RuleOwner::Component(component));
                let list = model.rules_of(&owner);
                list.iter().flat_map(LayeredRules::states).map(|state| named(&state.into())).collect()
            }
            (_, Some(Hint::Component)) => {
                let addable = model.schemas.iter().filter(|schema| !schema.is_abstract && !schema.is_private());
                addable.map(|schema| named(&schema.name).noted(schema.group.as_str()).explained(&schema.doc)).collect()
            }
            (_, Some(Hint::Field)) => {
                self.bindable_fields(field).unwrap_or_else(|| self.field_paths().iter().map(named).collect())
            }
            _ => Vec::new(),
        }
    }

    /// What fits the field of a widget, or `None` if the form is not about a widget.
    fn bindable_fields(&self, field: &FieldSchema) -> Option<Vec<PickerEntry<Value>>> {
        let name = self.name();
        let paths = self.sources.model.bindable_fields(self.subject?, name.split('.').next()?, &field.name)?;
        let entries = paths
            .into_iter()
            .map(|(path, field)| PickerEntry::new(Value::Text(path.clone()), path.as_str()).explained(&field.doc));
        Some(
            std::iter::once(PickerEntry::new("".into(), "none").explained("It follows no field."))
                .chain(entries)
                .collect(),
        )
    }

    /// The field paths that a rule can name: of the subject, of `game`, of the message, and of another entity.
    pub(super) fn field_paths(&self) -> Vec<Name> {
        let model = self.sources.model;
        let paths = |prefix: &str, schema: &Schema| {
            let fields = schema.fields.iter().filter(|field| !field.is_private());
            let parts = |field: &FieldSchema| if field.ty == FieldType::Vec2 { &["", ".x", ".y"][..] } else { &[""] };
            fields
                .flat_map(|field| {
                    parts(field).iter().map(|part| Name::from(format!("{prefix}{}.{}{part}", schema.name, field.name)))
                })
                .collect::<Vec<_>>()
        };
        let of = |prefix: &str, subject: Option<&crate::document::EditSubject>| {
            let spec = subject.and_then(|subject| model.spec(subject)).unwrap_or_default();
            spec.components
                .iter()
                .filter_map(|(name, _)| model.schemas.get(name))
                .flat_map(|schema| paths(prefix, schema))
                .collect::<Vec<_>>()
        };
        let of_messages = ["action", "amount", "normal.x", "normal.y", "result", "animation"]
            .map(|member| format!("msg.{member}").into());
        let mut in_worlds =
            model.worlds.iter().flat_map(|(name, world)| world.entities.values().map(move |spec| (name, spec)));
        let hero = in_worlds.find(|(_, spec)| is_authored_hero(spec, &model.schemas));
        let hero = hero.map(|(world, spec)| EditScope::World(world.clone()).subject(&spec.id));
        let of_others = model.schemas.iter().flat_map(|schema| paths("other.", schema));
        [
            of("", self.subject),
            of("game.", EditScope::Game.root().as_ref()),
            of("hero.", hero.as_ref()),
            of_messages.into(),
            of_others.collect(),
        ]
        .concat()
    }
}
