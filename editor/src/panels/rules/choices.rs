//! What each word's list offers. A list holds only what fits where the word stands.

use weft_engine::content::InputBinding;
use weft_engine::prelude::*;
use weft_engine::schema::Formula;

use super::phrases::{self, ACTIONS, ActionPhrase, MESSAGES, SUBTRACT, TESTS, TWEEN_BY};
use super::sentence::{SentenceWord, SentenceWriter, WordRole, as_vector, is_subtraction, is_tween_by, message_fields};
use crate::document::{EditScope, EditSubject, members_of};
use crate::language::engine_message;
use crate::widgets::{Form, FormSources, PickerEntry, Thumbnail, knot_entries};

/// The messages that a rule can answer.
pub(super) fn messages(sources: FormSources<'_>, present: &str) -> Vec<PickerEntry<Name>> {
    let phrased = MESSAGES.iter().map(|(name, _)| *name).filter(|name| sources.vocabulary.messages.contains(*name));
    let others = sources.vocabulary.messages.iter().map(Name::as_str);
    let names: indexmap::IndexSet<_> = phrased.chain(others).collect();
    let entry = |name: &str| {
        let help = engine_message(name).map_or("A message of this project.", |(help, _)| help);
        let entry = match phrases::message_phrase(name) {
            Some(phrase) => PickerEntry::new(name.into(), phrase).noted(name),
            None => PickerEntry::new(name.into(), name),
        };
        PickerEntry { is_current: name == present, ..entry.explained(help) }
    };
    names.into_iter().map(entry).collect()
}

/// A new action of each kind. It keeps the members of `present` that it has too.
pub(super) fn actions(schema: &FieldSchema, present: &Value) -> Vec<PickerEntry<Value>> {
    let FieldType::Variant(cases) = &schema.ty else { return Vec::new() };
    let mut cases: Vec<_> = cases.iter().collect();
    cases.sort_by_key(|(kind, _)| ACTIONS.iter().position(|(known, ..)| known == kind).unwrap_or(ACTIONS.len()));
    let mut entries = Vec::new();
    for (kind, members) in cases {
        let mut action = FieldSchema::variant_defaults(kind, members);
        for member in members.iter().filter(|member| {
            members_of(schema, present).iter().any(|old| old.name == member.name && old.ty == member.ty)
        }) {
            if let Some(value) = present.get(&member.name).filter(|value| **value != Value::Null) {
                action.set(&member.name, value.clone());
            }
        }
        let is_present = present.get("kind").and_then(Value::as_text) == Some(kind);
        let phrase = ActionPhrase::of(kind, members);
        let entry = |action: Record, verb: &str, help: &str, is_current| {
            let note = if verb == kind.replace('_', " ") || [SUBTRACT.0, TWEEN_BY.0].contains(&verb) {
                ""
            } else {
                kind.as_str()
            };
            PickerEntry { is_current, ..PickerEntry::new(Value::Record(action), verb).noted(note).explained(help) }
        };
        if kind == "tween" {
            let with_goal = |to: Value, by: Value| {
                let mut action = action.clone();
                action.set("to", to);
                action.set("by", by);
                action
            };
            let written = |key| present.get(key).filter(|_| is_present).cloned().unwrap_or_default();
            let is_by = is_tween_by(present);
            let offset = if is_by { written("by") } else { zero_like(&written("to")) };
            entries.push(entry(
                with_goal(written("to"), Value::Null),
                &phrase.verb,
                &phrase.help,
                is_present && !is_by,
            ));
            entries.push(entry(with_goal(Value::Null, offset), TWEEN_BY.0, TWEEN_BY.2, is_by));
            continue;
        }
        if kind != "add" {
            entries.push(entry(action, &phrase.verb, &phrase.help, is_present));
            continue;
        }
        let signed = |sign: i64| {
            let mut action = action.clone();
            match action.get("value") {
                Some(Value::Int(amount)) if *amount != 0 => {
                    action.set("value", Value::Int(amount.saturating_abs() * sign))
                }
                Some(Value::Float(amount)) if *amount != 0.0 => {
                    action.set("value", Value::Float(amount.abs() * sign as f32))
                }
                Some(amount) if sign > 0 && amount.as_number().is_none() => {}
                _ => action.set("value", Value::Int(sign)),
            }
            action
        };
        entries.push(entry(signed(1), &phrase.verb, &phrase.help, is_present && !is_subtraction(present)));
        entries.push(entry(signed(-1), SUBTRACT.0, SUBTRACT.2, is_subtraction(present)));
    }
    entries
}

