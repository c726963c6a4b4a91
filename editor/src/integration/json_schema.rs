//! JSON Schemas of a project's files, its own components and names included. They describe the plain form.

use std::path::Path;

use serde_json::{Map, Value as Json, json};
use weft_engine::content::{DeviceKind, InputBinding, MapPlacement, RenameEntry, TextEdit, write_atomically};
use weft_engine::draw::{FilterChoice, SoundCue, TerrainKind, TileDetails, TilesetLayout};
use weft_engine::motion::{Easing, HoldKey, Looping, MessageKey, SoundKey, TrackKind, TrackTarget};
use weft_engine::prelude::*;
use weft_engine::tiling::{TileRuleGroupSettings, TileRuleSettings};

use super::error::IntegrationError;
use super::links::refuse_link;
use super::vscode;
use super::vscode::SCHEMA_FILES;
use crate::document::FIELD_TYPES;

/// Writes `schemas/`, and points VS Code at it. Returns the paths that were written.
pub fn write_schemas(root: &Path, program: &Program) -> Result<Vec<String>, IntegrationError> {
    let mut files: Vec<_> = SCHEMA_FILES
        .iter()
        .map(|(kind, ..)| {
            (format!("schemas/{kind}.schema.json"), format!("{:#}\n", document(program, kind)).into_bytes())
        })
        .collect();
    files.push((vscode::SETTINGS_FILE.into(), vscode::settings(root)?));
    for (path, bytes) in &files {
        let full_path = root.join(path);
        let result =
            full_path.ancestors().take(2).try_for_each(refuse_link).and_then(|()| write_atomically(&full_path, bytes));
        result.map_err(|source| IntegrationError::Write { path: full_path, source })?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

fn sequence_properties() -> Json {
    let (text, flag) = (json!({ "type": "string" }), json!({ "type": "boolean" }));
    let seconds = json!({ "type": "number", "minimum": 0 });
    let handles = json!({ "type": "array", "items": { "type": "number" }, "minItems": 4, "maxItems": 4 });
    let value_key =
        object(json!({ "time": seconds, "value": {}, "ease": { "anyOf": [of_type::<Easing>(), handles] } }));
    let key = json!({ "anyOf": [value_key, of_type::<MessageKey>(), of_type::<SoundKey>(), of_type::<HoldKey>()] });
    let named = object(TrackTarget::KEYS.into_iter().map(|key| (key, text.clone())).collect());
    let track = json!({
        "id": text, "kind": of_type::<TrackKind>(), "target": { "anyOf": [one_of(TrackTarget::WORDS), named] },
        "enabled": flag, "field": text, "relative": flag, "keys": list(key),
    });
    json!({ "length": seconds, "loop": of_type::<Looping>(), "tracks": list(object(track)) })
}

fn reference(name: &str) -> Json {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn list(items: Json) -> Json {
    json!({ "type": "array", "items": items })
}

fn map(values: Json) -> Json {
    json!({ "type": "object", "additionalProperties": values })
}

fn or_null(schema: Json) -> Json {
    json!({ "anyOf": [schema, { "type": "null" }] })
}

fn one_of<'a>(names: impl IntoIterator<Item = &'a str>) -> Json {
    let names: indexmap::IndexSet<_> = names.into_iter().collect();
    // An empty list is not `false`, since VS Code cannot follow a `$ref` to `false` and then ignores the whole schema.
    if names.is_empty() { json!({ "not": {} }) } else { json!({ "enum": Vec::from_iter(names) }) }
}

/// An object with these members and no others but `doc`.
fn object(mut properties: Json) -> Json {
    if let Some(members) = properties.as_object_mut() {
        members.entry("doc").or_insert(json!({ "type": "string" }));
    }
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// An object with the members of both arguments.
fn merged(mut members: Json, more: Json) -> Json {
    if let Some(members) = members.as_object_mut()
        && let Json::Object(more) = more
    {
        members.extend(more);
    }
    members
}

/// The properties for the fields that a file can write, under their current and earlier names.
fn members(fields: &[FieldSchema]) -> Json {
    let authored = fields.iter().filter(|field| !field.runtime);
    Json::Object(
        authored
            .flat_map(|field| {
                [&field.name].into_iter().chain(&field.was).map(move |name| (name.to_string(), of_field(field)))
            })
            .collect(),
    )
}

fn of_field(field: &FieldSchema) -> Json {
    let bounds: Map<_, _> = [("minimum", field.min), ("maximum", field.max)]
        .into_iter()
        .filter_map(|(key, bound)| Some((key.into(), bound?.into())))
        .collect();
    let number = |ty: &str| merged(json!({ "type": ty }), Json::Object(bounds.clone()));
    let schema = match &field.ty {
        FieldType::Bool => json!({ "type": "boolean" }),
        FieldType::Int => number("integer"),
        FieldType::Float => number("number"),
        FieldType::Text => json!({ "type": "string" }),
        FieldType::Enum(cases) => one_of(cases.iter().map(Name::as_str)),
        FieldType::Vec2 => merged(list(number("number")), json!({ "minItems": 2, "maxItems": 2 })),
        FieldType::Color => {
            json!({ "type": "string", "format": "color-hex", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" })
        }
        FieldType::Asset(kind) => or_null(reference(&format!("{kind:?}Asset"))),
        FieldType::Cells => {
            merged(map(json!({ "type": "string" })), json!({ "propertyNames": { "pattern": "^-?[0-9]+,-?[0-9]+$" } }))
        }
        FieldType::Entity => json!({ "type": ["string", "null"] }),
        FieldType::Type => or_null(reference("type")),
        FieldType::World => or_null(reference("world")),
        FieldType::List(item) => list(of_field(item)),
        FieldType::Record(fields) => object(members(fields)),
        FieldType::Variant(cases) => {
            json!({ "anyOf": Vec::from_iter(cases.iter().map(|(kind, fields)| object(merged(json!({ "kind": { "const": kind.as_str() } }), members(fields))))) })
        }
        _ => json!({}),
    };
    let formula =
        |key: &str| json!({ "type": "object", "properties": { key: { "type": "string" } }, "required": [key] });
    let schema = if field.computed { json!({ "anyOf": [schema, formula("from"), formula("expr")] }) } else { schema };
    merged(schema, json!({ "description": field.doc, "default": field.default.to_json() }))
}

fn of_type<T: Field>() -> Json {
    of_field(&FieldSchema::new("", T::field_type()))
}

/// An object with a property for each component or system. `wrap` changes the schema of each property.
fn of_schemas(schemas: &Schemas, wrap: fn(Json) -> Json) -> Json {
    let named = schemas
        .iter()
        .filter(|schema| !schema.is_abstract && !schema.is_private())
        .flat_map(|schema| [&schema.name].into_iter().chain(&schema.was).map(move |name| (name, schema)));
    let properties: Map<_, _> = named
        .map(|(name, schema)| {
            (name.to_string(), merged(wrap(object(members(&schema.fields))), json!({ "description": schema.doc })))
        })
        .collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

/// One item of a playtest's `inputs`.
fn input_item(action: Json, controls: &[String]) -> Json {
    let (text, natural, pair) =
        (json!({ "type": "string" }), json!({ "type": "integer", "minimum": 0 }), of_type::<Vec2>());
    let edit = one_of(TextEdit::KEYS.iter().map(|(name, _)| *name));
    object(json!({
        "tick": natural, "seat": natural, "press": list(action.clone()), "release": list(action), "strength": map(json!({ "type": "number" })),
        "pointer": pair, "wheel": pair, "touches": map(or_null(pair.clone())), "text": text, "compose": text, "edit": { "anyOf": [edit, list(edit.clone())] },
        "control": one_of(controls.iter().map(String::as_str)), "device": of_type::<DeviceKind>(), "view": pair,
        "present": { "type": "boolean" }, "places": map(pair.clone()),
    }))
}

/// The whole schema for one kind of file.
fn document(program: &Program, kind: &str) -> Json {
    let text = json!({ "type": "string" });
    let natural = json!({ "type": "integer", "minimum": 0 });
    let flag = json!({ "type": "boolean" });
    let names = json!({ "anyOf": [text, list(text.clone())] });
    let pair = of_type::<Vec2>();
    let layer = json!({ "tags": names, "components": reference("components"), "children": map(or_null(reference("child"))), "name": text, "order": { "type": "number" } });
    let action = one_of(program.game.actions.keys().map(Name::as_str));
    let component = one_of(program.schemas.iter().map(|schema| schema.name.as_str()));
    let controls: Vec<_> =
        InputBinding::keys().chain(InputBinding::buttons()).map(|binding| binding.to_string()).collect();
    let properties = match kind {
        "game" => merged(
            layer.clone(),
            json!({
                "format": { "const": 1 }, "id": text, "title": text, "language": text, "icon": of_type::<ImagePath>(), "fonts": of_type::<Vec<FontPath>>(), "start": reference("world"), "view": pair, "aspect": or_null(pair.clone()), "tick_rate": { "type": "number", "minimum": 1 },
                "actions": map(list(one_of(controls.iter().map(String::as_str)))), "seats": list(map(list(one_of(controls.iter().map(String::as_str))))),
                "systems": reference("systems"), "addons": list(text.clone()), "filters": map(of_type::<FilterChoice>()),
            }),
        ),
        "renames" => json!({ "renames": list(of_type::<RenameEntry>()) }),
        "entity" => merged(layer.clone(), json!({ "extends": or_null(reference("type")), "was": names })),
        "world" => json!({
            "transparent": flag, "menu": flag,
            "map": of_type::<MapPlacement>(), "systems": reference("systems"), "was": names,
            "entities": list(object(merged(layer.clone(), json!({ "id": text, "type": or_null(reference("type")), "parent": or_null(text.clone()) })))),
        }),
        "component" => json!({
            "fields": map(reference("field")), "requires": list(component.clone()), "extends": component, "abstract": flag,
            "priority": { "type": "integer" }, "sync": one_of(["none", "all", "owner"]), "keep": one_of(["saves", "settings"]), "group": text, "was": names,
            "rules": program.rule_list().map_or(json!({}), of_field), "starts_when_added": flag, "persists": flag,
        }),
        "playtest" => json!({
            "world": reference("world"), "seed": { "type": "integer" }, "ticks": natural, "at": text, "from": reference("world"), "game": reference("components"),
            "inputs": list(input_item(action, &controls)),
            "set": list(object(json!({ "tick": natural, "entity": text, "field": text, "value": {} }))),
            "remove": list(object(json!({ "tick": natural, "entity": text }))),
            "expect": list(object(json!({ "tick": natural, "entity": text, "exists": flag, "field": text, "is": one_of(["==", "!=", "<", "<=", ">", ">="]), "value": {}, "cell": { "type": "array", "items": { "type": "integer" }, "minItems": 2, "maxItems": 2 }, "tile": or_null(text.clone()), "tag": text, "count": natural, "world": or_null(reference("world")) }))),
        }),
        "tileset" => merged(
            of_type::<TilesetLayout>()["properties"].take(),
            json!({
                "tiles": map(of_type::<TileDetails>()),
                "terrains": map(object(json!({ "kind": of_type::<TerrainKind>(), "tiles": map(text.clone()) }))),
            }),
        ),
        "sequence" => sequence_properties(),
        "sound" => of_type::<SoundCue>()["properties"].take(),
        "tilerules" => {
            let choice = json!({ "anyOf": [text, object(json!({ "stamp": text, "covers": flag }))] });
            let rule = json!({ "id": text, "must": map(text.clone()), "must_not": map(text.clone()), "tiles": { "anyOf": [choice, list(choice.clone())] } });
            let rule = object(merged(rule, of_type::<TileRuleSettings>()["properties"].take()));
            let group = merged(
                json!({ "id": text, "rules": list(rule) }),
                of_type::<TileRuleGroupSettings>()["properties"].take(),
            );
            json!({ "tileset": or_null(reference("TilesetAsset")), "groups": list(object(group)) })
        }
        _ => json!({
            "image": reference("ImageAsset"), "frame_size": pair, "margin": natural, "spacing": natural, "filter": of_type::<FilterChoice>(),
            "animations": map(object(json!({ "frames": list(natural.clone()), "fps": { "type": "number", "minimum": 0 }, "seconds": map(json!({ "type": "number", "minimum": 0.001 })), "loop": flag, "messages": map(text.clone()) }))),
        }),
    };
    let mut definitions = json!({
        "type": one_of(program.types.keys().map(Name::as_str)),
        "world": one_of(program.worlds.keys().map(Name::as_str)),
        "components": of_schemas(&program.schemas, or_null),
        "systems": of_schemas(program.engine().systems(), |settings| settings),
        "child": object(merged(layer, json!({ "type": reference("type") }))),
        "field": object(json!({
            "type": one_of(FIELD_TYPES.map(|(name, _)| name)), "default": {}, "min": { "type": "number" }, "max": { "type": "number" }, "unit": text, "was": names, "runtime": flag,
            "advanced": flag, "fits_picture": flag,
            "hint": one_of(Hint::KEYWORDS.iter().map(|(name, _)| *name)), "values": list(text.clone()), "kind": one_of(["image", "font", "sound", "tileset", "tile_rules", "sequence", "shader", "story", "any"]),
            "of": reference("field"), "fields": map(reference("field")), "variants": map(map(reference("field"))),
        })),
    });
    for kind in [
        AssetKind::Any,
        AssetKind::Image,
        AssetKind::Font,
        AssetKind::Sound,
        AssetKind::Recording,
        AssetKind::Tileset,
        AssetKind::TileRules,
        AssetKind::Sequence,
        AssetKind::Shader,
        AssetKind::Story,
    ] {
        definitions[format!("{kind:?}Asset")] =
            one_of(program.assets().keys().filter(|path| kind.accepts(path)).map(Name::as_str));
    }
    let header = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": format!("Weft {kind}"), "required": if kind == "game" { vec!["start"] } else { Vec::new() } });
    merged(
        merged(header, object(merged(properties, json!({ "$schema": text })))),
        json!({ "definitions": definitions }),
    )
}
