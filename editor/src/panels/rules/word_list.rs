//! What opens under a word: a searchable list, or a box to type in. A value can also be a field or an expression.

use egui::{Key, RichText, TextEdit, Ui};
use lucide_icons::Icon;
use weft_engine::content::PathSegment;
use weft_engine::prelude::*;
use weft_engine::schema::{Formula, is_valid_name};
use weft_engine::sim::FieldPath;

use super::choices::{self, WordChoices, fits, is_single, is_summable};
use super::phrases::COMPARISONS;
use super::request::RuleRequest;
use super::sentence::{SentenceWord, WordRole, as_vector, is_operand, joined, number_text};
use crate::document::{FieldChange, cell_text, lookup};
use crate::theme::{self, ROW_HEIGHT, palette};
use crate::widgets::{FormSources, PickerEntry, labelled_button, list_row, search_list, search_or_new, select_text};

/// Wide enough for a line of help.
pub(super) const LIST_WIDTH: f32 = 360.0;
const NARROW_WIDTH: f32 = 250.0;
const MAX_SUGGESTIONS: usize = 6;

/// What stands for a value.
#[derive(Clone, Copy, PartialEq, Eq)]
enum ValueSource {
    Fixed,
    Field,
    Expression,
}

/// The list of messages, in which a new name can be typed.
pub(super) fn message_list(ui: &mut Ui, sources: FormSources<'_>, present: &str) -> Option<Name> {
    ui.set_width(LIST_WIDTH);
    search_or_new(ui, sources, choices::messages(sources, present), |name| {
        let entry = PickerEntry::new(name.into(), name).explained("A new message, which a rule or a script can send.");
        (is_valid_name(name) && !sources.vocabulary.messages.contains(name)).then_some(entry)
    })
}

/// The lists of one rule's words.
pub(super) struct WordLists<'a> {
    pub choices: WordChoices<'a>,
    /// The rule's index.
    pub index: usize,
    pub requests: &'a mut Vec<RuleRequest>,
}