/// The offset that changes nothing about a value like this one.
fn zero_like(value: &Value) -> Value {
    if as_vector(value).is_some() { Value::Vec2(Vec2::ZERO) } else { Value::Int(0) }
}

/// Whether a field holds one value, which a sentence can show and compare.
pub(super) fn is_single(field: &FieldSchema) -> bool {
    !matches!(field.ty, FieldType::List(_) | FieldType::Record(_) | FieldType::Variant(_) | FieldType::Cells)
}

/// Whether a value can be added to a field.
pub(super) fn is_summable(field: &FieldSchema) -> bool {
    matches!(field.ty, FieldType::Int | FieldType::Float | FieldType::Vec2)
}

/// Whether the value of `source` can stand where `target` is wanted.
pub(super) fn fits(source: &FieldSchema, target: &FieldSchema) -> bool {
    match (&source.ty, &target.ty) {
        (FieldType::Any, _) | (FieldType::Int | FieldType::Float, FieldType::Int | FieldType::Float) => true,
        (_, FieldType::Any) => is_single(source),
        (FieldType::Int | FieldType::Float, FieldType::Text) => {
            matches!(target.hint, None | Some(Hint::Multiline | Hint::Template | Hint::Typed))
        }
        (FieldType::Enum(_), FieldType::Text) => true,
        (source, target) => source == target,
    }
}

/// Offers choices for the words of one rule.
#[derive(Clone, Copy)]
pub(super) struct WordChoices<'a> {
    pub sources: FormSources<'a>,
    pub writer: SentenceWriter<'a>,
}

