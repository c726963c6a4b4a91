//! Converts entity definitions to types, and entities to instances that hold only what differs from their type.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::appearance::{self, EntityAppearance};
use super::component::FieldComponent;
use super::fields::FieldOwner;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::per_axis;
use crate::common::names::{UniqueNames, file_name, tag_name};
use crate::error::{ImportResult, LdtkError};
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::layers::LayerInstance;
use crate::ldtk::overrides::overrides;
use crate::ldtk::project::LdtkLevel;

/// The types, by the `uid` of their definitions.
pub(in crate::ldtk) type ImportedTypes = BTreeMap<Option<i64>, ImportedType>;

pub(in crate::ldtk) struct ImportedType {
    name: String,
    /// The type's `sprite` and `collider`, with every field that an instance may change.
    appearance: Json,
    /// The component for the definition's custom fields, if it has any.
    data: Option<FieldComponent>,
}

/// Writes a type for each entity definition.
pub(in crate::ldtk) fn define_types(importer: &mut LdtkImporter<'_>) -> ImportResult<ImportedTypes> {
    let project = importer.project;
    let mut names = UniqueNames::default();
    let mut types = ImportedTypes::new();
    for definition in project.defs.list("entities") {
        let name = names.claim(&format!("{}/{}", project.name, file_name(definition.text("identifier"))));
        types.insert(definition["uid"].as_i64(), define_type(name, definition, importer)?);
    }
    Ok(types)
}

fn define_type(name: String, definition: &Json, importer: &mut LdtkImporter<'_>) -> ImportResult<ImportedType> {
    let mut appearance = EntityAppearance::of_definition(definition, importer.project).components(importer)?;
    let layers = importer.project.defs.list("layers");
    appearance["sprite"]["layer"] =
        json!(layers.iter().rev().position(|layer| layer["__type"] == "Entities").unwrap_or(0));
    let mut components = overrides(&appearance, &appearance::defaults());
    let data = FieldComponent::define(definition.text("identifier"), definition.list("fieldDefs"), importer);
    if let Some(data) = &data {
        components[&data.name] = json!({});
    }
    let tags: Vec<_> = definition.list("tags").iter().filter_map(Json::as_str).map(tag_name).collect();
    let mut file = json!({});
    if let Some(doc) = definition["doc"].as_str() {
        file["doc"] = json!(doc);
    }
    if !tags.is_empty() {
        file["tags"] = json!(tags);
    }
    file["components"] = components;
    importer.import.insert_json("entities", &name, file);
    importer.import.count("types", 1);
    Ok(ImportedType { name, appearance, data })
}

/// The instances for the entities of a layer.
pub(in crate::ldtk) fn convert(
    layer: &LayerInstance<'_>,
    ids: &[String],
    level: &LdtkLevel,
    types: &ImportedTypes,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<Vec<Json>> {
    if !ids.is_empty() && layer.parallax() != [0.0; 2] {
        importer.import.note(format!("layer `{}`: its entities come in without parallax", layer.name()));
    }
    importer.import.count("objects", ids.len());
    let instance = |(json, id): (&Json, &String)| {
        let entity_type = types.get(&json["defUid"].as_i64());
        let entity_type = entity_type.ok_or_else(|| LdtkError::UndefinedEntity(json.text("__identifier").into()))?;
        let owner = FieldOwner { json, level, cell_size: layer.cell_size(), origin: layer.offset() };
        let components = instance_components(&owner, entity_type, layer, importer)?;
        Ok(json!({ "id": id, "type": entity_type.name, "components": components }))
    };
    layer.json.list("entityInstances").iter().zip(ids).map(instance).collect()
}

fn instance_components(
    owner: &FieldOwner<'_>,
    entity_type: &ImportedType,
    layer: &LayerInstance<'_>,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<Json> {
    let definition = importer.project.definition("entities", &owner.json["defUid"]);
    let appearance = EntityAppearance::of_instance(owner.json, definition, layer.opacity(), importer.project);
    let pivot_position = owner.json.array::<2>("px");
    let center = per_axis(|axis| {
        owner.origin[axis] + pivot_position[axis] + (0.5 - appearance.pivot[axis]) * appearance.size[axis]
    });
    let mut components = appearance.components(importer)?;
    components["sprite"]["layer"] = json!(layer.draw_layer);
    components["sprite"]["visible"] = json!(layer.is_visible());
    components["transform"] = json!({ "position": vec2(center) });
    let mut components = overrides(&components, &entity_type.appearance);
    if let Some(data) = &entity_type.data {
        let values = data.values(owner, importer)?;
        if !values.is_empty() {
            components[&data.name] = Json::Object(values);
        }
    }
    Ok(components)
}