impl WordLists<'_> {
    fn set(&mut self, path: &[PathSegment], value: Value) {
        self.requests.push(RuleRequest::set(self.index, path, value));
    }

    /// Sets the item at `path`, or with `is_new` inserts it there.
    fn put_item(&mut self, path: &[PathSegment], value: Value, is_new: bool) {
        match path {
            [list @ .., PathSegment::Index(at)] if is_new => {
                self.requests.push(RuleRequest::change(self.index, list, FieldChange::Insert(*at, value)));
            }
            _ => self.set(path, value),
        }
    }

    fn fill_in(&mut self, path: &[PathSegment]) {
        self.requests.push(RuleRequest::FillIn(self.index, path.to_vec()));
    }

    /// Shows the list of `word`. Returns `Some` once something is chosen.
    pub fn show(&mut self, ui: &mut Ui, word: &SentenceWord) -> Option<()> {
        let sources = self.choices.sources;
        ui.set_width(match word.role {
            WordRole::Comparison { .. } => NARROW_WIDTH,
            _ if word.field.ty == FieldType::Color => NARROW_WIDTH,
            _ => LIST_WIDTH,
        });
        match &word.role {
            WordRole::Message => {
                let message = message_list(ui, sources, word.value.as_text().unwrap_or_default())?;
                self.set(&word.path, Value::Text(message));
            }
            WordRole::Verb => self.action_list(ui, &word.path, &word.field, &word.value)?,
            WordRole::Test => self.condition_list(ui, &word.path, &word.field, &word.value)?,
            WordRole::Target { is_sum, is_smooth } => {
                let is_wanted = |field: &FieldSchema| match (is_sum, is_smooth) {
                    (true, _) => is_summable(field),
                    (_, true) => is_summable(field) || field.ty == FieldType::Color,
                    _ => is_single(field),
                };
                let path = self.field_list(ui, true, &word.value, &is_wanted)?;
                let action = &word.path[..word.path.len() - 1];
                let changed = self.choices.with_field(lookup(&self.choices.writer.rule.value, action)?, &path);
                self.set(action, changed);
                self.fill_in(action);
            }
            WordRole::Comparison { is_ordered } => {
                let entry = |(sign, words): &(&str, &str)| PickerEntry {
                    is_current: word.value.as_text() == Some(sign),
                    ..PickerEntry::new(Value::from(*sign), *words).noted(*sign)
                };
                let offered = if *is_ordered { &COMPARISONS[..] } else { &COMPARISONS[..2] };
                let sign = search_list(ui, sources, offered.iter().map(entry).collect())?;
                self.set(&word.path, sign);
            }
            WordRole::State => self.state_list(ui, word)?,
            WordRole::NewMember(component) => self.member_list(ui, word, component.as_ref())?,
            WordRole::Value { scale, .. } => self.value_list(ui, word, *scale)?,
        }
        Some(())
    }

    /// The kinds of action. With a null `present` the action is new.
    pub fn action_list(
        &mut self,
        ui: &mut Ui,
        path: &[PathSegment],
        schema: &FieldSchema,
        present: &Value,
    ) -> Option<()> {
        ui.set_width(LIST_WIDTH);
        let action = search_list(ui, self.choices.sources, choices::actions(schema, present))?;
        self.put_item(path, action, *present == Value::Null);
        self.fill_in(path);
        Some(())
    }

    /// The kinds of condition, and the fields to compare. With a null `present` the condition is new.
    pub fn condition_list(
        &mut self,
        ui: &mut Ui,
        path: &[PathSegment],
        schema: &FieldSchema,
        present: &Value,
    ) -> Option<()> {
        ui.set_width(LIST_WIDTH);
        let choices = self.choices;
        let (condition, key) = search_or_new(ui, choices.sources, choices.conditions(schema, present), |typed| {
            let entry = PickerEntry::new((choices.comparison(schema, present, typed), "value"), typed);
            is_path(typed).then(|| entry.explained("The field as it is typed."))
        })?;
        self.put_item(path, condition, *present == Value::Null);
        if ["value", "any"].contains(&key) {
            self.fill_in(path);
        } else {
            self.requests.push(RuleRequest::Reveal(self.index, joined(path, key)));
        }
        Some(())
    }

    fn field_list(
        &self,
        ui: &mut Ui,
        is_written: bool,
        present: &Value,
        is_wanted: &dyn Fn(&FieldSchema) -> bool,
    ) -> Option<Name> {
        let mut entries = self.choices.fields(is_written, is_wanted);
        for entry in &mut entries {
            entry.is_current = present.as_text() == Some(&entry.value);
        }
        search_or_new(ui, self.choices.sources, entries, |typed| {
            // A known field that was not offered does not fit. Text is the exception: a rule may append to it.
            let may_fit =
                self.choices.writer.field_at(typed).is_none_or(|it| is_wanted(&it) || it.ty == FieldType::Text);
            (is_path(typed) && may_fit)
                .then(|| PickerEntry::new(typed.into(), typed).explained("The field as it is typed."))
        })
    }

    fn state_list(&mut self, ui: &mut Ui, word: &SentenceWord) -> Option<()> {
        let [list @ .., PathSegment::Index(at)] = &word.path[..] else { return None };
        let rule = self.choices.writer.rule;
        let mut entries = self.choices.values(word)?;
        entries.retain(|entry| entry.value == word.value || !rule.items("states").contains(&entry.value));
        if word.value != Value::Null {
            let words = if rule.items("states").len() == 1 { "any state" } else { "not this state" };
            entries.push(PickerEntry::new(Value::Null, words).explained("Takes the rule out of this state."));
        }
        if entries.is_empty() {
            ui.weak("Type a name, such as idle. The rule then runs only in that state.");
        }
        let state = search_or_new(ui, self.choices.sources, entries, |name| {
            let entry = PickerEntry::new(Value::from(name), name).explained("A new state.");
            rule.states().all(|known| known != name).then_some(entry)
        })?;
        match state {
            Value::Null => self.requests.push(RuleRequest::change(self.index, list, FieldChange::Remove(*at))),
            state => self.put_item(&word.path, state, word.value == Value::Null),
        }
        Some(())
    }

    fn member_list(&mut self, ui: &mut Ui, word: &SentenceWord, component: Option<&Name>) -> Option<()> {
        let schema = component.and_then(|name| self.choices.sources.model.schemas.get(name));
        let fields = schema.iter().flat_map(|schema| &schema.fields).filter(|field| !field.runtime && is_single(field));
        let entry = |field: &FieldSchema| {
            PickerEntry::new((field.name.clone(), field.default.clone()), field.name.as_str()).explained(&field.doc)
        };
        let entries = fields.filter(|field| word.value.get(&field.name).is_none()).map(entry).collect();
        if schema.is_none() {
            ui.weak("Type a name for the value, such as amount.");
        }
        let (name, value) = search_or_new(ui, self.choices.sources, entries, |name| {
            let is_free = is_valid_name(name) && word.value.get(name).is_none() && !["from", "expr"].contains(&name);
            (schema.is_none() && is_free).then(|| PickerEntry::new((name.into(), Value::Int(0)), name))
        })?;
        self.set(&joined(&word.path, &name), value);
        self.requests.push(RuleRequest::Reveal(self.index, joined(&word.path, &name)));
        Some(())
    }

    fn value_list(&mut self, ui: &mut Ui, word: &SentenceWord, scale: f64) -> Option<()> {
        let formula = Formula::of(&word.value);
        let present = match formula {
            Some(Formula::From(_)) => ValueSource::Field,
            Some(Formula::Expr(_)) => ValueSource::Expression,
            None => ValueSource::Fixed,
        };
        let mut source = while_open(ui, "source").unwrap_or(present);
        if word.field.computed {
            ui.horizontal(|ui| {
                let tabs = [
                    (ValueSource::Fixed, "A fixed value", "The same each time"),
                    (ValueSource::Field, "A field", "Whatever a field holds when the rule runs"),
                    (ValueSource::Expression, "An expression", "Worked out in the language of scripts"),
                ];
                for (tab, name, help) in tabs {
                    ui.selectable_value(&mut source, tab, name).on_hover_text(help);
                }
            });
        }
        keep_while_open(ui, "source", source);
        let chosen = ui.push_id(source as u8, |ui| match (source, formula) {
            (ValueSource::Field, _) => {
                let present = word.value.get("from").unwrap_or(&Value::Null);
                let path = self.field_list(ui, false, present, &|field| fits(field, &word.field))?;
                Some(if scale < 0.0 {
                    formula_of("expr", &format!("-{}", in_code(&path)))
                } else {
                    formula_of("from", &path)
                })
            }
            (ValueSource::Expression, formula) => {
                let code = match formula {
                    Some(Formula::Expr(code)) => code.to_owned(),
                    Some(Formula::From(path)) => in_code(path),
                    None if word.value.as_number().is_some() => word.value.to_string(),
                    None => String::new(),
                };
                Some(formula_of("expr", &self.expression_box(ui, &code)?))
            }
            _ if word.field.hint == Some(Hint::Expression) => {
                Some(self.expression_box(ui, word.value.as_text().unwrap_or_default())?.as_str().into())
            }
            (ValueSource::Fixed, formula) => self.fixed_value(ui, word, scale, formula.is_none()),
        });
        if let Some(value) = chosen.inner {
            self.set(&word.path, value);
            if word.path.len() > 2 {
                self.fill_in(&word.path[..2]);
            }
            return Some(());
        }
        self.value_buttons(ui, word, formula.is_none())
    }

    fn fixed_value(&mut self, ui: &mut Ui, word: &SentenceWord, scale: f64, is_fixed: bool) -> Option<Value> {
        let field = &word.field;
        if let Some(mut entries) = self.choices.values(word) {
            if word.path == ["by_tag".into()] {
                entries.insert(0, PickerEntry::new("".into(), "anything"));
            } else if !is_operand(&word.path) && field.ty != FieldType::Entity {
                entries.retain(|entry| entry.value != Value::Null);
            } else if is_operand(&word.path) && field.ty == FieldType::Entity {
                // A value of no fixed type is no link, so it would follow neither an instance nor a rename.
                entries.retain(|entry| entry.value == Value::Null);
            }
            let new = |name: &str| match field.hint {
                Some(Hint::Tag) => Some(PickerEntry::new(name.into(), name).noted("new tag")),
                Some(Hint::State) => Some(PickerEntry::new(name.into(), name).noted("new state")),
                Some(Hint::Animation) => Some(PickerEntry::new(name.into(), name)),
                Some(Hint::Message) if is_valid_name(name) => {
                    Some(PickerEntry::new(name.into(), name).noted("new message"))
                }
                _ => None,
            };
            return search_or_new(ui, self.choices.sources, entries, new);
        }
        if field.ty == FieldType::Color {
            let present = field.convert(&word.value).as_ref().and_then(Color::from_value).unwrap_or(Color::WHITE);
            let mut color = theme::from_content(present);
            ui.spacing_mut().slider_width = NARROW_WIDTH;
            if egui::color_picker::color_picker_color32(ui, &mut color, egui::color_picker::Alpha::OnlyBlend) {
                self.set(&word.path, Value::Color(Color(color.to_srgba_unmultiplied())));
            }
        }
        let present = match (word.value.as_number(), as_vector(&word.value)) {
            _ if !is_fixed => String::new(),
            (Some(number), _) => number_text(number * scale),
            (_, Some(vector)) => format!("{}, {}", vector.x, vector.y),
            _ => cell_text(&word.value),
        };
        let advice = match field.ty {
            FieldType::Int => "A whole number".to_owned(),
            FieldType::Float => "A number".to_owned(),
            FieldType::Vec2 => "Two numbers, as in 0, -16".to_owned(),
            FieldType::Color => "A colour, as in #ffcc00".to_owned(),
            FieldType::Text => "Any text".to_owned(),
            _ => "A number, true, false, two numbers as in 0, -16, or else text".to_owned(),
        };
        let range = match (field.min.map(|min| number_text(min * scale)), field.max.map(|max| number_text(max * scale)))
        {
            (Some(min), Some(max)) => format!(", from {min} to {max}"),
            (Some(min), None) => format!(", at least {min}"),
            (None, Some(max)) => format!(", at most {max}"),
            (None, None) => String::new(),
        };
        let mut typed = while_open(ui, "typed").unwrap_or_else(|| present.clone());
        let is_confirmed = typing_box(ui, "Value", &mut typed, &present, theme::body());
        let parsed = parse_value(field, &typed, scale);
        keep_while_open(ui, "typed", typed.clone());
        let color = if parsed.is_some() || typed.is_empty() { palette(ui).weak } else { palette(ui).error };
        ui.label(RichText::new(format!("{advice}{range}. {}", field.doc.replace('`', ""))).small().color(color));
        parsed.filter(|_| is_confirmed)
    }

    /// A box for an expression, over the fields that its last word may be the start of.
    fn expression_box(&self, ui: &mut Ui, present: &str) -> Option<String> {
        let mut typed = while_open(ui, "typed").unwrap_or_else(|| present.to_owned());
        let is_confirmed = typing_box(ui, "Expression", &mut typed, present, theme::code());
        ui.label(
            RichText::new("As in a script: this.health.current * 2. Enter confirms, and Tab takes the first field.")
                .small()
                .weak(),
        );
        let start = typed.trim_end_matches(|letter: char| letter.is_alphanumeric() || "._".contains(letter)).len();
        let wanted = typed[start..].to_owned();
        let fields =
            self.choices.fields(false, &is_single).into_iter().map(|entry| (in_code(&entry.value), entry.help));
        let fitting = fields
            .filter(|(code, _)| *code != wanted && code.contains(&wanted) && !wanted.starts_with(char::is_numeric));
        ui.spacing_mut().item_spacing.y = 0.0;
        for (index, (code, help)) in fitting.take(MAX_SUGGESTIONS).enumerate() {
            let row = list_row(ui, (Icon::Variable, palette(ui).code.member), &code, "", false).on_hover_text(help);
            if row.clicked() || index == 0 && ui.input(|input| input.key_pressed(Key::Tab)) {
                typed.replace_range(start.., &code);
                let end = typed.chars().count();
                select_text(ui.ctx(), ui.make_persistent_id("Expression"), end..end);
            }
        }
        keep_while_open(ui, "typed", typed.clone());
        (is_confirmed && !typed.trim().is_empty()).then(|| typed.trim().to_owned())
    }

    /// What else can be done with a value: leaving it out, and making it a parameter.
    fn value_buttons(&mut self, ui: &mut Ui, word: &SentenceWord, is_fixed: bool) -> Option<()> {
        let writer = self.choices.writer;
        let mut is_done = false;
        if let [record @ .., PathSegment::Key(_), PathSegment::Key(name)] = &word.path[..] {
            let record = &word.path[..=record.len()];
            if labelled_button(ui, Icon::X, &format!("Leave out {name}")).clicked() {
                let mut rest = lookup(&writer.rule.value, record)?.as_record()?.clone();
                rest.remove(name);
                self.set(record, if rest.is_empty() { Value::Null } else { Value::Record(rest) });
                is_done = true;
            }
        }
        let parameter =
            (is_fixed && word.field.computed && writer.list.owner.subject().is_none()).then(|| parameter_for(word));
        if let Some(field) = parameter.flatten()
            && labelled_button(ui, Icon::SlidersHorizontal, "Make it a parameter")
                .on_hover_text("Each type and instance that has this component can then set the value for itself")
                .clicked()
        {
            self.requests.push(RuleRequest::Parameter(self.index, word.path.clone(), Box::new(field)));
            is_done = true;
        }
        is_done.then_some(())
    }
}

