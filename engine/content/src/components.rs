//! Reads `components/NAME.json` into the same schemas that Rust components publish.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_data::schema::{
    AssetKind, FieldSchema, FieldType, Hint, Name, Record, Replication, Retention, Schema, Schemas, Value,
    is_valid_name,
};

use crate::index::Index;
use crate::reader::Reader;
use crate::{Diagnostic, limits, suggestion};

const KEYS: [&str; 9] = ["fields", "requires", "priority", "sync", "keep", "extends", "abstract", "was", "group"];
const FIELD_KEYS: [&str; 14] = [
    "type", "default", "min", "max", "doc", "unit", "was", "runtime", "hint", "values", "kind", "of", "fields",
    "variants",
];
const TYPES: [&str; 15] = [
    "bool", "int", "float", "text", "enum", "vec2", "color", "asset", "entity", "type", "world", "list", "record",
    "variant", "any",
];
/// Rules and scripts give these a meaning of their own.
const RESERVED: [&str; 4] = ["game", "id", "msg", "other"];
pub(crate) const NAME_RULE: &str = "use small letters, digits and `_`, and start with a letter";

/// The built-in schemas and the project's own.
pub(crate) fn read_schemas(built_in: &Schemas, index: &Index) -> (Schemas, Vec<Diagnostic>) {
    let mut loader = Loader {
        built_in,
        index,
        schemas: built_in.clone(),
        begun: BTreeSet::new(),
        open: Vec::new(),
        diagnostics: Vec::new(),
    };
    index.components.keys().for_each(|name| loader.load(name));
    for (name, script) in index.scripts.iter().filter(|(name, _)| !index.components.contains_key(*name)) {
        let text = format!("this script never runs, because it has no schema; write `{{}}` into {name}.json beside it");
        loader.diagnostics.push(Diagnostic::warning(script.path(), text));
    }
    (loader.schemas, loader.diagnostics)
}

struct Loader<'a> {
    built_in: &'a Schemas,
    index: &'a Index,
    schemas: Schemas,
    begun: BTreeSet<Name>,
    /// The chain of `extends` that is being followed.
    open: Vec<Name>,
    diagnostics: Vec<Diagnostic>,
}

