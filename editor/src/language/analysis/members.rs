//! The members that a value has: components, fields, a message's data, and the keys of maps and tables.

use weft_engine::content::{FileRole, ProjectFile, read_table};
use weft_engine::prelude::{FieldSchema, FieldType, Name, Schema, Value};
use weft_engine::script::{ENTITY_MEMBERS, MESSAGE_MEMBERS, NamedKind, ValueKind, function_table};

use super::code::ScriptCode;
use super::engine_messages::engine_message;
use super::referent::Referent;
use super::types::{FieldRef, InferredType, family};
use crate::document::{Model, SymbolKind};
use crate::language::context::ScriptContext;

type MemberList = &'static [(&'static str, ValueKind, &'static str)];

const VECTOR_MEMBERS: MemberList =
    &[("x", ValueKind::Number, "The part to the right."), ("y", ValueKind::Number, "The part downward.")];

const TYPE_MEMBERS: MemberList = &[
    ("type", ValueKind::Named(NamedKind::Type), "The name that the type goes by in files and scripts."),
    ("name", ValueKind::Text, "The name that the type gives to its entities, or `()`."),
];

/// The members of the result of `raycast`.
pub const RAY_HIT_MEMBERS: MemberList = &[
    ("entity", ValueKind::Entity, "The entity that the ray hit."),
    ("point", ValueKind::Vec2, "Where the ray hit."),
    ("normal", ValueKind::Vec2, "The direction away from the surface that the ray hit."),
    ("distance", ValueKind::Number, "How far the ray went."),
];

/// The member `name` of a value of the type `owner`.
pub fn member<'a>(model: &'a Model, owner: &InferredType<'a>, name: &str) -> Option<Referent<'a>> {
    if let Some((_, kind, help)) = fixed_members(owner).find(|(known, ..)| *known == name) {
        let ty = match (owner, name) {
            (InferredType::StartData(world), "at") => InferredType::IdIn(world),
            (InferredType::Message("animation_end"), "animation") => InferredType::Animation,
            (_, "phase") => InferredType::OneOf(&["direct", "bubble", "reflect"]),
            _ => InferredType::Kind(*kind),
        };
        return Some(Referent::Member(ty, help));
    }
    match owner {
        InferredType::Component(schema) => {
            let (_, field) = schema.field(name)?;
            Some(Referent::Field(FieldRef::new(model.field_symbol(&schema.name, field), field, &schema.fields)))
        }
        InferredType::Field(field) if family(owner.kind()) == ValueKind::Map => member_of_field(field, name),
        _ if may_have_components(owner) => Some(Referent::Component(model.schemas.get(name)?)),
        _ => None,
    }
}

fn member_of_field<'a>(field: &FieldRef<'a>, name: &str) -> Option<Referent<'a>> {
    let find = |owner: String, members: &'a [FieldSchema]| {
        let (_, member) = FieldSchema::find(members, name)?;
        Some(Referent::Field(FieldRef::new(SymbolKind::Field(owner.into()).named(&member.name), member, members)))
    };
    match &field.schema.ty {
        FieldType::Record(members) => find(field.symbol.to_string(), members),
        FieldType::Variant(_) if name == "kind" => {
            Some(Referent::Member(InferredType::Case(field.clone()), "Which case the value is."))
        }
        FieldType::Variant(cases) => {
            cases.iter().find_map(|(case, members)| find(format!("{}.{case}", field.symbol), members))
        }
        _ => None,
    }
}

/// A value of unknown type is most often an entity, such as a function's parameter.
fn may_have_components(owner: &InferredType<'_>) -> bool {
    let is_table = matches!(owner, InferredType::Table(..));
    owner.kind() == ValueKind::Components
        || !is_table && matches!(family(owner.kind()), ValueKind::Entity | ValueKind::TypeValues | ValueKind::Any)
}

