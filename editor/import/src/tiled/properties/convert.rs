//! Converts custom properties to the fields of a schema and their values.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value as Json, json};

use super::custom_types::CustomTypes;
use super::property::{custom_type, name_of, properties_of, property_type, with_member_type, without_overridden};
use super::scalars::{ConvertedScalar, convert_enum, convert_scalar};
use super::widen::widen_field;
use crate::common::budget::ImportBudget;
use crate::common::json::JsonExt;
use crate::common::names::{field_help, field_name};
use crate::common::output::Import;
use crate::error::{ImportLimit, ImportResult};
use crate::tiled::names::SourceNames;
use crate::tiled::notes::{note_at, plain_text, quoted};

/// Keeps a schema well within the nesting that Weft reads.
const MAX_DEPTH: usize = 24;
const MAP_ENDINGS: [&str; 3] = [".tmx", ".tmj", ".json"];

/// The schemas and the values of a set of properties, by field name.
#[derive(Default)]
pub(super) struct PropertyRecord {
    pub fields: Map<String, Json>,
    pub values: Map<String, Json>,
}

/// The field of each property, by class. A first conversion of all owners collects the names, and a second uses them.
pub(super) enum ClassFields {
    Collecting(BTreeMap<String, SourceNames>),
    Named(BTreeMap<String, BTreeMap<String, String>>),
}

impl ClassFields {
    /// Ends the collecting.
    pub fn name_all(&mut self) {
        if let Self::Collecting(classes) = self {
            *self =
                Self::Named(classes.iter().map(|(class, names)| (class.clone(), names.spelt(field_name))).collect());
        }
    }

    fn field_of(&mut self, class: &str, property: &str, is_member: bool) -> String {
        match self {
            Self::Collecting(classes) => {
                classes.entry(class.into()).or_default().insert(property, is_member);
                property.into()
            }
            Self::Named(classes) => classes[class][property].clone(),
        }
    }
}

pub(super) struct PropertyConverter<'a> {
    pub custom_types: &'a CustomTypes,
    /// The entity id of each object in the map, by its id in Tiled.
    pub object_ids: &'a HashMap<u32, String>,
    pub fields: &'a mut ClassFields,
    pub budget: &'a mut ImportBudget,
    pub import: &'a mut Import,
    /// The file and the owner of the current property, for notes.
    pub place: &'a str,
    /// The names of the properties that enclose the current one, and then its own.
    pub path: Vec<String>,
    /// Whether the owner has become a door, which leads to the map that a file property names.
    pub is_door: bool,
}