impl Loader<'_> {
    fn load(&mut self, name: &Name) {
        let Some(file) = self.index.components.get(name).filter(|_| self.begun.insert(name.clone())) else { return };
        let mut reader = Reader::new(file, self.index);
        let root = reader.root(&KEYS);
        if RESERVED.contains(&name.as_str()) {
            reader.error(format!("no component may be called `{name}`; rename the file"));
        } else if !is_valid_name(name) {
            reader.error(format!("`{name}` cannot name a component: {NAME_RULE}"));
        } else {
            if self.built_in.get(name).is_some() {
                reader.warn_of_key(format!("`{name}` hides the built-in component of the same name"));
            }
            self.open.push(name.clone());
            let schema = self.schema(name, &root, &mut reader);
            self.open.pop();
            self.schemas.insert(Arc::new(schema));
        }
        self.diagnostics.extend(reader.finish());
    }

    fn schema(&mut self, name: &str, root: &Record, reader: &mut Reader<'_>) -> Schema {
        let mut schema = Schema::new(name, Vec::new());
        if let Some(base) = reader.member(root, "extends", |reader, written| self.base(reader, written)) {
            (schema.fields, schema.requires, schema.priority, schema.sync) =
                (base.fields.clone(), base.requires.clone(), base.priority, base.sync);
            schema.keep = base.keep;
            schema.ancestors = std::iter::once(&base.name).chain(&base.ancestors).cloned().collect();
            if !base.is_abstract {
                schema.bases = std::iter::once(&base.name).chain(&base.bases).cloned().collect();
            }
        }
        reader.member(root, "fields", |reader, written| read_fields(reader, written, &mut schema.fields));
        let requires = reader.member(root, "requires", |reader, written| {
            reader.items(written, |reader, item| self.known_name(reader, item))
        });
        schema.requires.extend(requires.unwrap_or_default());
        schema.doc = reader.member(root, "doc", Reader::text).unwrap_or_default().into();
        schema.group = reader.member(root, "group", Reader::text).unwrap_or(schema.group);
        schema.was = reader.member(root, "was", Reader::names).unwrap_or_default();
        schema.priority = reader.member(root, "priority", Reader::parse).unwrap_or(schema.priority);
        schema.is_abstract = reader.member(root, "abstract", Reader::parse).unwrap_or(false);
        schema.sync = reader
            .member(root, "sync", |reader, word| named(reader, word, &Replication::WRITTEN))
            .unwrap_or(schema.sync);
        schema.keep =
            reader.member(root, "keep", |reader, word| named(reader, word, &Retention::WRITTEN)).unwrap_or(schema.keep);
        schema
    }

    /// The present name of a component, which may not be loaded yet.
    fn known_name(&self, reader: &mut Reader<'_>, written: &Value) -> Option<Name> {
        let name = reader.text(written)?;
        if self.index.components.contains_key(&name) || self.built_in.get(&name).is_some() {
            return Some(name);
        }
        let was_called = |was: &Value| was == written || was.as_list().is_some_and(|names| names.contains(written));
        let renamed = self
            .index
            .components
            .iter()
            .find(|(_, file)| file.root().and_then(|root| root.get("was")).is_some_and(was_called));
        renamed.map(|(name, _)| name.clone()).or_else(|| {
            let all = self.index.components.keys().chain(self.built_in.iter().map(|schema| &schema.name));
            reader.fail(format!("there is no component `{name}`{}", suggestion(&name, all)))
        })
    }

    fn base(&mut self, reader: &mut Reader<'_>, written: &Value) -> Option<Arc<Schema>> {
        let name = self.known_name(reader, written)?;
        if self.open.contains(&name) {
            return reader
                .fail(format!("components extend each other in a circle: {} > {name}", self.open.join(" > ")));
        }
        if self.open.len() >= limits::INHERITANCE_DEPTH {
            return reader.fail(format!("components extend each other more than {} deep", limits::INHERITANCE_DEPTH));
        }
        self.load(&name);
        self.schemas.get(&name).cloned()
    }
}

/// The one of `choices` whose word is written.
fn named<T: Copy>(reader: &mut Reader<'_>, written: &Value, choices: &[(&str, T)]) -> Option<T> {
    let name = reader.one_of(written, choices.iter().map(|(name, _)| name))?;
    choices.iter().find(|(known, _)| known == name).map(|(_, choice)| *choice)
}

/// Adds fields to `fields`. One that is there already is inherited, and keeps its place and type.
fn read_fields(reader: &mut Reader<'_>, written: &Value, fields: &mut Vec<FieldSchema>) -> Option<()> {
    reader.members(written, |reader, name, written| {
        let inherited = fields.iter().position(|field| field.name == *name);
        if !is_valid_name(name) {
            return reader.error_of_key(format!("`{name}` cannot name a field: {NAME_RULE}"));
        }
        match (read_field(reader, name, written, inherited.map(|index| &fields[index])), inherited) {
            (Some(field), Some(index)) => fields[index] = field,
            (field, _) => fields.extend(field),
        }
    })
}

