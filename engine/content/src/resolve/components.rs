//! Reads `components/NAME.json` into the same schemas that Rust components publish.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_data::schema::{
    AssetKind, FieldSchema, FieldType, Hint, Name, Record, Replication, Retention, Schema, Schemas, Value,
    is_valid_name,
};

use super::catalog::Catalog;
use super::index::{ProjectIndex, names_in_was};
use super::reader::ValueReader;
use super::schema_rules::{check_rules, read_rules};
use crate::diagnostic::{Diagnostic, suggestion};
use crate::limits;

const KEYS: [&str; 12] = [
    "fields",
    "requires",
    "priority",
    "sync",
    "keep",
    "extends",
    "abstract",
    "was",
    "group",
    "rules",
    "starts_when_added",
    "persists",
];
const FIELD_KEYS: [&str; 16] = [
    "type",
    "default",
    "min",
    "max",
    "doc",
    "unit",
    "was",
    "runtime",
    "hint",
    "values",
    "kind",
    "of",
    "fields",
    "variants",
    "advanced",
    "fits_picture",
];
const TYPES: [&str; 15] = [
    "bool", "int", "float", "text", "enum", "vec2", "color", "asset", "entity", "type", "world", "list", "record",
    "variant", "any",
];
/// Rules and scripts give these a meaning of their own.
const RESERVED: [&str; 4] = ["game", "id", "msg", "other"];
pub(super) const NAME_RULE: &str = "use small letters, digits and `_`, and start with a letter";

/// The built-in schemas, those of the ready-made behaviours, and the project's own.
pub(crate) fn read_schemas(catalog: &Catalog, index: &ProjectIndex) -> (Schemas, Vec<Diagnostic>) {
    let mut loader = SchemaLoader {
        catalog,
        index,
        schemas: catalog.components.clone(),
        visited: BTreeSet::new(),
        chain: Vec::new(),
        diagnostics: Vec::new(),
    };
    for name in index.behaviours.keys().chain(index.components.keys()) {
        loader.load(name);
    }
    loader.diagnostics.extend(check_rules(&loader.schemas, catalog, index));
    for (name, script) in index.scripts.iter().filter(|(name, _)| !index.components.contains_key(*name)) {
        let text = format!("this script never runs, because it has no schema; write `{{}}` into {name}.json beside it");
        loader.diagnostics.push(Diagnostic::warning(script.path(), text));
    }
    (loader.schemas, loader.diagnostics)
}

struct SchemaLoader<'a> {
    catalog: &'a Catalog,
    index: &'a ProjectIndex,
    schemas: Schemas,
    visited: BTreeSet<Name>,
    /// The chain of `extends` that is being followed.
    chain: Vec<Name>,
    diagnostics: Vec<Diagnostic>,
}