impl WordChoices<'_> {
    fn subject(&self) -> Option<&EditSubject> {
        self.writer.list.owner.subject()
    }

    /// The fields that `is_wanted` accepts: the owner's, the message's, the game's, and those of other entities.
    /// A rule can only read other entities.
    pub fn fields(&self, is_written: bool, is_wanted: &dyn Fn(&FieldSchema) -> bool) -> Vec<PickerEntry<Name>> {
        let model = self.sources.model;
        let mut entries = Vec::new();
        let mut add = |prefix: &str, note: &str, fields: &[FieldSchema]| {
            let with_params = |field: &FieldSchema| match field.hint {
                Some(Hint::ShaderParams) => {
                    let nested = |param: &FieldSchema| format!("{}.{}", field.name, param.name).into();
                    let params = model.all_shader_params().into_iter();
                    params.map(|param| FieldSchema { name: nested(param), ..param.clone() }).collect()
                }
                _ => vec![field.clone()],
            };
            for field in
                &Vec::from_iter(fields.iter().filter(|field| !field.name.starts_with('_')).flat_map(with_params))
            {
                let axis = FieldSchema::new("axis", FieldType::Float);
                let axes = [(".x", &axis), (".y", &axis)].into_iter().filter(|_| field.ty == FieldType::Vec2);
                for (part, _) in [("", field)].into_iter().chain(axes).filter(|(_, field)| is_wanted(field)) {
                    let path = format!("{prefix}.{}{part}", field.name);
                    let help = if field.doc.is_empty() { field.ty.name() } else { &field.doc };
                    entries.push(PickerEntry::new(path.as_str().into(), &path).noted(note).explained(help));
                }
            }
        };
        let all = || model.schemas.iter().filter(|schema| !schema.is_private() && !schema.is_abstract);
        let of = |subject: Option<&EditSubject>| {
            let spec = subject.and_then(|subject| model.spec(subject));
            // The project's own components are the likeliest, and they are registered last.
            let mut schemas: Vec<_> =
                all().filter(|it| spec.as_ref().is_none_or(|spec| spec.component(&it.name).is_some())).collect();
            schemas.sort_by_key(|it| {
                (
                    it.name != *self.writer.list.owner.component() || subject.is_some(),
                    model.component_file(&it.name).is_none(),
                )
            });
            schemas
        };
        let message = self.writer.rule.message();
        if !is_written {
            add("msg", "the message", &message_fields(message));
        }
        let own = of(self.subject());
        let game = EditScope::Game.root();
        for schema in &own {
            let is_parameter = self.subject().is_none() && schema.name == *self.writer.list.owner.component();
            add(&schema.name, if is_parameter { "parameter" } else { "" }, &schema.fields);
        }
        for schema in of(game.as_ref()).into_iter().filter(|_| self.subject() != game.as_ref()) {
            add(&format!("game.{}", schema.name), "the game", &schema.fields);
        }
        if is_written {
            add("msg", "the message", &message_fields(message));
            return entries;
        }
        let spec = self.subject().and_then(|subject| model.spec(subject));
        let beside = |id: &Name| self.subject().map(|own| own.scope.subject(id));
        for schema in &own {
            for link in
                schema.fields.iter().filter(|field| field.ty == FieldType::Entity && !field.name.starts_with('_'))
            {
                let target = match spec.as_ref().and_then(|spec| spec.component(&schema.name)?.get(&link.name)) {
                    Some(Value::Link(id)) => beside(id),
                    // What an unset link leads to is only known in the game, so it is offered for own components alone.
                    _ if model.component_file(&schema.name).is_some() => None,
                    _ => continue,
                };
                for linked in of(target.as_ref()) {
                    add(&format!("{}.{}.{}", schema.name, link.name, linked.name), "linked", &linked.fields);
                }
            }
        }
        if phrases::has_other_party(message) {
            for schema in of(None) {
                add(&format!("other.{}", schema.name), "the other party", &schema.fields);
            }
        }
        let parent = spec.and_then(|spec| beside(spec.parent.as_ref()?));
        if parent.is_some() || self.subject().is_none_or(|subject| subject.as_type().is_some()) {
            for schema in of(parent.as_ref()) {
                add(&format!("parent.{}", schema.name), "its parent", &schema.fields);
            }
        }
        entries
    }

    /// `owner`, a condition or an action, about the field at `path`. It keeps its value if that fits the field.
    pub fn with_field(&self, owner: &Value, path: &str) -> Value {
        let mut changed = owner.as_record().cloned().unwrap_or_default();
        changed.set("field", path.into());
        if let Some(target) = self.writer.field_at(path).filter(|_| owner.get("kind") == Some(&"tween".into())) {
            for key in ["to", "by", "from"] {
                let is_kept =
                    |value: &Value| *value == Value::Null || Formula::stands_in(value) || target.fit(value).is_ok();
                if !owner.get(key).is_none_or(is_kept) {
                    changed.set(key, if key == "by" { zero_like(&target.default) } else { Value::Null });
                }
            }
        }
        let (Some(target), Some(value)) = (self.writer.field_at(path), owner.get("value")) else {
            return Value::Record(changed);
        };
        let old = owner.get("field").and_then(Value::as_text).and_then(|path| self.writer.field_at(path));
        let is_number = |ty: &FieldType| matches!(ty, FieldType::Int | FieldType::Float);
        let still_fits = match Formula::of(value) {
            Some(_) => true,
            None if value.as_number().is_some() => is_number(&target.ty),
            None => *value != Value::Null && old.is_some_and(|old| old.ty == target.ty && old.hint == target.hint),
        };
        if !still_fits {
            changed.set("value", if target.ty == FieldType::Bool { Value::Bool(true) } else { Value::Null });
        }
        if !is_number(&target.ty) && owner.get("is").and_then(Value::as_text).is_some_and(|is| is.contains(['<', '>']))
        {
            changed.set("is", "==".into());
        }
        Value::Record(changed)
    }

    /// `present`, or else a new condition, as a comparison of the field at `path`.
    pub fn comparison(&self, schema: &FieldSchema, present: &Value, path: &str) -> Value {
        let mut condition = schema.default.as_record().cloned().unwrap_or_default();
        for key in ["field", "is", "value", "not"] {
            if let Some(value) = present.get(key) {
                condition.set(key, value.clone());
            }
        }
        self.with_field(&Value::Record(condition), path)
    }

    /// A new condition of each kind, and a comparison of each field. With each comes the member that is to be filled in.
    pub fn conditions(&self, schema: &FieldSchema, present: &Value) -> Vec<PickerEntry<(Value, &'static str)>> {
        let mut entries = Vec::new();
        for (key, words, help) in TESTS {
            let Some((_, member)) = FieldSchema::find(members_of(schema, present), key) else { continue };
            let is_current = present.get(key).is_some_and(|value| *value != member.default);
            let mut condition = schema.default.as_record().cloned().unwrap_or_default();
            match (key, &member.ty) {
                (_, FieldType::List(item)) => {
                    let first = item.convert(present).unwrap_or_else(|| item.default.clone());
                    condition.set(key, Value::List([first].into_iter().collect()));
                }
                ("chance", _) => condition.set(key, Value::Float(0.5)),
                _ => {}
            }
            let condition = if is_current { present.clone() } else { Value::Record(condition) };
            entries.push(PickerEntry {
                is_current,
                ..PickerEntry::new((condition, key), words).noted(key).explained(help)
            });
        }
        for entry in self.fields(false, &is_single) {
            let PickerEntry { value: path, label, note, help, .. } = entry;
            let is_current = present.get("field").and_then(Value::as_text) == Some(&path);
            let entry = PickerEntry::new((self.comparison(schema, present, &path), "value"), label);
            entries.push(PickerEntry { is_current, note, help, ..entry });
        }
        entries
    }

    /// The values that a word can be given from a list. `None` if its value is typed.
    pub fn values(&self, word: &SentenceWord) -> Option<Vec<PickerEntry<Value>>> {
        let model = self.sources.model;
        let named = |name: &str| PickerEntry::new(Value::from(name), name);
        let entries = match (&word.field.ty, word.field.hint, &word.role) {
            (FieldType::Bool, ..) => [true, false].map(|it| PickerEntry::new(Value::Bool(it), it.to_string())).into(),
            (FieldType::Text, Some(Hint::State), _) => {
                let state = |name: &str| {
                    let count = self.writer.list.rules.iter().filter(|rule| rule.states().any(|it| it == name)).count();
                    named(name).explained(&format!(
                        "{count} {} to it.",
                        if count == 1 { "rule belongs" } else { "rules belong" }
                    ))
                };
                self.writer.list.states().into_iter().map(state).collect()
            }
            (FieldType::Text, Some(Hint::Action), _) => {
                let keys = |keys: &[InputBinding]| keys.iter().map(ToString::to_string).collect::<Vec<_>>().join(", ");
                model.game.actions.iter().map(|(name, bound)| named(name).explained(&keys(bound))).collect()
            }
            (FieldType::Text, Some(Hint::Message | Hint::Handled | Hint::Awaited), _) => {
                let mut all = messages(self.sources, "");
                all.sort_by_key(|entry| engine_message(&entry.value).is_some());
                all.into_iter().map(|entry| named(&entry.value).explained(&entry.help)).collect()
            }
            (FieldType::Text, Some(Hint::Id), WordRole::Value { world, .. }) => {
                let scope = world.clone().map(EditScope::World).or(self.subject().map(|own| own.scope.clone()))?;
                let entry = |id: &Name| {
                    let subject = scope.subject(id);
                    let entry = PickerEntry::new(Value::Text(id.clone()), model.label(&subject)).noted(id.as_str());
                    entry.pictured(Thumbnail::of(model, &subject))
                };
                model.specs(&scope).keys().filter(|id| !id.starts_with('@')).map(entry).collect()
            }
            (FieldType::Text, Some(Hint::Knot), WordRole::Value { world: story, .. }) => {
                knot_entries(model, story.as_deref())
            }
            (FieldType::Text, Some(Hint::Field), _) => self
                .fields(false, &is_single)
                .into_iter()
                .map(|entry| named(&entry.value).explained(&entry.help))
                .collect(),
            (
                FieldType::Text,
                Some(Hint::Tag | Hint::Animation | Hint::Component | Hint::Bus | Hint::BusName | Hint::Language),
                _,
            )
            | (FieldType::Enum(_) | FieldType::Type | FieldType::World | FieldType::Asset(_) | FieldType::Entity, ..) => {
                Form::new(self.sources, self.subject(), String::new()).choices(&word.field, None)
            }
            _ => return None,
        };
        Some(entries.into_iter().map(|entry| PickerEntry { is_current: entry.value == word.value, ..entry }).collect())
    }
}
