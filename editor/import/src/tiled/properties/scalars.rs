//! Converts the properties that hold no others. A value that does not fit its type is kept as what it is, with a note.

use std::collections::HashMap;

use serde_json::{Value as Json, json};

use crate::common::color::ImportColor;
use crate::common::json::as_float;
use crate::tiled::notes::{plain_text, quoted};
use crate::tiled::source::{TiledAttributes, as_color, as_flag, as_whole};

pub(super) struct ConvertedScalar {
    /// The type of its field.
    pub kind: &'static str,
    pub value: Json,
    /// What to note after the property's name.
    pub problem: Option<String>,
}

/// Converts a `value` of Tiled's type `kind`. `object_ids` has the entity of each object in the map.
pub(super) fn convert_scalar(kind: &str, value: &Json, object_ids: &HashMap<u32, String>) -> ConvertedScalar {
    let text = plain_text(value);
    let right = |kind, value| ConvertedScalar { kind, value, problem: None };
    let noted = |kind, value, problem| ConvertedScalar { kind, value, problem: Some(problem) };
    let empty = |kind, value: Json| noted(kind, value.clone(), format!("has no value, so it comes in as {value}"));
    let as_text = |cause: &str| {
        noted("text", text.as_str().into(), format!("is {}, which is {cause}, so it comes in as text", quoted(&text)))
    };
    // A field holds 32 bits, in which a large number is infinite and a tiny one is 0.
    let float = as_float(value).filter(|number| *number == 0.0 || (*number as f32).is_normal());
    match kind {
        "string" | "file" => right("text", text.as_str().into()),
        "bool" if text.is_empty() => empty("bool", false.into()),
        "int" if text.is_empty() => empty("int", 0.into()),
        "float" if text.is_empty() => empty("float", 0.into()),
        // Tiled writes a colour or an object that is not set as nothing.
        "color" if text.is_empty() => right("color", ImportColor::TRANSPARENT.to_json()),
        "object" if text.is_empty() => right("entity", Json::Null),
        "bool" => as_flag(value).map_or_else(|| as_text("neither true nor false"), |flag| right("bool", flag.into())),
        "int" => match (as_whole(value), float) {
            (Some(number), _) => right("int", number.into()),
            (None, Some(number)) => noted(
                "float",
                number.into(),
                format!("is {}, which is no int, so it comes in as a float", quoted(&text)),
            ),
            (None, None) => as_text("no int"),
        },
        "float" => float.map_or_else(|| as_text("no float of 32 bits"), |number| right("float", number.into())),
        "color" => as_color(value)
            .map_or_else(|| as_text("no colour such as #ff8000"), |color| right("color", color.to_json())),
        "object" => match as_whole(value).and_then(|id| u32::try_from(id).ok()) {
            Some(id) if id == 0 || object_ids.contains_key(&id) => right("entity", json!(object_ids.get(&id))),
            Some(id) => noted("entity", Json::Null, format!("refers to object {id}, which the map does not have")),
            None => as_text("no object's id"),
        },
        _ => as_text(&format!("of the unknown type {}", quoted(kind))),
    }
}

/// The field and the value of an enum, or `None` if it has no such value. Tiled stores one by name or by number, and
/// singly or as flags. It reads either form, whichever the enum is set to write.
pub(super) fn convert_enum(definition: &Json, kind: &str, value: &Json) -> Option<(Json, Json)> {
    let names: Vec<_> = definition["values"].as_array()?.iter().map(plain_text).collect();
    let is_flags = definition.flag("valuesAsFlags", false);
    let text = plain_text(value);
    let named = |name: &str| names.iter().find(|known| *known == name);
    let chosen = match (kind == "int" && as_whole(value).is_some() || value.is_number(), is_flags) {
        (false, false) => json!(named(&text)?),
        (true, false) => json!(names.get(usize::try_from(as_whole(value)?).ok()?)?),
        (false, true) => json!(text.split(',').filter(|name| !name.is_empty()).map(named).collect::<Option<Vec<_>>>()?),
        (true, true) => {
            let bits = u64::try_from(as_whole(value)?).ok()?;
            let set = (0..64).filter(|bit| (bits >> bit) & 1 == 1);
            json!(set.map(|bit: usize| names.get(bit)).collect::<Option<Vec<_>>>()?)
        }
    };
    let field = json!({ "type": "enum", "values": names });
    (!names.is_empty()).then(|| (if is_flags { json!({ "type": "list", "of": field }) } else { field }, chosen))
}
