//! Custom properties, as the fields of a schema and their values.

use std::collections::HashMap;

use serde_json::{Map, Value as Json, json};

use super::budget::{Budget, Cost};
use super::names::Names;
use super::project::Definitions;
use super::source::{Color, Fields, as_flag, as_float, as_int};
use crate::Import;
use crate::output::field_name;

/// Keeps a schema well within the nesting that Weft reads.
const DEEPEST: usize = 24;

/// Each with `name`, `type` and `value`. JSON from before Tiled 1.2 keys the values by name.
pub(super) fn of(owner: &Json) -> Vec<Json> {
    let Some(old) = owner["properties"].as_object() else { return owner.list("properties").to_vec() };
    old.iter()
        .map(|(name, value)| json!({ "name": name, "type": owner["propertytypes"][name], "value": value }))
        .collect()
}

#[derive(Default)]
pub(super) struct Record {
    pub fields: Map<String, Json>,
    pub values: Map<String, Json>,
}

/// For each class, the field that each property became. Names that differ in Tiled stay apart.
pub(super) type FieldNames = HashMap<String, (Names, HashMap<String, String>)>;

pub(super) struct Converter<'a> {
    pub definitions: &'a Definitions,
    /// The entity that each object of the map becomes.
    pub objects: &'a HashMap<u32, String>,
    pub field_names: &'a mut FieldNames,
    pub budget: &'a mut Budget,
    pub import: &'a mut Import,
    pub depth: usize,
}

impl Converter<'_> {
    /// The members of `class` with their defaults, and the `properties` that are set.
    pub fn record(&mut self, class: &str, properties: &[Json]) -> Result<Record, String> {
        let mut record = Record::default();
        let members = self.definitions.get(class).map_or(&[][..], |class| class.list("members"));
        for member in members {
            let (mut field, default) = self.convert(member)?;
            field["default"] = default;
            record.fields.insert(self.name(class, member), field);
        }
        for property in properties {
            let member = members.iter().find(|member| member["name"] == property["name"]);
            let (field, value) = self.convert(&typed_like(property, member))?;
            let name = self.name(class, property);
            widen_field(&mut record.fields, &name, field);
            record.values.insert(name, value);
        }
        Ok(record)
    }

    fn name(&mut self, class: &str, property: &Json) -> String {
        let (used, known) = self.field_names.entry(class.into()).or_default();
        let name = property.text("name");
        known.entry(name.into()).or_insert_with(|| used.claim(&field_name(name))).clone()
    }

    /// The field, and its value.
    fn convert(&mut self, property: &Json) -> Result<(Json, Json), String> {
        self.budget.spend(Cost::Values, 1)?;
        let definition = self.definitions.get(custom_type(property));
        if let Some(choice) = definition.and_then(|definition| choice(definition, &property["value"])) {
            return Ok(choice);
        }
        match kind(property) {
            "class" | "list" => self.nested(property),
            kind => {
                let (kind, value) = self.plain(kind, property);
                Ok((json!({ "type": kind }), value))
            }
        }
    }

    fn nested(&mut self, property: &Json) -> Result<(Json, Json), String> {
        if self.depth == DEEPEST {
            return Err(format!("the property `{}` nests more than {DEEPEST} levels deep", property.text("name")));
        }
        self.depth += 1;
        let result = if kind(property) == "list" { self.list(property) } else { self.class(property) };
        self.depth -= 1;
        result
    }

    fn class(&mut self, property: &Json) -> Result<(Json, Json), String> {
        let untyped = of(&json!({ "properties": property["value"] }));
        let record = self.record(custom_type(property), &[of(property), untyped].concat())?;
        let field = json!({ "type": "record", "fields": record.fields });
        Ok((if record.fields.is_empty() { json!({ "type": "any" }) } else { field }, record.values.into()))
    }

    fn list(&mut self, property: &Json) -> Result<(Json, Json), String> {
        let (mut field, mut values) = (Map::from_iter([("type".into(), json!("list"))]), Vec::new());
        for item in property.list("value") {
            let (of, value) = self.convert(item)?;
            widen_field(&mut field, "of", of);
            values.push(value);
        }
        field.entry("of").or_insert(json!({ "type": "any" }));
        Ok((field.into(), values.into()))
    }

    fn plain(&mut self, kind: &str, property: &Json) -> (&'static str, Json) {
        let (name, value) = (property.text("name"), &property["value"]);
        let text = if value.is_string() || value.is_null() { property.text("value").into() } else { value.to_string() };
        let converted = match kind {
            "bool" => as_flag(value).map(|flag| ("bool", flag.into())),
            "int" => as_int(value).map(|number| ("int", number.into())),
            "float" => {
                as_float(value).filter(|number| (*number as f32).is_finite()).map(|number| ("float", number.into()))
            }
            "color" => Some(("color", Color::parse(&text).unwrap_or(Color([0.0; 4])).to_json())),
            "object" => Some(("entity", self.reference(name, property.natural("value")))),
            _ => None,
        };
        if converted.is_none() && !text.is_empty() && kind != "string" {
            self.import.note(format!("The {kind} property `{name}` comes in as text"));
        }
        converted.unwrap_or(("text", text.into()))
    }

    fn reference(&mut self, name: &str, id: u32) -> Json {
        if id != 0 && !self.objects.contains_key(&id) {
            self.import.note(format!("The property `{name}` refers to object {id}, which its map does not have"));
        }
        json!(self.objects.get(&id))
    }
}

/// Maps and projects spell the key differently.
fn custom_type(property: &Json) -> &str {
    property.text(if property.has("propertyType") { "propertyType" } else { "propertytype" })
}

/// JSON gives no types inside a class, so there the value has to tell.
fn kind(property: &Json) -> &str {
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

fn typed_like(property: &Json, member: Option<&Json>) -> Json {
    match member {
        Some(member) if !property.has("type") && !property.has("propertytype") => json!({
            "name": property["name"], "value": property["value"], "type": member["type"], "propertytype": custom_type(member),
        }),
        _ => property.clone(),
    }
}

/// The field and the value of an enum, which Tiled stores by name or by number, and singly or as flags.
fn choice(definition: &Json, value: &Json) -> Option<(Json, Json)> {
    let (names, is_flags) = (definition.get("values")?.as_array()?, definition.flag("valuesAsFlags", false));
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

/// Makes the field `name` hold what `field` does too, as Tiled lets each object give a property another type.
pub(super) fn widen_field(fields: &mut Map<String, Json>, name: &str, field: Json) {
    let Some(Json::Object(known)) = fields.get_mut(name) else {
        fields.insert(name.into(), field);
        return;
    };
    let wider = match (known["type"].as_str().unwrap_or_default(), field.text("type")) {
        ("list", "list") => return widen_field(known, "of", field["of"].clone()),
        ("record", "record") => {
            if let (Json::Object(members), Json::Object(more)) = (&mut known["fields"], &field["fields"]) {
                more.iter().for_each(|(name, member)| widen_field(members, name, member.clone()));
            }
            return;
        }
        (one, other) if one == other && known.get("values") == field.get("values") => return,
        ("int" | "float", "int" | "float") => "float",
        ("enum" | "text", "enum" | "text") => "text",
        _ => "any",
    };
    known.retain(|key, _| key == "default");
    known.insert("type".into(), wider.into());
}
