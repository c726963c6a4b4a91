//! Entity definitions as types, and entities as instances that hold only what differs from their type.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::Converter;
use super::fields::{Component, Owner};
use super::json::{Lookup, Names, overrides, per_axis, vec2};
use super::layers::Layer;
use super::looks::{self, Look};
use super::project::Level;
use crate::output::{field_name, file_name};

/// By the `uid` of the definition.
pub(super) type Types = BTreeMap<Option<i64>, Type>;

pub(super) struct Type {
    name: String,
    /// Its `sprite` and `collider`, with every field that an instance may change.
    look: Json,
    data: Option<Component>,
}

pub(super) fn define_types(converter: &mut Converter<'_>) -> Result<Types, String> {
    let (mut names, project) = (Names::default(), converter.project);
    let define = |definition: &Json| {
        let name = names.claim(&format!("{}/{}", project.name, file_name(definition.text("identifier"))));
        Ok((definition["uid"].as_i64(), define_type(name, definition, converter)?))
    };
    project.defs.list("entities").iter().map(define).collect()
}

fn define_type(name: String, definition: &Json, converter: &mut Converter<'_>) -> Result<Type, String> {
    let mut look = Look::of_definition(definition, converter.project).components(converter)?;
    let layers = converter.project.defs.list("layers");
    look["sprite"]["layer"] = json!(layers.iter().rev().position(|layer| layer["__type"] == "Entities").unwrap_or(0));
    let mut components = overrides(&look, &looks::defaults());
    let data = Component::define(definition.text("identifier"), definition.list("fieldDefs"), converter);
    if let Some(data) = &data {
        components[&data.name] = json!({});
    }
    let tags: Vec<_> = definition.list("tags").iter().filter_map(Json::as_str).map(field_name).collect();
    let mut file = json!({});
    if let Some(doc) = definition["doc"].as_str() {
        file["doc"] = json!(doc);
    }
    if !tags.is_empty() {
        file["tags"] = json!(tags);
    }
    file["components"] = components;
    converter.write("entities", &name, file);
    converter.import.count("types", 1);
    Ok(Type { name, look, data })
}

/// The instances for the entities of a layer.
pub(super) fn convert(
    layer: &Layer<'_>,
    ids: &[String],
    level: &Level,
    types: &Types,
    converter: &mut Converter<'_>,
) -> Result<Vec<Json>, String> {
    if !ids.is_empty() && layer.parallax() != [0.0; 2] {
        converter.import.note(format!("layer `{}`: its entities come in without parallax", layer.name()));
    }
    converter.import.count("objects", ids.len());
    let instance = |(json, id): (&Json, &String)| {
        let kind = types.get(&json["defUid"].as_i64());
        let kind = kind.ok_or_else(|| format!("the entity `{}` has no definition", json.text("__identifier")))?;
        let owner = Owner { json, level, grid: layer.grid(), origin: layer.offset() };
        Ok(json!({ "id": id, "type": kind.name, "components": components(&owner, kind, layer, converter)? }))
    };
    layer.json.list("entityInstances").iter().zip(ids).map(instance).collect()
}

fn components(
    owner: &Owner<'_>,
    kind: &Type,
    layer: &Layer<'_>,
    converter: &mut Converter<'_>,
) -> Result<Json, String> {
    let definition = converter.project.definition("entities", &owner.json["defUid"]);
    let look = Look::of_instance(owner.json, definition, layer.opacity(), converter.project);
    let pivot_at = owner.json.array::<2>("px");
    let centre = per_axis(|axis| owner.origin[axis] + pivot_at[axis] + (0.5 - look.pivot[axis]) * look.size[axis]);
    let mut components = look.components(converter)?;
    components["sprite"]["layer"] = json!(layer.height);
    components["sprite"]["visible"] = json!(layer.is_visible());
    components["transform"] = json!({ "position": vec2(centre) });
    let mut components = overrides(&components, &kind.look);
    if let Some(data) = &kind.data {
        let values = data.values(owner, converter)?;
        if !values.is_empty() {
            components[&data.name] = Json::Object(values);
        }
    }
    Ok(components)
}