impl PropertyConverter<'_> {
    /// The members of `class` with their defaults, and the `properties` that are set. `scope` has the fields' names.
    pub fn record(&mut self, class: &str, scope: &str, properties: &[Json]) -> ImportResult<PropertyRecord> {
        let mut record = PropertyRecord::default();
        let custom_types = self.custom_types;
        let members = custom_types.members(class);
        if let Some(definition) = custom_types.get(class) {
            let owner = std::mem::replace(&mut self.place, &definition.place);
            for member in members {
                let (name, mut field, default) = self.convert_named(scope, member, true)?;
                field["default"] = default;
                record.fields.insert(name, field);
            }
            self.place = owner;
        }
        for property in without_overridden(properties.iter()) {
            let member = members.iter().find(|member| member["name"] == property["name"]);
            let (name, field, value) = self.convert_named(scope, &with_member_type(property, member), false)?;
            widen_field(&mut record.fields, &name, field);
            record.values.insert(name, value);
        }
        Ok(record)
    }

    /// Returns the name and the schema of the property's field, and its value.
    fn convert_named(&mut self, scope: &str, property: &Json, is_member: bool) -> ImportResult<(String, Json, Json)> {
        let source_name = name_of(property);
        let (mut field, value) = self.convert(&source_name, property)?;
        let name = self.fields.field_of(scope, &source_name, is_member);
        let has_rival = matches!(self.fields, ClassFields::Named(_)) && name != field_name(&source_name);
        if has_rival {
            let rival = format!("another property of {} has nearly that name", quoted(scope));
            self.import.note(format!("The property {} comes in as `{name}`, since {rival}", quoted(&source_name)));
        }
        if let Some(help) = field_help(&source_name, None).or(has_rival.then_some(source_name)) {
            field["doc"] = help.into();
        }
        Ok((name, field, value))
    }

    fn convert(&mut self, name: &str, property: &Json) -> ImportResult<(Json, Json)> {
        self.budget.spend(1)?;
        if self.path.len() > MAX_DEPTH {
            return Err(ImportLimit::PropertyDepth { name: name.into(), max_depth: MAX_DEPTH }.into());
        }
        self.path.push(name.into());
        let converted = match property_type(property) {
            "class" => self.convert_class(property)?,
            "list" => self.convert_list(property)?,
            kind => self.convert_single(kind, property),
        };
        self.path.pop();
        Ok(converted)
    }

    fn convert_class(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        let class = custom_type(property);
        if !class.is_empty() && self.custom_types.get(class).is_none() {
            self.note_undefined("class", class, "has only the members that are set, with no defaults");
        }
        let value = &property["value"];
        if !value.is_object() && !plain_text(value).is_empty() {
            self.note(&format!("is {}, which is no set of members, so it is left out", quoted(&plain_text(value))));
        }
        let untyped = properties_of(&json!({ "properties": value }));
        let record = self.record(class, class, &[properties_of(property), untyped].concat())?;
        let field = json!({ "type": "record", "fields": record.fields });
        Ok((if record.fields.is_empty() { json!({ "type": "any" }) } else { field }, record.values.into()))
    }

    fn convert_list(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        let value = &property["value"];
        if !value.is_array() && !plain_text(value).is_empty() {
            self.note(&format!("is {}, which is no list, so it comes in empty", quoted(&plain_text(value))));
        }
        let mut field = Map::from_iter([("type".into(), json!("list"))]);
        let mut values = Vec::new();
        for (index, item) in property.list("value").iter().enumerate() {
            // Tiled wraps each item as a property with no name, and scripts may not.
            let is_wrapped = item.get("value").is_some() || item.get("type").is_some();
            let item = if is_wrapped { item } else { &json!({ "value": item }) };
            let (item_field, value) = self.convert(&index.to_string(), item)?;
            widen_field(&mut field, "of", item_field);
            values.push(value);
        }
        field.entry("of").or_insert(json!({ "type": "any" }));
        Ok((field.into(), values.into()))
    }

    fn convert_single(&mut self, kind: &str, property: &Json) -> (Json, Json) {
        let (enum_name, value) = (custom_type(property), &property["value"]);
        if let Some(custom) = self.custom_types.get(enum_name) {
            if let Some(converted) = convert_enum(&custom.definition, kind, value) {
                return converted;
            }
            let (written, name) = (quoted(&plain_text(value)), quoted(enum_name));
            self.note(&format!("is {written}, which is no value of the enum {name}, so it comes in as it is written"));
        } else if !enum_name.is_empty() {
            self.note_undefined("enum", enum_name, "comes in as it is written");
        }
        let is_followed = || self.is_door && MAP_ENDINGS.iter().any(|ending| plain_text(value).ends_with(ending));
        if kind == "file" && !plain_text(value).is_empty() && !is_followed() {
            self.import.note(format!("The file property {} comes in as text", quoted(&self.path.join("."))));
        }
        let ConvertedScalar { kind, value, problem } = convert_scalar(kind, value, self.object_ids);
        if let Some(problem) = problem {
            self.note(&problem);
        }
        (json!({ "type": kind }), value)
    }

    fn note(&mut self, problem: &str) {
        note_at(self.place, &format!("the property {} {problem}", quoted(&self.path.join("."))), self.import);
    }

    fn note_undefined(&mut self, kind: &str, name: &str, outcome: &str) {
        let name = quoted(name);
        self.import
            .note(format!("No Tiled project was found that defines the {kind} {name}, so a property of it {outcome}"));
    }
}
