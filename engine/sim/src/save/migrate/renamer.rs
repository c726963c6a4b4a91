//! Rewrites the names inside saved values to the current ones. A field's type and hint say which text is a name.

use smol_str::format_smolstr;
use weft_content::{Content, NameKind, RenameMap, TranslationCall};
use weft_data::schema::{Field as _, FieldSchema, FieldType, Formula, Hint, Name, Record, Schema, Value};
use weft_data::template::{TemplateNameKind, names_in_template};

use crate::entities::diff::CELLS_KEY;
use crate::entities::field_path::{FieldPath, PathSubject};
use crate::entities::ids::{root_of, with_root};
use crate::messages::message::Message;

/// Applies the log of renames to saved values.
#[derive(Clone, Copy)]
pub(crate) struct Renamer<'a> {
    pub renames: &'a RenameMap,
    pub content: &'a Content,
    /// The world in which an id is looked up, unless a sibling field names another.
    pub world: &'a str,
    /// The sheets in which an animation is looked up, the likeliest first.
    pub sheets: &'a [Name],
}

/// The fields of a record, with the qualified names under which the log of renames may know their owner.
struct MemberScope<'a> {
    fields: &'a [FieldSchema],
    /// A component followed by all that it extends, or the field that has these members.
    owners: Vec<Name>,
}

impl<'a> MemberScope<'a> {
    fn of(schema: &'a Schema) -> Self {
        Self {
            fields: &schema.fields,
            owners: std::iter::once(&schema.name).chain(&schema.ancestors).cloned().collect(),
        }
    }

    fn nested(fields: &'a [FieldSchema], owners: &[Name]) -> Self {
        Self { fields, owners: owners.to_vec() }
    }
}

/// Each of `owners` with `.step` appended.
fn qualified(owners: &[Name], step: &str) -> Vec<Name> {
    owners.iter().map(|owner| format_smolstr!("{owner}.{step}")).collect()
}

impl<'a> Renamer<'a> {
    /// Renames within the saved fields of a component. `base` is the record that they will be applied to.
    pub fn component(self, schema: &Schema, saved: &Record, base: &Record) -> Record {
        self.record(&MemberScope::of(schema), saved, Some(base))
    }

    /// Renames within a saved value that belongs to no component, by its type.
    pub fn field(self, field: &FieldSchema, saved: &Value) -> Value {
        self.value(field, field.hint, &[], saved)
    }

    fn owned_name(self, kind: NameKind, owners: &[Name], name: &str) -> Name {
        owners.iter().find_map(|owner| self.renames.find(kind, owner, name)).cloned().unwrap_or_else(|| name.into())
    }

