//! Changes the type of a field in a component's schema.

use weft_engine::content::{PathSegment, ProjectFile};
use weft_engine::prelude::{Record, Value};

use super::draft::Draft;
use crate::document::error::Edited;
use crate::document::plain;

/// Each type that a field can have, with a few words for a designer.
pub const FIELD_TYPES: [(&str, &str); 15] = [
    ("float", "a number"),
    ("int", "a whole number"),
    ("bool", "on or off"),
    ("text", ""),
    ("enum", "one of a list"),
    ("vec2", "x and y"),
    ("color", ""),
    ("asset", "a file"),
    ("entity", "a link"),
    ("type", ""),
    ("world", ""),
    ("list", ""),
    ("record", "named fields"),
    ("variant", "one of several"),
    ("any", ""),
];

impl Draft {
    /// Changes the type of the field whose definition is at `path`. The definition gets the keys that the new type
    /// needs, and loses the keys that no longer fit.
    pub fn retype_field(&mut self, file: &str, path: &[PathSegment], ty: &str) -> Edited {
        let needed = match ty {
            "enum" => r#"{ "values": ["first"] }"#,
            "list" => r#"{ "of": { "type": "float" } }"#,
            "record" => r#"{ "fields": {} }"#,
            "variant" => r#"{ "variants": { "first": {} } }"#,
            _ => "{}",
        };
        let definition = plain::record(self.at(file, path)?);
        let is_number = |ty: Option<&str>| matches!(ty, Some("int" | "float"));
        let stays_number = is_number(Some(ty)) && is_number(definition.get("type").and_then(Value::as_text));
        let is_kept = |key: &str, value: &Value| match key {
            "default" => stays_number && (ty == "float" || matches!(value, Value::Int(_))),
            "min" | "max" | "unit" => stays_number,
            _ => !["values", "of", "fields", "variants", "kind", "hint"].contains(&key),
        };
        let mut kept: Record = definition
            .iter()
            .filter(|(key, value)| is_kept(key, value))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        kept.set("type", ty.into());
        *definition = plain::overlaid(
            &kept,
            &ProjectFile::new("needed", needed).root().and_then(Value::as_record).cloned().unwrap_or_default(),
        );
        Ok(())
    }
}
