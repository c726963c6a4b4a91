//! The custom fields of an entity definition, or of levels, as one component with a schema.

use serde_json::{Map, Value as Json, json};

use super::fields::{FieldOwner, LdtkField};
use crate::common::json::JsonExt;
use crate::common::names::UniqueNames;
use crate::error::ImportResult;
use crate::ldtk::importer::LdtkImporter;

pub(in crate::ldtk) struct FieldComponent {
    pub name: String,
    fields: Vec<LdtkField>,
}

impl FieldComponent {
    /// Writes the schema of a component that is named after `owner`, unless there are no fields.
    pub fn define(owner: &str, definitions: &[Json], importer: &mut LdtkImporter<'_>) -> Option<Self> {
        if definitions.is_empty() {
            return None;
        }
        let mut names = UniqueNames::default();
        let fields: Vec<_> =
            definitions.iter().map(|field| LdtkField::new(field, &mut names, importer.project)).collect();
        let name = importer.component_names.claim(&importer.import.component_name(owner));
        let schemas: Json = fields.iter().map(|field| (field.name.clone(), field.schema())).collect();
        importer.import.insert_json("components", &name, json!({ "group": "Imported", "fields": schemas }));
        importer.import.count("components", 1);
        Some(Self { name, fields })
    }

    /// The owner's field values that differ from their defaults.
    pub fn values(&self, owner: &FieldOwner<'_>, importer: &mut LdtkImporter<'_>) -> ImportResult<Map<String, Json>> {
        let mut values = Map::new();
        for instance in owner.json.list("fieldInstances") {
            let Some(field) = self.fields.iter().find(|field| field.definition["uid"] == instance["defUid"]) else {
                continue;
            };
            let mut convert = |value| self.convert_or_fallback(field, value, owner, importer);
            let value = if field.is_list {
                instance.list("__value").iter().map(convert).collect::<Result<_, _>>()?
            } else {
                convert(&instance["__value"])?
            };
            if value != field.default_value() {
                values.insert(field.name.clone(), value);
            }
        }
        Ok(values)
    }

    fn convert_or_fallback(
        &self,
        field: &LdtkField,
        value: &Json,
        owner: &FieldOwner<'_>,
        importer: &mut LdtkImporter<'_>,
    ) -> ImportResult<Json> {
        if let Some(converted) = field.convert(value, owner, importer)? {
            return Ok(converted);
        }
        let name = format!("{}.{}", self.name, field.name);
        let fallback = field.fallback();
        importer.import.note(format!("field `{name}`: it cannot be {value}, and is {fallback} instead"));
        Ok(fallback)
    }
}
