//! The custom fields of an entity definition, or of levels, as one component with a schema.

use serde_json::{Map, Value as Json, json};

use super::fields::{FieldOwner, LdtkField};
use crate::common::json::JsonExt;
use crate::common::names::{field_help, field_name};
use crate::common::output::MadeName;
use crate::error::ImportResult;
use crate::ldtk::ids::claim_by_age;
use crate::ldtk::importer::LdtkImporter;

pub(in crate::ldtk) struct FieldComponent {
    pub name: String,
    fields: Vec<LdtkField>,
}

impl FieldComponent {
    /// Writes the schema of a component that is named after `owner`, unless there are no fields.
    pub fn define(owner: &str, identity: &str, definitions: &[Json], importer: &mut LdtkImporter<'_>) -> Option<Self> {
        if definitions.is_empty() {
            return None;
        }
        let names = claim_by_age(definitions.iter().map(|field| (field, field_name(field.text("identifier")))));
        let fields = names.into_iter().zip(definitions);
        let fields: Vec<_> = fields.map(|(name, field)| LdtkField::new(name, field, importer.project)).collect();
        for field in &fields {
            let default = &field.definition["defaultOverride"]["params"][0];
            if !default.is_null() && field.stated_default().is_none() {
                let field = field.definition.text("identifier");
                importer.import.note(format!("`{owner}`, field `{field}`: its default {default} is left out"));
            }
        }
        let name = importer.component_names.claim(&importer.import.component_name(owner));
        let schemas: Json = fields.iter().map(|field| (field.name.clone(), field.schema())).collect();
        let mut file = json!({ "group": "Imported", "fields": schemas });
        if let Some(help) = field_help(owner, None) {
            file["doc"] = help.into();
        }
        importer.import.insert_json("components", &name, file);
        importer.import.identify(format!("{identity} fields"), MadeName::File(format!("components/{name}.json")));
        for field in &fields {
            let made = MadeName::Field(name.clone(), field.name.clone());
            importer.import.identify(format!("{identity} field {}", field.definition["uid"]), made);
        }
        importer.import.count("components", 1);
        Some(Self { name, fields })
    }

    /// The owner's field values that differ from their defaults.
    pub fn values(&self, owner: &FieldOwner<'_>, importer: &mut LdtkImporter<'_>) -> ImportResult<Map<String, Json>> {
        let instances = owner.json.list("fieldInstances");
        let belongs = |instance: &Json, field: &LdtkField| field.definition["uid"] == instance["defUid"];
        for instance in instances.iter().filter(|instance| !self.fields.iter().any(|field| belongs(instance, field))) {
            let (place, field) = (owner.shared_place(), instance.text("__identifier"));
            importer.import.note(format!("{place}, field `{field}`: it has no definition, and is left out"));
        }
        let mut values = Map::new();
        for field in &self.fields {
            let written = match instances.iter().find(|instance| belongs(instance, field)) {
                Some(instance) => &instance["__value"],
                None if field.definition["canBeNull"] == true => &Json::Null,
                // LDtk gives the default to a field that is newer than the level's file.
                None => continue,
            };
            let value = match written {
                _ if !field.is_list => convert(field, written, owner, importer)?,
                Json::Array(items) => {
                    items.iter().map(|item| convert(field, item, owner, importer)).collect::<Result<_, _>>()?
                }
                Json::Null => continue,
                _ => replace(field, written, field.default_value(), owner, importer),
            };
            if value != field.default_value() {
                values.insert(field.name.clone(), value);
            }
        }
        Ok(values)
    }
}

/// Converts a value, or an item of a list. What the field cannot hold gets a stand-in and a note.
fn convert(
    field: &LdtkField,
    value: &Json,
    owner: &FieldOwner<'_>,
    importer: &mut LdtkImporter<'_>,
) -> ImportResult<Json> {
    let stand_in = || field.stated_default().unwrap_or_else(|| field.fallback());
    if !value.is_null() {
        let converted = field.convert(value, owner, importer)?;
        return Ok(converted.unwrap_or_else(|| replace(field, value, stand_in(), owner, importer)));
    }
    if field.stated_default().is_none() && !field.can_be_empty() {
        let (place, name) = (owner.shared_place(), field.definition.text("identifier"));
        importer.import.note(format!("{place}, field `{name}`: null becomes {}", stand_in()));
    }
    Ok(stand_in())
}

fn replace(
    field: &LdtkField,
    value: &Json,
    stand_in: Json,
    owner: &FieldOwner<'_>,
    importer: &mut LdtkImporter<'_>,
) -> Json {
    let problem = if value.has("entityIid") {
        "the entity that it refers to is missing, so it is empty".into()
    } else {
        format!("it cannot be {value}, and is {stand_in} instead")
    };
    importer.import.note(format!("{}, field `{}`: {problem}", owner.place(), field.definition.text("identifier")));
    stand_in
}
