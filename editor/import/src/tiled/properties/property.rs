//! Reads one custom property, which is an object with `name`, `type` and `value`.

use std::collections::HashSet;

use serde_json::{Value as Json, json};

use crate::common::json::JsonExt;
use crate::tiled::notes::plain_text;
use crate::tiled::source::as_flag;

/// An owner's properties. JSON from before Tiled 1.2 keys the values by name.
pub fn properties_of(owner: &Json) -> Vec<Json> {
    let Some(legacy) = owner["properties"].as_object() else { return owner.list("properties").to_vec() };
    legacy
        .iter()
        .map(|(name, value)| json!({ "name": name, "type": owner["propertytypes"][name], "value": value }))
        .collect()
}

/// Of several properties with one name, only the last.
pub(super) fn without_overridden<'a>(properties: impl DoubleEndedIterator<Item = &'a Json>) -> Vec<&'a Json> {
    let mut seen = HashSet::new();
    let mut kept: Vec<_> = properties.rev().filter(|property| seen.insert(name_of(property))).collect();
    kept.reverse();
    kept
}

/// Scripts may write a name as a number.
pub(super) fn name_of(property: &Json) -> String {
    plain_text(&property["name"])
}

/// The name of a property's class or enum. Maps and projects spell the key differently.
pub(super) fn custom_type(property: &Json) -> &str {
    property.text(if property.has("propertyType") { "propertyType" } else { "propertytype" })
}

/// Tiled's JSON omits the types of a class's members, so there the type is inferred from the value.
pub fn property_type(property: &Json) -> &str {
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

/// The value of a property that is true or false. Tiled had only text before 0.16, so text counts if it spells one.
pub fn as_bool(property: &Json) -> Option<bool> {
    match property_type(property) {
        "bool" => as_flag(&property["value"]),
        _ => property.text("value").parse().ok(),
    }
}

/// The property, with the type of the class's member if it states none itself.
pub(super) fn with_member_type(property: &Json, member: Option<&Json>) -> Json {
    match member {
        Some(member) if !property.has("type") && !property.has("propertytype") => json!({
            "name": property["name"], "value": property["value"],
            "type": member["type"], "propertytype": custom_type(member),
        }),
        _ => property.clone(),
    }
}