    /// The current name of a member, with its schema if it still has one.
    fn member<'f>(self, members: &MemberScope<'f>, name: &str) -> (Name, Option<&'f FieldSchema>) {
        let name = self.owned_name(NameKind::Field, &members.owners, name);
        match FieldSchema::find(members.fields, &name) {
            Some((_, field)) => (field.name.clone(), Some(field)),
            None => (name, None),
        }
    }

    fn record(self, members: &MemberScope<'_>, saved: &Record, base: Option<&Record>) -> Record {
        let named: Vec<_> = saved.iter().map(|(key, value)| (self.member(members, key), value)).collect();
        let saved_text = |wanted: &FieldSchema| {
            named.iter().find(|((name, _), _)| *name == wanted.name).and_then(|(_, value)| value.as_text())
        };
        let world = members.fields.iter().find(|field| field.ty == FieldType::World).and_then(|field| {
            let authored = || Some(base?.get(&field.name)?.as_text()?.into());
            saved_text(field).map(|name| self.renames.world(name, self.content)).or_else(authored)
        });
        let subject = members.fields.iter().find(|field| field.hint == Some(Hint::Field)).and_then(saved_text);
        let message = members.fields.iter().find(|field| field.hint == Some(Hint::Message)).and_then(saved_text);
        let inner = Renamer { world: world.as_deref().unwrap_or(self.world), ..self };
        let rename_member = |((name, field), value): &((Name, Option<&FieldSchema>), &Value)| {
            let value = match (field, subject) {
                (Some(field), Some(subject)) if field.hint == Some(Hint::Operand) => self.at_path(subject, value).1,
                (Some(field), _) if field.ty == FieldType::Any && message == Some("play") => {
                    let mut data = self.untyped(value);
                    if let Value::Record(data) = &mut data {
                        rename_text(data, "animation", |name| self.animation(name));
                    }
                    data
                }
                (Some(field), _) => {
                    let hint = if field.names_entity(members.fields) { Some(Hint::Id) } else { field.hint };
                    inner.value(field, hint, &qualified(&members.owners, name), value)
                }
                (None, _) => (*value).clone(),
            };
            (name.clone(), value)
        };
        named.iter().map(rename_member).collect()
    }

    /// `owners` are the qualified names of the field itself.
    fn value(self, field: &FieldSchema, hint: Option<Hint>, owners: &[Name], saved: &Value) -> Value {
        match (&field.ty, saved) {
            (FieldType::List(item), Value::List(items)) => {
                Value::List(items.iter().map(|value| self.value(item, item.hint.or(hint), owners, value)).collect())
            }
            // The field has become a list.
            (FieldType::List(item), _) => self.value(item, item.hint.or(hint), owners, saved),
            (FieldType::Record(fields), Value::Record(record)) => {
                Value::Record(self.record(&MemberScope::nested(fields, owners), record, None))
            }
            (FieldType::Variant(cases), Value::Record(record)) => {
                let kind = record.get("kind").and_then(Value::as_text).unwrap_or_default();
                let kind = self.owned_name(NameKind::Value, owners, kind);
                let fields = cases.iter().find(|(case, _)| *case == kind).map_or(&[][..], |(_, fields)| fields);
                let mut record = self.record(&MemberScope::nested(fields, &qualified(owners, &kind)), record, None);
                record.set("kind", Value::Text(kind));
                Value::Record(record)
            }
            (FieldType::Enum(_), Value::Text(case)) => Value::Text(self.owned_name(NameKind::Value, owners, case)),
            (FieldType::Type, Value::Text(name)) => Value::Text(self.renames.entity_type(name, self.content)),
            (FieldType::World, Value::Text(name)) => Value::Text(self.renames.world(name, self.content)),
            (FieldType::Text, Value::Text(text)) => Value::Text(self.hinted(hint, text)),
            (FieldType::Cells, _) if saved.get(CELLS_KEY).is_none() => saved.clone(),
            _ => self.untyped(saved),
        }
    }

    fn hinted(self, hint: Option<Hint>, text: &str) -> Name {
        match hint {
            Some(Hint::Tag) => self.renames.name(NameKind::Tag, text),
            Some(Hint::Message | Hint::Handled | Hint::Awaited) => self.renames.name(NameKind::Message, text),
            Some(Hint::Action) => self.renames.name(NameKind::Action, text),
            Some(Hint::Bus | Hint::BusName) => self.renames.name(NameKind::Bus, text),
            Some(Hint::Id) => self.id(text),
            Some(Hint::Animation) => self.animation(text),
            Some(Hint::Field) => self.at_path(text, &Value::Null).0,
            Some(Hint::Template) => self.template(text),
            Some(Hint::Component) => self.renames.component(text, self.content),
            Some(Hint::Expression) => self.expression(text),
            _ => self.renames.name(NameKind::Asset, text),
        }
    }

    fn id(self, id: &str) -> Name {
        with_root(id, &self.renames.within(NameKind::Id, self.world, root_of(id)))
    }

    fn animation(self, name: &str) -> Name {
        self.renames.animation(self.sheets, name, self.content)
    }

    fn template(self, text: &str) -> Name {
        let mut renamed = text.to_owned();
        for name in names_in_template(text).into_iter().rev() {
            let current = match name.kind {
                TemplateNameKind::Field => self.at_path(name.text, &Value::Null).0,
                TemplateNameKind::Icon => self.renames.name(NameKind::Asset, name.text),
                TemplateNameKind::Action => self.renames.name(NameKind::Action, name.text),
                TemplateNameKind::Translation => self.translation(name.text).into(),
            };
            renamed.replace_range(name.range, &current);
        }
        renamed.into()
    }

    /// Renames the keys, fields and actions in all after the `@` of a placeholder.
    fn translation(self, placeholder: &str) -> String {
        let mut renamed = placeholder.to_owned();
        let Ok(call) = TranslationCall::parse(placeholder) else { return renamed };
        let keys = call.keys().filter(|key| key.field.is_none());
        let keys = keys.map(|key| (key.start, self.renames.name(NameKind::Key, key.start)));
        let fields = call.fields().map(|path| (path, self.at_path(path, &Value::Null).0));
        let actions = call.actions().map(|action| (action, self.renames.name(NameKind::Action, action)));
        let mut changes: Vec<_> = keys.chain(fields).chain(actions).collect();
        changes.sort_by_key(|(old, _)| std::cmp::Reverse(old.as_ptr()));
        for (old, new) in changes {
            renamed.replace_range(TranslationCall::range_of(old, placeholder), &new);
        }
        renamed
    }

    /// Renames in each run of names and dots that is a field of `this`, `other`, `hero` or `game`.
    fn expression(self, text: &str) -> Name {
        let is_in_path = |letter: char| letter.is_alphanumeric() || letter == '_' || letter == '.';
        let rename_run = |piece: &str| {
            let run = piece.trim_end_matches(|letter| !is_in_path(letter));
            match run.split_once('.') {
                Some((subject @ ("this" | "other" | "hero" | "game"), path)) => {
                    format!("{subject}.{}{}", self.at_path(path, &Value::Null).0, &piece[run.len()..])
                }
                _ => piece.to_owned(),
            }
        };
        text.split_inclusive(|letter| !is_in_path(letter)).map(rename_run).collect::<String>().into()
    }

    /// The current spelling of a field path, and `value` renamed as a value of that field.
    pub fn at_path(self, path: &str, value: &Value) -> (Name, Value) {
        let parsed = FieldPath::parse(path).ok().filter(|path| path.subject != PathSubject::Message);
        let schema = parsed
            .as_ref()
            .and_then(|path| self.content.schemas.get(&self.renames.component(path.component, self.content)));
        let (Some(parsed), Some(schema)) = (parsed, schema) else {
            let value = match (path, value.as_text()) {
                ("msg.action", Some(action)) => Value::Text(self.renames.name(NameKind::Action, action)),
                ("msg.animation", Some(name)) => Value::Text(self.animation(name)),
                _ => self.untyped(value),
            };
            return (path.into(), value);
        };
        let subject = if parsed.subject == PathSubject::This { None } else { path.split('.').next() };
        let mut steps: Vec<Name> = subject.into_iter().chain([schema.name.as_str()]).map(Name::from).collect();
        let members = MemberScope::of(schema);
        let (name, mut field) = self.member(&members, parsed.field);
        let mut owners = qualified(&members.owners, &name);
        let mut hint =
            field.and_then(|field| if field.names_entity(&schema.fields) { Some(Hint::Id) } else { field.hint });
        steps.push(name);
        for part in parsed.parts {
            let (name, inner) = match field.map(|field| &field.ty) {
                Some(FieldType::List(item)) => (part.into(), Some(&**item)),
                Some(FieldType::Record(fields)) => {
                    let (name, member) = self.member(&MemberScope::nested(fields, &owners), part);
                    owners = qualified(&owners, &name);
                    hint = None;
                    (name, member)
                }
                _ => (part.into(), None),
            };
            field = inner;
            hint = inner.and_then(|inner| inner.hint).or(hint);
            steps.push(name);
        }
        let value = match field {
            Some(field) if Formula::of(value).is_none() => self.value(field, hint, &owners, value),
            _ => self.untyped(value),
        };
        (steps.join(".").into(), value)
    }

    /// Renames within data that has no schema. Only an asset's path, a formula and a whole message are
    /// certain to hold names.
    pub fn untyped(self, saved: &Value) -> Value {
        match saved {
            _ if self.renames.is_empty() => saved.clone(),
            Value::Text(text) => Value::Text(self.renames.name(NameKind::Asset, text)),
            Value::List(items) => Value::List(items.iter().map(|item| self.untyped(item)).collect()),
            Value::Record(record) => {
                let member = |(key, value): (&Name, &Value)| match value.as_text() {
                    Some(path) if key == "from" && path.contains('.') && !path.contains('/') => {
                        (key.clone(), Value::Text(self.at_path(path, &Value::Null).0))
                    }
                    Some(text) if key == "expr" && record.len() == 1 => {
                        (key.clone(), Value::Text(self.expression(text)))
                    }
                    _ => (key.clone(), self.untyped(value)),
                };
                let mut record: Record = record.iter().map(member).collect();
                if let Some(message) = Message::from_value(saved) {
                    self.message(&message, &mut record);
                }
                Value::Record(record)
            }
            _ => saved.clone(),
        }
    }

    fn message(self, message: &Message, record: &mut Record) {
        rename_text(record, "name", |name| self.renames.name(NameKind::Message, name));
        rename_text(record, "only_for", |name| self.renames.component(name, self.content));
        rename_text(record, "reply", |name| self.renames.name(NameKind::Message, name));
        let Some(Value::Record(data)) = record.get_mut("data") else { return };
        match message.name.as_str() {
            "pressed" | "released" => rename_text(data, "action", |action| self.renames.name(NameKind::Action, action)),
            "play" | "animation_end" => rename_text(data, "animation", |name| self.animation(name)),
            "start" => rename_text(data, "at", |id| self.id(id)),
            _ => {}
        }
    }

    /// Renames within a queued message and its destination.
    pub fn envelope(self, saved: &Value) -> Value {
        let mut envelope = self.untyped(saved);
        if let Value::Record(record) = &mut envelope {
            rename_text(record, "scope", |tag| self.renames.name(NameKind::Tag, tag));
        }
        envelope
    }
}

fn rename_text(record: &mut Record, key: &str, present: impl FnOnce(&str) -> Name) {
    if let Some(Value::Text(name)) = record.get_mut(key) {
        *name = present(name);
    }
}
