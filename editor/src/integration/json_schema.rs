//! JSON Schemas of a project's files, its own components and names included. They describe the plain form.

use std::path::Path;

use serde_json::{Map, Value as Json, json};
use weft_engine::prelude::*;
use weft_engine::tooling::{Binding, MapPlace, Rename, TerrainKind, TileDetails, TilesetLayout, write_atomically};

use super::vscode::{self, KINDS};
use crate::document::FIELD_TYPES;

/// Writes `schemas/`, and points VS Code at it. Returns the paths that were written.
pub fn write_schemas(root: &Path, program: &Program) -> Result<Vec<String>, String> {
    let mut files: Vec<_> = KINDS
        .iter()
        .map(|(kind, ..)| {
            (format!("schemas/{kind}.schema.json"), format!("{:#}\n", document(program, kind)).into_bytes())
        })
        .collect();
    files.push((vscode::SETTINGS_FILE.into(), vscode::settings(root)?));
    for (path, bytes) in &files {
        let place = root.join(path);
        let result =
            place.ancestors().take(2).try_for_each(super::refuse_link).and_then(|()| write_atomically(&place, bytes));
        result.map_err(|error| format!("{} cannot be written: {error}", place.display()))?;
    }
    Ok(files.into_iter().map(|(path, _)| path).collect())
}

fn link(name: &str) -> Json {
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
    // Not `false`, to which VS Code cannot follow a `$ref`; it then gives up on the whole schema.
    if names.is_empty() { json!({ "not": {} }) } else { json!({ "enum": Vec::from_iter(names) }) }
}

/// An object with these members and no others but `doc`.
fn object(mut properties: Json) -> Json {
    properties
        .as_object_mut()
        .into_iter()
        .for_each(|members| _ = members.entry("doc").or_insert(json!({ "type": "string" })));
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn with(mut members: Json, more: Json) -> Json {
    members
        .as_object_mut()
        .into_iter()
        .for_each(|members| members.extend(more.as_object().cloned().unwrap_or_default()));
    members
}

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
    let number = |ty: &str| with(json!({ "type": ty }), Json::Object(bounds.clone()));
    let schema = match &field.ty {
        FieldType::Bool => json!({ "type": "boolean" }),
        FieldType::Int => number("integer"),
        FieldType::Float => number("number"),
        FieldType::Text => json!({ "type": "string" }),
        FieldType::Enum(cases) => one_of(cases.iter().map(Name::as_str)),
        FieldType::Vec2 => with(list(number("number")), json!({ "minItems": 2, "maxItems": 2 })),
        FieldType::Color => {
            json!({ "type": "string", "format": "color-hex", "pattern": "^#([0-9a-fA-F]{3,4}|[0-9a-fA-F]{6}|[0-9a-fA-F]{8})$" })
        }
        FieldType::Asset(kind) => or_null(link(&format!("{kind:?}Asset"))),
        FieldType::Cells => {
            with(map(json!({ "type": "string" })), json!({ "propertyNames": { "pattern": "^-?[0-9]+,-?[0-9]+$" } }))
        }
        FieldType::Entity => json!({ "type": ["string", "null"] }),
        FieldType::Type => or_null(link("type")),
        FieldType::World => or_null(link("world")),
        FieldType::List(item) => list(of_field(item)),
        FieldType::Record(fields) => object(members(fields)),
        FieldType::Variant(cases) => {
            json!({ "anyOf": Vec::from_iter(cases.iter().map(|(kind, fields)| object(with(json!({ "kind": { "const": kind.as_str() } }), members(fields))))) })
        }
        _ => json!({}),
    };
    with(schema, json!({ "description": field.doc, "default": field.default.to_json() }))
}

fn of_type<T: Field>() -> Json {
    of_field(&FieldSchema::new("", T::field_type()))
}