/// A field that can hold a word's value, and has it as its default.
fn parameter_for(word: &SentenceWord) -> Option<FieldSchema> {
    let mut field = word.field.clone();
    if field.ty == FieldType::Any {
        field.ty = match &word.value {
            Value::Bool(_) => FieldType::Bool,
            Value::Int(_) | Value::Float(_) => FieldType::Float,
            Value::Text(_) => FieldType::Text,
            other => as_vector(other).map(|_| FieldType::Vec2)?,
        };
    }
    if field.unit == "%" {
        field.unit = Name::default();
    }
    field.default = field.convert(&word.value).unwrap_or_else(|| field.ty.zero());
    is_single(&field).then_some(field)
}

fn formula_of(key: &str, text: &str) -> Value {
    Value::Record(Record::from([(key, text.into())]))
}

fn is_path(text: &str) -> bool {
    FieldPath::parse(text).is_ok() && text.split('.').all(|step| is_valid_name(step) || step.parse::<usize>().is_ok())
}

/// A field's path as an expression reads it.
fn in_code(path: &str) -> String {
    match path.split('.').next() {
        Some("game" | "msg" | "other") => path.to_owned(),
        _ => format!("this.{path}"),
    }
}

/// The value that a typed text stands for, if it fits the field. A number is typed as `scale` times its value.
fn parse_value(field: &FieldSchema, text: &str, scale: f64) -> Option<Value> {
    let number = |text: &str| {
        let text = text.trim();
        text.strip_suffix(field.unit.as_str())
            .unwrap_or(text)
            .trim()
            .parse::<f64>()
            .ok()
            .filter(|it| (*it as f32).is_finite())
    };
    let is_in_range =
        |number: &f64| field.min.is_none_or(|min| *number >= min) && field.max.is_none_or(|max| *number <= max);
    let single = number(&text.replace(',', ".")).map(|number| number / scale).filter(is_in_range);
    let whole =
        single.filter(|number| number.fract() == 0.0 && number.abs() < 9e15).map(|number| Value::Int(number as i64));
    let single = whole.clone().or(single.map(|number| Value::Float(number as f32)));
    let pair = text.trim().trim_matches(['[', ']', '(', ')']).split_once(',');
    let vector = pair.and_then(|(x, y)| Some(Value::Vec2(Vec2::new(number(x)? as f32, number(y)? as f32))));
    match field.ty {
        FieldType::Int => whole,
        FieldType::Float => single,
        FieldType::Vec2 => vector,
        FieldType::Color => Color::parse(text.trim()).map(Value::Color),
        FieldType::Text => Some(text.into()),
        FieldType::Any if text.trim().is_empty() => None,
        FieldType::Any => {
            let quoted = text.trim().strip_prefix('"').and_then(|text| text.strip_suffix('"'));
            vector.or(single).or(text.trim().parse().ok().map(Value::Bool)).or(Some(quoted.unwrap_or(text).into()))
        }
        _ => None,
    }
}

