//! Converts custom properties to the fields of a schema and their values.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::custom_types::CustomTypes;
use super::widen::widen_field;
use crate::common::budget::ImportBudget;
use crate::common::color::ImportColor;
use crate::common::json::JsonExt;
use crate::common::names::{UniqueNames, field_name};
use crate::common::output::Import;
use crate::error::{ImportLimit, ImportResult};
use crate::tiled::source::{TiledAttributes, as_flag, as_float, as_int};

/// Keeps a schema well within the nesting that Weft reads.
const MAX_DEPTH: usize = 24;

/// An owner's properties, each with `name`, `type` and `value`. JSON from before Tiled 1.2 keys the values by name.
pub fn properties_of(owner: &Json) -> Vec<Json> {
    let Some(legacy) = owner["properties"].as_object() else { return owner.list("properties").to_vec() };
    legacy
        .iter()
        .map(|(name, value)| json!({ "name": name, "type": owner["propertytypes"][name], "value": value }))
        .collect()
}

/// The schemas and the values of a set of properties, by field name.
#[derive(Default)]
pub(super) struct PropertyRecord {
    pub fields: Map<String, Json>,
    pub values: Map<String, Json>,
}

/// The field that each property of one class became. Properties whose names differ in Tiled get different fields.
#[derive(Default)]
pub(super) struct ClassFieldNames {
    used: UniqueNames,
    by_property: HashMap<String, String>,
}

pub(super) struct PropertyConverter<'a> {
    pub custom_types: &'a CustomTypes,
    /// The entity id of each object in the map, by its id in Tiled.
    pub object_ids: &'a HashMap<u32, String>,
    pub field_names: &'a mut HashMap<String, ClassFieldNames>,
    pub budget: &'a mut ImportBudget,
    pub import: &'a mut Import,
    /// How many classes and lists enclose the current property.
    pub depth: usize,
}

impl PropertyConverter<'_> {
    /// The members of `class` with their defaults, and the `properties` that are set.
    pub fn record(&mut self, class: &str, properties: &[Json]) -> ImportResult<PropertyRecord> {
        let mut record = PropertyRecord::default();
        let members = self.custom_types.get(class).map_or(&[][..], |class| class.list("members"));
        for member in members {
            let (mut field, default) = self.convert(member)?;
            field["default"] = default;
            record.fields.insert(self.field_name_of(class, member), field);
        }
        for property in properties {
            let member = members.iter().find(|member| member["name"] == property["name"]);
            let (field, value) = self.convert(&with_member_type(property, member))?;
            let name = self.field_name_of(class, property);
            widen_field(&mut record.fields, &name, field);
            record.values.insert(name, value);
        }
        Ok(record)
    }

    fn field_name_of(&mut self, class: &str, property: &Json) -> String {
        let ClassFieldNames { used, by_property } = self.field_names.entry(class.into()).or_default();
        let name = property.text("name");
        by_property.entry(name.into()).or_insert_with(|| used.claim(&field_name(name))).clone()
    }

    /// Returns the schema of the property's field, and its value.
    fn convert(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        self.budget.spend(1)?;
        let definition = self.custom_types.get(custom_type(property));
        if let Some(converted) = definition.and_then(|definition| convert_enum(definition, &property["value"])) {
            return Ok(converted);
        }
        match property_type(property) {
            "class" | "list" => self.convert_nested(property),
            kind => {
                let (kind, value) = self.convert_scalar(kind, property);
                Ok((json!({ "type": kind }), value))
            }
        }
    }

    fn convert_nested(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        if self.depth == MAX_DEPTH {
            return Err(ImportLimit::PropertyDepth { name: property.text("name").into(), max_depth: MAX_DEPTH }.into());
        }
        self.depth += 1;
        let result =
            if property_type(property) == "list" { self.convert_list(property) } else { self.convert_class(property) };
        self.depth -= 1;
        result
    }

    fn convert_class(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        let untyped = properties_of(&json!({ "properties": property["value"] }));
        let record = self.record(custom_type(property), &[properties_of(property), untyped].concat())?;
        let field = json!({ "type": "record", "fields": record.fields });
        Ok((if record.fields.is_empty() { json!({ "type": "any" }) } else { field }, record.values.into()))
    }

    fn convert_list(&mut self, property: &Json) -> ImportResult<(Json, Json)> {
        let mut field = Map::from_iter([("type".into(), json!("list"))]);
        let mut values = Vec::new();
        for item in property.list("value") {
            let (item_field, value) = self.convert(item)?;
            widen_field(&mut field, "of", item_field);
            values.push(value);
        }
        field.entry("of").or_insert(json!({ "type": "any" }));
        Ok((field.into(), values.into()))
    }

    fn convert_scalar(&mut self, kind: &str, property: &Json) -> (&'static str, Json) {
        let name = property.text("name");
        let value = &property["value"];
        let text = if value.is_string() || value.is_null() { property.text("value").into() } else { value.to_string() };
        let converted = match kind {
            "bool" => as_flag(value).map(|flag| ("bool", flag.into())),
            "int" => as_int(value).map(|number| ("int", number.into())),
            "float" => {
                as_float(value).filter(|number| (*number as f32).is_finite()).map(|number| ("float", number.into()))
            }
            "color" => Some(("color", ImportColor::parse_argb(&text).unwrap_or(ImportColor::TRANSPARENT).to_json())),
            "object" => Some(("entity", self.entity_id(name, property.uint("value")))),
            _ => None,
        };
        if converted.is_none() && !text.is_empty() && kind != "string" {
            self.import.note(format!("The {kind} property `{name}` comes in as text"));
        }
        converted.unwrap_or(("text", text.into()))
    }

    fn entity_id(&mut self, name: &str, id: u32) -> Json {
        if id != 0 && !self.object_ids.contains_key(&id) {
            self.import.note(format!("The property `{name}` refers to object {id}, which its map does not have"));
        }
        json!(self.object_ids.get(&id))
    }
}

