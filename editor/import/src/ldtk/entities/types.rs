//! Converts entity definitions to types, and entities to instances that hold only what differs from their type.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::appearance::{self, EntityAppearance};
use super::component::FieldComponent;
use super::doors::LdtkDoors;
use super::fields::FieldOwner;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::per_axis;
use crate::common::names::{file_name, tag_name};
use crate::common::output::{Import, MadeName};
use crate::error::ImportResult;
use crate::ldtk::ids::claim_by_age;
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::layers::LayerInstance;
use crate::ldtk::overrides::overrides;
use crate::ldtk::project::{LdtkLevel, note_unreadable_numbers};

pub(in crate::ldtk) struct ImportedTypes {
    /// By the `uid` of their definitions.
    types: BTreeMap<Option<i64>, ImportedType>,
    doors: LdtkDoors,
}

struct ImportedType {
    name: String,
    /// The type's `sprite` and `collider`, with every field that an instance may change.
    appearance: Json,
    /// The component for the definition's custom fields, if it has any.
    data: Option<FieldComponent>,
}

/// Writes a type for each entity definition.
pub(in crate::ldtk) fn define_types(importer: &mut LdtkImporter<'_>) -> ImportResult<ImportedTypes> {
    let project = importer.project;
    // From the oldest on, so that a new definition never takes the name of a component.
    let mut definitions = Vec::from_iter(project.defs.list("entities"));
    definitions.sort_by_key(|definition| definition["uid"].as_i64());
    let wanted = |definition: &Json| format!("{}/{}", project.name, file_name(definition.text("identifier")));
    let names = claim_by_age(definitions.iter().map(|definition| (*definition, wanted(definition))));
    let mut types = BTreeMap::new();
    for (definition, name) in definitions.into_iter().zip(names) {
        types.insert(definition["uid"].as_i64(), define_type(name, definition, importer)?);
    }
    Ok(ImportedTypes { types, doors: LdtkDoors::new(project) })
}

fn define_type(name: String, definition: &Json, importer: &mut LdtkImporter<'_>) -> ImportResult<ImportedType> {
    let numbers = [("width", 1.0), ("height", 1.0), ("pivotX", 0.0), ("pivotY", 0.0)];
    note_unreadable_numbers("entity", definition, &numbers, importer.import);
    let mut appearance = EntityAppearance::of_definition(definition, importer.project).components(importer)?;
    let layers = importer.project.defs.list("layers");
    appearance["sprite"]["layer"] =
        json!(layers.iter().rev().position(|layer| layer["__type"] == "Entities").unwrap_or(0));
    let mut components = overrides(&appearance, &appearance::defaults());
    let identity = format!("entity {}", definition["uid"]);
    let data = FieldComponent::define(definition.text("identifier"), &identity, definition.list("fieldDefs"), importer);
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
    let component = data.iter().map(|data| format!("components/{}.json", data.name));
    for path in component.chain([format!("entities/{name}.json")]) {
        importer.import.set_origin(&path, &importer.project.file, definition["uid"].to_string());
    }
    importer.import.identify(identity, MadeName::File(format!("entities/{name}.json")));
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
    let mut instances = Vec::new();
    for (json, id) in layer.json.list("entityInstances").iter().zip(ids) {
        let Some(entity_type) = types.types.get(&json["defUid"].as_i64()) else { continue };
        let owner = FieldOwner { json, id: Some(id), level, cell_size: layer.cell_size(), origin: layer.offset() };
        note_unreadable_placement(&owner, importer.import);
        let mut components = instance_components(&owner, entity_type, layer, importer)?;
        if let Some(door) = types.doors.door(&owner, importer.project, importer.import) {
            components["door"] = door;
        }
        instances.push(json!({ "id": id, "type": entity_type.name, "components": components }));
    }
    Ok(instances)
}

fn note_unreadable_placement(owner: &FieldOwner<'_>, import: &mut Import) {
    let position = &owner.json["px"];
    if !position[0].is_number() || !position[1].is_number() {
        import.note(format!("{}: its position cannot be {position}, and 0 stands for what is missing", owner.place()));
    }
    for key in ["width", "height"] {
        if let Some(side) = owner.json.get(key).filter(|side| !side.is_number()) {
            import.note(format!("{}: its {key} cannot be {side}, and is its definition's instead", owner.place()));
        }
    }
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