/// The members that the engine gives to every such value.
fn fixed_members(owner: &InferredType<'_>) -> impl Iterator<Item = &'static (&'static str, ValueKind, &'static str)> {
    let data_of = |message| engine_message(message).map_or(&[][..], |(_, data)| data);
    let lists: [MemberList; 2] = match owner {
        InferredType::Message(name) => [data_of(name), MESSAGE_MEMBERS],
        InferredType::Data(name) => [data_of(name), &[]],
        InferredType::StartData(_) => [data_of("start"), &[]],
        InferredType::Record(members) => [members, &[]],
        InferredType::Table(..) => [&[], &[]],
        _ => match family(owner.kind()) {
            ValueKind::Entity => [ENTITY_MEMBERS, &[]],
            ValueKind::Message => [MESSAGE_MEMBERS, &[]],
            ValueKind::TypeValues => [TYPE_MEMBERS, &[]],
            ValueKind::Vec2 => [VECTOR_MEMBERS, &[]],
            ValueKind::Any => [ENTITY_MEMBERS, VECTOR_MEMBERS],
            _ => [&[], &[]],
        },
    };
    lists.into_iter().flatten()
}

/// The names of the members of a value of the type `owner`, the likeliest first. A name may come twice.
pub fn member_names(context: ScriptContext<'_>, owner: &InferredType<'_>) -> Vec<Name> {
    let model = context.model;
    let of_fields = |fields: &[FieldSchema]| {
        fields.iter().map(|field| field.name.clone()).filter(|name| !name.starts_with('_')).collect::<Vec<_>>()
    };
    let mut names = match owner {
        InferredType::TypeValues(ty) => {
            let written = ty.blueprint.components.keys();
            let required = model.schemas.missing_requirements(written.clone());
            written.chain(required.iter().map(|schema| &schema.name)).cloned().collect()
        }
        InferredType::This(Some(own)) => companions(model, own),
        InferredType::Game => {
            let game = model.game.entities.values().filter(|spec| spec.parent.is_none());
            game.flat_map(|spec| &spec.components).map(|(name, _)| name.clone()).collect()
        }
        InferredType::Component(schema) => of_fields(&schema.fields),
        InferredType::Field(field) => match &field.schema.ty {
            FieldType::Record(members) => of_fields(members),
            FieldType::Variant(cases) => {
                std::iter::once("kind".into()).chain(cases.iter().flat_map(|(_, members)| of_fields(members))).collect()
            }
            _ => Vec::new(),
        },
        InferredType::Map(keys) => keys.iter().map(|key| Name::from(*key)).collect(),
        InferredType::Table(file, steps) => table_keys(file, steps),
        _ => Vec::new(),
    };
    names.extend(fixed_members(owner).map(|(name, ..)| Name::from(*name)));
    if let InferredType::Message(message) | InferredType::Data(message) = owner {
        names.splice(..0, keys_sent_with(context, message));
    }
    if may_have_components(owner) && !matches!(owner, InferredType::TypeValues(_)) {
        names.extend(model.schemas.iter().filter(|schema| !schema.is_abstract).map(|schema| schema.name.clone()));
    }
    names
}

/// A component, those that it requires, and then those that a type has along with it.
fn companions(model: &Model, own: &Schema) -> Vec<Name> {
    let mut names = vec![own.name.clone()];
    names.extend(model.schemas.missing_requirements([&own.name]).iter().map(|schema| schema.name.clone()));
    for ty in model.types.values().filter(|ty| ty.blueprint.components.contains_key(&own.name)) {
        names.extend(ty.blueprint.components.keys().cloned());
    }
    names
}

/// The keys of the maps that the project's scripts send with a message.
fn keys_sent_with(context: ScriptContext<'_>, message: &str) -> Vec<Name> {
    let model = context.model;
    let functions = function_table(model.program.engine());
    let is_script = |file: &ProjectFile| {
        file.role() == FileRole::Script || model.is_used(file) && file.role() == FileRole::SharedScript
    };
    let others = model.files.iter().filter(|file| is_script(file) && file.path() != context.path);
    let sources = std::iter::once(context.source).chain(others.filter_map(|file| file.text().ok()));
    let mut keys = Vec::new();
    for source in sources.filter(|source| source.contains(message)) {
        let code = ScriptCode::new(source);
        for index in (0..code.tokens.len()).filter(|index| code.string(*index) == Some(message)) {
            let call = code.enclosing(index).and_then(|open| code.call(open));
            let overloads = call.map(|call| functions.named(code.text(call.name))).unwrap_or_default();
            let mut params = overloads.iter().flat_map(|function| &function.params);
            if code.text(index + 2) == "#{" && params.any(|(_, kind)| *kind == ValueKind::Named(NamedKind::Message)) {
                keys.extend(code.keys(index + 2).map(Name::from));
            }
        }
    }
    keys
}

/// The kind of a value of the type `ty`. For a part of a table, it is the kind that the table's values there share.
pub fn sampled_kind(ty: &InferredType<'_>) -> ValueKind {
    let InferredType::Table(file, steps) = ty else { return ty.kind() };
    let samples = table_samples(file, steps);
    let mut kinds = samples.iter().filter(|value| **value != Value::Null).map(|value| match value {
        Value::Record(_) => ValueKind::Map,
        Value::List(_) => ValueKind::Array,
        Value::Text(_) => ValueKind::Text,
        Value::Int(_) | Value::Float(_) => ValueKind::Number,
        Value::Bool(_) => ValueKind::Bool,
        _ => ValueKind::Any,
    });
    let first = kinds.next().unwrap_or(ValueKind::Any);
    if kinds.all(|kind| kind == first) { first } else { ValueKind::Any }
}

/// The keys of the maps that `steps` lead to in a table.
fn table_keys(file: &ProjectFile, steps: &[Option<&str>]) -> Vec<Name> {
    let samples = table_samples(file, steps);
    samples.iter().filter_map(Value::as_record).flat_map(|record| record.iter()).map(|(key, _)| key.clone()).collect()
}

/// Some of the values that `steps` lead to in a table.
fn table_samples(file: &ProjectFile, steps: &[Option<&str>]) -> Vec<Value> {
    /// The first rows of a long table stand for all.
    const MAX_SAMPLES: usize = 64;
    let Ok(root) = read_table(file) else { return Vec::new() };
    let mut values = vec![&root];
    for step in steps {
        let mut inner: Vec<&Value> = Vec::new();
        for value in values {
            match (step, value) {
                (Some(key), _) => inner.extend(value.get(key)),
                (None, Value::Record(record)) => inner.extend(record.values().take(MAX_SAMPLES)),
                (None, _) => inner.extend(value.as_list().unwrap_or_default().iter().take(MAX_SAMPLES)),
            }
        }
        inner.truncate(MAX_SAMPLES);
        values = inner;
    }
    values.into_iter().cloned().collect()
}