/// A text box that has the keyboard, with all its text selected at first. Returns whether the text is confirmed: by
/// Enter, or by a press outside the list once it differs from `present`.
fn typing_box(ui: &mut Ui, name: &str, text: &mut String, present: &str, font: egui::FontId) -> bool {
    let id = ui.make_persistent_id(name);
    if while_open::<()>(ui, "box").is_none() {
        select_text(ui.ctx(), id, 0..text.chars().count());
    }
    let edit = TextEdit::singleline(text).id(id).font(font).lock_focus(true).align(egui::Align2::LEFT_CENTER);
    let response = ui.add_sized([ui.available_width(), ROW_HEIGHT], edit).accessible_name(name);
    if response.has_focus() || while_open::<()>(ui, "box").is_some() {
        keep_while_open(ui, "box", ());
    }
    response.request_focus();
    let pressed_at = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.any_pressed()));
    let is_left = pressed_at.is_some_and(|position| ui.ctx().layer_id_at(position) != Some(ui.layer_id()));
    ui.input(|input| input.key_pressed(Key::Enter)) || is_left && text != present
}

/// What [`keep_while_open`] has kept, unless the list has been closed since.
fn while_open<T: Clone + Send + Sync + 'static>(ui: &Ui, name: &str) -> Option<T> {
    let (value, frame) = ui.data(|data| data.get_temp::<(T, u64)>(ui.make_persistent_id(name)))?;
    (frame + 1 >= ui.ctx().cumulative_frame_nr()).then_some(value)
}

fn keep_while_open<T: Clone + Send + Sync + 'static>(ui: &Ui, name: &str, value: T) {
    let frame = ui.ctx().cumulative_frame_nr();
    ui.data_mut(|data| data.insert_temp(ui.make_persistent_id(name), (value, frame)));
}