fn read_field(
    reader: &mut Reader<'_>,
    name: &str,
    written: &Value,
    inherited: Option<&FieldSchema>,
) -> Option<FieldSchema> {
    let record = reader.record(written)?;
    reader.check_keys(record, &FIELD_KEYS);
    let mut field = match (inherited, record.get("type")) {
        (Some(inherited), Some(ty)) if ty.as_text() != Some(inherited.ty.name()) => {
            return reader.at("type", |reader| {
                reader.fail(format!("`{name}` is inherited as `{}`, and keeps that type", inherited.ty.name()))
            });
        }
        (Some(inherited), _) => inherited.clone(),
        (None, Some(_)) => FieldSchema::new(name, read_type(reader, record)?),
        (None, None) => return reader.fail(format!("the field `{name}` needs a `type`")),
    };
    let bound = |reader: &mut Reader<'_>, value: &Value| {
        let number = value.as_number().or_else(|| value.as_text()?.trim().parse().ok());
        number.filter(|bound: &f64| bound.is_finite()).or_else(|| reader.expected("a number", value))
    };
    field.min = reader.member(record, "min", bound).or(field.min);
    field.max = reader.member(record, "max", bound).or(field.max);
    if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        field.max = reader.at("max", |reader| reader.fail("`max` is less than `min`"));
    }
    if let FieldType::List(item) = &mut field.ty {
        (item.min, item.max) = (item.min.or(field.min), item.max.or(field.max));
    }
    field.doc = reader.member(record, "doc", Reader::text).map_or(field.doc, String::from);
    field.unit = reader.member(record, "unit", Reader::text).unwrap_or(field.unit);
    field.hint = reader.member(record, "hint", |reader, word| named(reader, word, Hint::WRITTEN)).or(field.hint);
    field.was = reader.member(record, "was", Reader::names).unwrap_or(field.was);
    field.runtime = reader.member(record, "runtime", Reader::parse).unwrap_or(field.runtime);
    let default = reader.member(record, "default", |reader, written| reader.value(&field, written, &field.default));
    field.default = default.or_else(|| field.convert(&field.default)).unwrap_or_else(|| field.ty.zero());
    Some(field)
}

fn read_type(reader: &mut Reader<'_>, record: &Record) -> Option<FieldType> {
    let name = *reader.member(record, "type", |reader, written| reader.one_of(written, TYPES.iter()))?;
    let needs = match name {
        "enum" => Some("values"),
        "list" => Some("of"),
        "record" => Some("fields"),
        "variant" => Some("variants"),
        _ => None,
    };
    let is_blank = |value: &Value| {
        value.as_list().is_some_and(<[_]>::is_empty)
            || name == "variant" && value.as_record().is_some_and(Record::is_empty)
    };
    if let Some(key) = needs.filter(|key| record.get(key).is_none_or(is_blank)) {
        return reader.fail(format!("a field of type `{name}` needs `{key}`"));
    }
    Some(match name {
        "bool" => FieldType::Bool,
        "int" => FieldType::Int,
        "float" => FieldType::Float,
        "text" => FieldType::Text,
        "vec2" => FieldType::Vec2,
        "color" => FieldType::Color,
        "entity" => FieldType::Entity,
        "type" => FieldType::Type,
        "world" => FieldType::World,
        "asset" => FieldType::Asset(reader.member(record, "kind", read_asset_kind).unwrap_or(AssetKind::Any)),
        "enum" => FieldType::Enum(reader.member(record, "values", Reader::names).filter(|cases| !cases.is_empty())?),
        "list" => {
            FieldType::List(Box::new(reader.member(record, "of", |reader, of| read_field(reader, "item", of, None))?))
        }
        "record" => FieldType::Record(reader.member(record, "fields", read_members)?),
        "variant" => {
            FieldType::Variant(reader.member(record, "variants", read_cases).filter(|cases| !cases.is_empty())?)
        }
        _ => FieldType::Any,
    })
}

fn read_asset_kind(reader: &mut Reader<'_>, written: &Value) -> Option<AssetKind> {
    Some(match *reader.one_of(written, ["image", "font", "sound", "tileset", "any"].iter())? {
        "image" => AssetKind::Image,
        "font" => AssetKind::Font,
        "tileset" => AssetKind::Tileset,
        "sound" => AssetKind::Sound,
        _ => AssetKind::Any,
    })
}

fn read_members(reader: &mut Reader<'_>, written: &Value) -> Option<Vec<FieldSchema>> {
    let mut fields = Vec::new();
    read_fields(reader, written, &mut fields).map(|()| fields)
}

fn read_cases(reader: &mut Reader<'_>, written: &Value) -> Option<Vec<(Name, Vec<FieldSchema>)>> {
    let mut cases = Vec::new();
    reader.members(written, |reader, kind, written| match read_members(reader, written) {
        Some(fields) if fields.iter().any(|field| field.name == "kind") => {
            reader.at("kind", |reader| {
                reader.error_of_key("`kind` tells a variant's cases apart, so no field may have that name")
            });
        }
        fields => cases.extend(fields.map(|fields| (kind.clone(), fields))),
    })?;
    Some(cases)
}