/// The name of a property's class or enum. Maps and projects spell the key differently.
fn custom_type(property: &Json) -> &str {
    property.text(if property.has("propertyType") { "propertyType" } else { "propertytype" })
}

/// Tiled's JSON omits the types of a class's members, so there the type is inferred from the value.
fn property_type(property: &Json) -> &str {
    match (property.text("type"), &property["value"]) {
        ("", Json::Bool(_)) => "bool",
        ("", Json::Number(number)) if number.is_i64() => "int",
        ("", Json::Number(_)) => "float",
        ("", Json::Object(_)) => "class",
        ("", Json::Array(_)) => "list",
        ("", _) => "string",
        (kind, _) => kind,
    }
}

/// The property, with the type of the class's member if it states none itself.
fn with_member_type(property: &Json, member: Option<&Json>) -> Json {
    match member {
        Some(member) if !property.has("type") && !property.has("propertytype") => json!({
            "name": property["name"], "value": property["value"],
            "type": member["type"], "propertytype": custom_type(member),
        }),
        _ => property.clone(),
    }
}

/// The field and the value of an enum, which Tiled stores by name or by number, and singly or as flags.
fn convert_enum(definition: &Json, value: &Json) -> Option<(Json, Json)> {
    let names = definition.get("values")?.as_array()?;
    let is_flags = definition.flag("valuesAsFlags", false);
    let field = json!({ "type": "enum", "values": names });
    let named = |name: &str| names.iter().find(|known| *known == name);
    let chosen = match (definition.text("storageType") == "int", is_flags) {
        (false, false) => named(value.as_str()?)?.clone(),
        (true, false) => names.get(usize::try_from(as_int(value)?).ok()?)?.clone(),
        (false, true) => json!(value.as_str()?.split_terminator(',').map(named).collect::<Option<Vec<_>>>()?),
        (true, true) => {
            let bits = as_int(value)?;
            (0..64).zip(names).filter(|(bit, _)| (bits >> bit) & 1 == 1).map(|(_, name)| name.clone()).collect()
        }
    };
    (!names.is_empty()).then(|| (if is_flags { json!({ "type": "list", "of": field }) } else { field }, chosen))
}
