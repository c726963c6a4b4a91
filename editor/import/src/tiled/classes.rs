//! Each class becomes a type, with a component for its properties. The schemas grow as objects are read.

use std::collections::{BTreeMap, HashMap};

use serde_json::{Map, Value as Json, json};

use super::Reader;
use super::names::Names;
use super::project::Definitions;
use super::properties::{Converter, FieldNames, widen_field};
use crate::output::field_name;
use crate::{Content, Import};

pub(super) struct Classes {
    /// The name of the imported file. It names the components of what has no class, so two imports do not clash.
    source: String,
    definitions: Definitions,
    field_names: FieldNames,
    component_names: Names,
    found: BTreeMap<String, Class>,
    /// The name of the component for lines, once one is needed.
    line: Option<String>,
}

struct Class {
    component: String,
    fields: Map<String, Json>,
    /// The path of its type. Properties without a class have none.
    file: Option<String>,
}

/// A map, a layer or an object, for its class and properties.
pub(super) struct Owner<'a> {
    pub kind: &'static str,
    pub class: &'a str,
    pub properties: &'a [Json],
}

impl Classes {
    pub fn new(source: String, definitions: Definitions) -> Self {
        let (field_names, component_names, found) = Default::default();
        Self { source, definitions, field_names, component_names, found, line: None }
    }

    /// The component whose `points` hold an outline that no collider can.
    pub fn line_component(&mut self, import: &Import) -> &str {
        self.line.get_or_insert_with(|| self.component_names.claim(&import.component_name("polyline")))
    }

    pub fn write(self, import: &mut Import) {
        for (name, Class { component, fields, file }) in self.found {
            if let Some(file) = file {
                let mut kind = json!({ "tags": [field_name(&name)] });
                if !fields.is_empty() {
                    kind["components"] = json!({ &component: {} });
                }
                import.files.insert(file, Content::Json(kind));
                import.count("types", 1);
            }
            if !fields.is_empty() {
                write_schema(import, &component, &format!("The properties of `{name}` in Tiled."), fields.into());
            }
        }
        if let Some(component) = self.line {
            let points = json!({ "type": "list", "of": { "type": "vec2" }, "hint": "points" });
            write_schema(import, &component, "A line through points.", json!({ "points": points }));
        }
    }
}

fn write_schema(import: &mut Import, name: &str, doc: &str, fields: Json) {
    let schema = json!({ "doc": doc, "group": "Imported", "fields": fields });
    import.files.insert(format!("components/{name}.json"), Content::Json(schema));
    import.count("components", 1);
}

impl Reader<'_> {
    /// Gives an entity its type and the values of its properties. `objects` has the ids that references lead to.
    pub fn classify(
        &mut self,
        entity: &mut Json,
        owner: Owner<'_>,
        objects: &HashMap<u32, String>,
    ) -> Result<(), String> {
        let Classes { source, definitions, field_names, component_names, found, .. } = &mut self.classes;
        let has_class = !owner.class.is_empty();
        let name = if has_class { owner.class.into() } else { format!("{source} {}", owner.kind) };
        let (budget, import) = (&mut self.budget, &mut *self.import);
        let mut converter = Converter { definitions, objects, field_names, budget, import, depth: 0 };
        let record = converter.record(&name, owner.properties)?;
        let class = found.entry(name).or_insert_with_key(|name| Class {
            component: component_names.claim(&import.component_name(&name.chars().take(80).collect::<String>())),
            fields: Map::new(),
            // Holds the path until `write` knows the content.
            file: has_class.then(|| import.add("entities", name, ".json", Content::Json(json!(name)))),
        });
        record.fields.into_iter().for_each(|(name, field)| widen_field(&mut class.fields, &name, field));
        if let Some(file) = &class.file {
            entity["type"] = super::source::stem(file.as_ref()).into();
        }
        if !record.values.is_empty() {
            entity["components"][&class.component] = record.values.into();
        }
        Ok(())
    }
}