impl SchemaLoader<'_> {
    fn load(&mut self, name: &Name) {
        let Some(file) = self.index.definition_file(name) else { return };
        if !self.visited.insert(name.clone()) {
            return;
        }
        let mut reader = ValueReader::new(file, self.index);
        let root = reader.root(&KEYS);
        if RESERVED.contains(&name.as_str()) {
            reader.error(format!("no component may be called `{name}`; rename the file"));
        } else if !is_valid_name(name) {
            reader.error(format!("`{name}` cannot name a component: {NAME_RULE}"));
        } else {
            if self.catalog.components.get(name).is_some() {
                reader.warn_at_key(format!("`{name}` hides the built-in component of the same name"));
            }
            self.chain.push(name.clone());
            let schema = self.schema(name, &root, &mut reader);
            self.chain.pop();
            self.schemas.insert(Arc::new(schema));
        }
        self.diagnostics.extend(reader.finish());
    }

    fn schema(&mut self, name: &str, root: &Record, reader: &mut ValueReader<'_>) -> Schema {
        let mut schema = Schema::new(name, Vec::new());
        if let Some(base) = reader.member(root, "extends", |reader, written| self.base(reader, written)) {
            schema.fields.clone_from(&base.fields);
            schema.requires.clone_from(&base.requires);
            schema.priority = base.priority;
            schema.sync = base.sync;
            schema.keep = base.keep;
            schema.ancestors = std::iter::once(&base.name).chain(&base.ancestors).cloned().collect();
            schema.starts_when_added = base.starts_when_added;
            schema.persists = base.persists;
            if !base.is_abstract {
                schema.rules.clone_from(&base.rules);
                schema.bases = std::iter::once(&base.name).chain(&base.bases).cloned().collect();
            }
        }
        reader.member(root, "fields", |reader, written| read_fields(reader, written, &mut schema.fields));
        let requires = reader.member(root, "requires", |reader, written| {
            reader.items(written, |reader, item| self.known_name(reader, item))
        });
        schema.requires.extend(requires.unwrap_or_default());
        schema.doc = reader.member(root, "doc", ValueReader::text).unwrap_or_default().into();
        schema.group = reader.member(root, "group", ValueReader::text).unwrap_or(schema.group);
        schema.was = reader.member(root, "was", ValueReader::names).unwrap_or_default();
        schema.priority = reader.member(root, "priority", ValueReader::parse).unwrap_or(schema.priority);
        schema.is_abstract = reader.member(root, "abstract", ValueReader::parse).unwrap_or(false);
        schema.sync = reader
            .member(root, "sync", |reader, word| read_keyword(reader, word, &Replication::KEYWORDS))
            .unwrap_or(schema.sync);
        schema.keep = reader
            .member(root, "keep", |reader, word| read_keyword(reader, word, &Retention::KEYWORDS))
            .unwrap_or(schema.keep);
        if let Some(list) = &self.catalog.rule_list {
            reader.member(root, "rules", |reader, written| read_rules(reader, list, written, &mut schema));
        }
        schema.starts_when_added =
            reader.member(root, "starts_when_added", ValueReader::parse).unwrap_or(schema.starts_when_added);
        schema.persists = reader.member(root, "persists", ValueReader::parse).unwrap_or(schema.persists);
        schema
    }

    /// The current name of a component, which may not be loaded yet.
    fn known_name(&self, reader: &mut ValueReader<'_>, written: &Value) -> Option<Name> {
        let name = reader.text(written)?;
        let built_in = &self.catalog.components;
        if self.index.definition_file(&name).is_some() || built_in.get(&name).is_some() {
            return Some(name);
        }
        let renamed = self.index.components.iter().find(|(_, file)| names_in_was(file).any(|old| old == name.as_str()));
        renamed.map(|(name, _)| name.clone()).or_else(|| {
            let in_files = self.index.components.keys().chain(self.index.behaviours.keys());
            let all = in_files.chain(built_in.iter().map(|schema| &schema.name));
            reader.fail(format!("there is no component `{name}`{}", suggestion(&name, all)))
        })
    }

    fn base(&mut self, reader: &mut ValueReader<'_>, written: &Value) -> Option<Arc<Schema>> {
        let name = self.known_name(reader, written)?;
        if self.chain.contains(&name) {
            return reader
                .fail(format!("components extend each other in a circle: {} > {name}", self.chain.join(" > ")));
        }
        if self.chain.len() >= limits::MAX_INHERITANCE_DEPTH {
            return reader
                .fail(format!("components extend each other more than {} deep", limits::MAX_INHERITANCE_DEPTH));
        }
        self.load(&name);
        self.schemas.get(&name).cloned()
    }
}

/// The choice whose keyword is written.
fn read_keyword<T: Copy>(reader: &mut ValueReader<'_>, written: &Value, choices: &[(&str, T)]) -> Option<T> {
    let name = reader.one_of(written, choices.iter().map(|(name, _)| name))?;
    choices.iter().find(|(known, _)| known == name).map(|(_, choice)| *choice)
}

/// Adds fields to `fields`. A field that is there already is inherited, and keeps its index and type.
fn read_fields(reader: &mut ValueReader<'_>, written: &Value, fields: &mut Vec<FieldSchema>) -> Option<()> {
    reader.members(written, |reader, name, written| {
        let inherited = fields.iter().position(|field| field.name == *name);
        if !is_valid_name(name) {
            return reader.error_at_key(format!("`{name}` cannot name a field: {NAME_RULE}"));
        }
        match (read_field(reader, name, written, inherited.map(|index| &fields[index])), inherited) {
            (Some(field), Some(index)) => fields[index] = field,
            (Some(field), None) => fields.push(field),
            (None, _) => {}
        }
    })
}