fn of_schemas(schemas: &Schemas, wrap: fn(Json) -> Json) -> Json {
    let named = schemas
        .iter()
        .filter(|schema| !schema.is_abstract)
        .flat_map(|schema| [&schema.name].into_iter().chain(&schema.was).map(move |name| (name, schema)));
    let properties: Map<_, _> = named
        .map(|(name, schema)| {
            (name.to_string(), with(wrap(object(members(&schema.fields))), json!({ "description": schema.doc })))
        })
        .collect();
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn document(program: &Program, kind: &str) -> Json {
    let (text, whole, flag) =
        (json!({ "type": "string" }), json!({ "type": "integer", "minimum": 0 }), json!({ "type": "boolean" }));
    let (names, pair) = (json!({ "anyOf": [text, list(text.clone())] }), of_type::<Vec2>());
    let layer = json!({ "tags": names, "components": link("components"), "children": map(or_null(link("child"))), "name": text, "order": { "type": "number" } });
    let (action, component) = (
        one_of(program.game.actions.keys().map(Name::as_str)),
        one_of(program.schemas.iter().map(|schema| schema.name.as_str())),
    );
    let controls: Vec<_> = Binding::keys().chain(Binding::buttons()).map(|binding| binding.to_string()).collect();
    let properties = match kind {
        "game" => with(
            layer.clone(),
            json!({
                "format": { "const": 1 }, "id": text, "title": text, "icon": of_type::<ImagePath>(), "start": link("world"), "view": pair, "tick_rate": { "type": "number", "minimum": 1 },
                "actions": map(list(one_of(controls.iter().map(String::as_str)))), "seats": list(map(list(one_of(controls.iter().map(String::as_str))))),
                "systems": link("systems"), "addons": list(text.clone()),
            }),
        ),
        "renames" => json!({ "renames": list(of_type::<Rename>()) }),
        "entity" => with(layer.clone(), json!({ "extends": or_null(link("type")), "was": names })),
        "world" => json!({
            "transparent": flag, "map": of_type::<MapPlace>(), "systems": link("systems"), "was": names,
            "entities": list(object(with(layer.clone(), json!({ "id": text, "type": or_null(link("type")), "parent": or_null(text.clone()) })))),
        }),
        "component" => json!({
            "fields": map(link("field")), "requires": list(component.clone()), "extends": component, "abstract": flag,
            "priority": { "type": "integer" }, "sync": one_of(["none", "all", "owner"]), "keep": one_of(["saves", "settings"]), "group": text, "was": names,
        }),
        "playtest" => json!({
            "world": link("world"), "seed": { "type": "integer" }, "ticks": whole, "at": text, "game": link("components"),
            "inputs": list(object(json!({ "tick": whole, "seat": whole, "press": list(action.clone()), "release": list(action), "pointer": pair, "present": flag, "places": map(pair.clone()), "strength": map(json!({ "type": "number" })) }))),
            "set": list(object(json!({ "tick": whole, "entity": text, "field": text, "value": {} }))),
        "expect": list(object(json!({ "tick": whole, "entity": text, "field": text, "is": one_of(["==", "!=", "<", "<=", ">", ">="]), "value": {}, "cell": { "type": "array", "items": { "type": "integer" }, "minItems": 2, "maxItems": 2 }, "tile": or_null(text.clone()), "tag": text, "count": whole, "world": or_null(link("world")) }))),
        }),
        "tileset" => with(
            of_type::<TilesetLayout>()["properties"].take(),
            json!({
                "tiles": map(of_type::<TileDetails>()),
                "terrains": map(object(json!({ "kind": of_type::<TerrainKind>(), "tiles": map(text.clone()) }))),
            }),
        ),
        _ => json!({
            "image": link("ImageAsset"), "frame_size": pair,
            "animations": map(object(json!({ "frames": list(whole.clone()), "fps": { "type": "number", "minimum": 0 }, "loop": flag, "messages": map(text.clone()) }))),
        }),
    };
    let mut definitions = json!({
        "type": one_of(program.types.keys().map(Name::as_str)),
        "world": one_of(program.worlds.keys().map(Name::as_str)),
        "components": of_schemas(&program.schemas, or_null),
        "systems": of_schemas(program.engine().systems(), |settings| settings),
        "child": object(with(layer, json!({ "type": link("type") }))),
        "field": object(json!({
            "type": one_of(FIELD_TYPES.map(|(name, _)| name)), "default": {}, "min": { "type": "number" }, "max": { "type": "number" }, "unit": text, "was": names, "runtime": flag,
            "hint": one_of(Hint::WRITTEN.iter().map(|(name, _)| *name)), "values": list(text.clone()), "kind": one_of(["image", "font", "sound", "tileset", "any"]),
            "of": link("field"), "fields": map(link("field")), "variants": map(map(link("field"))),
        })),
    });
    for kind in [AssetKind::Any, AssetKind::Image, AssetKind::Font, AssetKind::Sound, AssetKind::Tileset] {
        definitions[format!("{kind:?}Asset")] =
            one_of(program.assets().keys().filter(|path| kind.accepts(path)).map(Name::as_str));
    }
    let header = json!({ "$schema": "http://json-schema.org/draft-07/schema#", "title": format!("Weft {kind}"), "required": if kind == "game" { vec!["start"] } else { Vec::new() } });
    with(with(header, object(with(properties, json!({ "$schema": text })))), json!({ "definitions": definitions }))
}
