//! Each class becomes a type, with a component for its properties. The schemas grow as objects are read.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Map, Value as Json, json};

use super::convert::{ClassFieldNames, PropertyConverter};
use super::custom_types::{self, CustomTypes};
use super::widen::widen_field;
use crate::common::budget::ImportBudget;
use crate::common::files::file_stem;
use crate::common::names::{UniqueNames, field_name};
use crate::common::output::{Import, ImportedFile};
use crate::error::ImportResult;

pub struct ClassTable {
    /// Prefixes the components for properties without a class, so that two imports do not clash.
    file_stem: String,
    custom_types: CustomTypes,
    /// By class name.
    field_names: HashMap<String, ClassFieldNames>,
    component_names: UniqueNames,
    classes: BTreeMap<String, ImportedClass>,
    /// The name of the component for lines, once one is needed.
    line_component: Option<String>,
}

struct ImportedClass {
    component: String,
    fields: Map<String, Json>,
    /// The path of the class's type. Properties without a class have no type.
    file: Option<String>,
}

/// The class and the properties of a map, a layer or an object.
pub struct PropertyOwner<'a> {
    /// `map`, `layer` or `object`.
    pub kind: &'static str,
    pub class: &'a str,
    pub properties: &'a [Json],
}

impl ClassTable {
    /// An empty table for the import of `file`, with the custom types of the Tiled project that the file is in.
    pub fn new(file: &Path, import: &mut Import) -> Self {
        Self {
            file_stem: file_stem(file),
            custom_types: custom_types::load_nearest(file, import),
            field_names: HashMap::new(),
            component_names: UniqueNames::default(),
            classes: BTreeMap::new(),
            line_component: None,
        }
    }

    /// Gives an entity its type and the values of its properties. `object_ids` resolves references to objects.
    pub fn apply(
        &mut self,
        entity: &mut Json,
        owner: PropertyOwner<'_>,
        object_ids: &HashMap<u32, String>,
        budget: &mut ImportBudget,
        import: &mut Import,
    ) -> ImportResult<()> {
        let Self { custom_types, field_names, component_names, .. } = self;
        let has_class = !owner.class.is_empty();
        let name = if has_class { owner.class.into() } else { format!("{} {}", self.file_stem, owner.kind) };
        let mut converter = PropertyConverter { custom_types, object_ids, field_names, budget, import, depth: 0 };
        let record = converter.record(&name, owner.properties)?;
        let class = self.classes.entry(name).or_insert_with_key(|name| ImportedClass {
            component: component_names.claim(&import.component_name(&name.chars().take(80).collect::<String>())),
            fields: Map::new(),
            // A stub reserves the path until `write` knows the content.
            file: has_class.then(|| import.add("entities", name, ".json", ImportedFile::Json(json!(name)))),
        });
        for (name, field) in record.fields {
            widen_field(&mut class.fields, &name, field);
        }
        if let Some(file) = &class.file {
            entity["type"] = file_stem(file).into();
        }
        if !record.values.is_empty() {
            entity["components"][&class.component] = record.values.into();
        }
        Ok(())
    }

    /// The component whose `points` hold an outline that no collider can.
    pub fn line_component(&mut self, import: &Import) -> &str {
        self.line_component.get_or_insert_with(|| self.component_names.claim(&import.component_name("polyline")))
    }

    /// Writes the types and the schemas, once all objects are read.
    pub fn write(self, import: &mut Import) {
        for (name, ImportedClass { component, fields, file }) in self.classes {
            if let Some(file) = file {
                let mut entity_type = json!({ "tags": [field_name(&name)] });
                if !fields.is_empty() {
                    entity_type["components"] = json!({ &component: {} });
                }
                import.files.insert(file, ImportedFile::Json(entity_type));
                import.count("types", 1);
            }
            if !fields.is_empty() {
                write_schema(import, &component, &format!("The properties of `{name}` in Tiled."), fields.into());
            }
        }
        if let Some(component) = self.line_component {
            let points = json!({ "type": "list", "of": { "type": "vec2" }, "hint": "points" });
            write_schema(import, &component, "A line through points.", json!({ "points": points }));
        }
    }
}

fn write_schema(import: &mut Import, name: &str, doc: &str, fields: Json) {
    let schema = json!({ "doc": doc, "group": "Imported", "fields": fields });
    import.insert_json("components", name, schema);
    import.count("components", 1);
}