fn read_field(
    reader: &mut ValueReader<'_>,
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
    let bound = |reader: &mut ValueReader<'_>, value: &Value| {
        let number = value.as_number().or_else(|| value.as_text()?.trim().parse().ok());
        number.filter(|bound: &f64| bound.is_finite()).or_else(|| reader.expected("a number", value))
    };
    field.min = reader.member(record, "min", bound).or(field.min);
    field.max = reader.member(record, "max", bound).or(field.max);
    if field.min.zip(field.max).is_some_and(|(min, max)| min > max) {
        field.max = reader.at("max", |reader| reader.fail("`max` is less than `min`"));
    }
    if let FieldType::List(item) = &mut field.ty {
        item.min = item.min.or(field.min);
        item.max = item.max.or(field.max);
    }
    field.doc = reader.member(record, "doc", ValueReader::text).map_or(field.doc, String::from);
    field.unit = reader.member(record, "unit", ValueReader::text).unwrap_or(field.unit);
    field.hint =
        reader.member(record, "hint", |reader, word| read_keyword(reader, word, Hint::KEYWORDS)).or(field.hint);
    field.was = reader.member(record, "was", ValueReader::names).unwrap_or(field.was);
    field.runtime = reader.member(record, "runtime", ValueReader::parse).unwrap_or(field.runtime);
    field.advanced = reader.member(record, "advanced", ValueReader::parse).unwrap_or(field.advanced);
    field.fits_picture = reader.member(record, "fits_picture", ValueReader::parse).unwrap_or(field.fits_picture);
    let default = reader.member(record, "default", |reader, written| reader.value(&field, written, &field.default));
    field.default = default.or_else(|| field.convert(&field.default)).unwrap_or_else(|| field.ty.zero());
    Some(field)
}

fn read_type(reader: &mut ValueReader<'_>, record: &Record) -> Option<FieldType> {
    let name = *reader.member(record, "type", |reader, written| reader.one_of(written, TYPES.iter()))?;
    let required_key = match name {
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
    if let Some(key) = required_key.filter(|key| record.get(key).is_none_or(is_blank)) {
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
        "enum" => {
            FieldType::Enum(reader.member(record, "values", ValueReader::names).filter(|cases| !cases.is_empty())?)
        }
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

fn read_asset_kind(reader: &mut ValueReader<'_>, written: &Value) -> Option<AssetKind> {
    Some(
        match *reader.one_of(
            written,
            ["image", "font", "sound", "tileset", "tile_rules", "sequence", "shader", "story", "any"].iter(),
        )? {
            "image" => AssetKind::Image,
            "font" => AssetKind::Font,
            "tileset" => AssetKind::Tileset,
            "tile_rules" => AssetKind::TileRules,
            "sequence" => AssetKind::Sequence,
            "shader" => AssetKind::Shader,
            "story" => AssetKind::Story,
            "sound" => AssetKind::Sound,
            _ => AssetKind::Any,
        },
    )
}

fn read_members(reader: &mut ValueReader<'_>, written: &Value) -> Option<Vec<FieldSchema>> {
    let mut fields = Vec::new();
    read_fields(reader, written, &mut fields).map(|()| fields)
}

fn read_cases(reader: &mut ValueReader<'_>, written: &Value) -> Option<Vec<(Name, Vec<FieldSchema>)>> {
    let mut cases = Vec::new();
    reader.members(written, |reader, kind, written| match read_members(reader, written) {
        Some(fields) if fields.iter().any(|field| field.name == "kind") => {
            reader.at("kind", |reader| {
                reader.error_at_key("`kind` tells a variant's cases apart, so no field may have that name")
            });
        }
        Some(fields) => cases.push((kind.clone(), fields)),
        None => {}
    })?;
    Some(cases)
}
