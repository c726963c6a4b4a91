//! Merges field schemas, since Tiled lets each object give a property of the same name another type.

use serde_json::{Map, Value as Json};

use crate::common::json::JsonExt;

/// Adds `field` under `name`, or widens the type of the existing field to hold the values of both.
pub(super) fn widen_field(fields: &mut Map<String, Json>, name: &str, field: Json) {
    let Some(Json::Object(existing)) = fields.get_mut(name) else {
        fields.insert(name.into(), field);
        return;
    };
    let wider = match (existing["type"].as_str().unwrap_or_default(), field.text("type")) {
        ("list", "list") => return widen_field(existing, "of", field["of"].clone()),
        ("record", "record") => {
            if let (Json::Object(members), Json::Object(new_members)) = (&mut existing["fields"], &field["fields"]) {
                for (name, member) in new_members {
                    widen_field(members, name, member.clone());
                }
            }
            return;
        }
        (old, new) if old == new && existing.get("values") == field.get("values") => return,
        ("int" | "float", "int" | "float") => "float",
        ("enum" | "text", "enum" | "text") => "text",
        _ => "any",
    };
    existing.retain(|key, _| key == "default" || key == "doc");
    existing.insert("type".into(), wider.into());
}
