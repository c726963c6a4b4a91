//! Each class becomes a type, with a component for its properties. Names and schemas depend on all owners of an
//! import, so those are converted together.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;

use serde_json::{Map, Value as Json, json};

use super::convert::{ClassFields, PropertyConverter, PropertyRecord};
use super::custom_types::CustomTypes;
use super::widen::widen_field;
use crate::common::budget::ImportBudget;
use crate::common::files::file_stem;
use crate::common::names::{file_name, tag_name};
use crate::common::output::{Import, ImportedFile};
use crate::error::ImportResult;
use crate::tiled::budget::TiledBudget;
use crate::tiled::names::SourceNames;
use crate::tiled::notes::quoted;

/// The class and the properties of a map, a layer or an object.
pub struct PropertyOwner {
    /// `map`, `layer` or `object`.
    pub kind: &'static str,
    pub class: String,
    /// Of two properties with the same name, the later one wins.
    pub properties: Vec<Json>,
    /// Its file and its name, for notes.
    pub place: String,
}

pub struct ClassTable<'a> {
    /// Prefixes the components for properties without a class, so that two imports do not clash.
    file_stem: String,
    custom_types: &'a CustomTypes,
    fields: ClassFields,
    /// By the name that [`ClassTable::group_of`] gives.
    classes: BTreeMap<String, ImportedClass>,
    /// Bounds the collecting of names, which does the same work as the conversion after it.
    collecting_budget: ImportBudget,
}

#[derive(Default)]
struct ImportedClass {
    /// Properties without a class have no type.
    has_type: bool,
    component: String,
    tag: String,
    /// The path of its type.
    file: Option<String>,
    fields: Map<String, Json>,
    owner_count: usize,
    /// How many owners set each field.
    setter_counts: BTreeMap<String, usize>,
}

impl<'a> ClassTable<'a> {
    /// The component whose `points` hold an outline that no collider can.
    pub fn line_component(import: &Import) -> String {
        import.component_name("polyline")
    }

    /// An empty table for the import of `file`.
    pub fn new(file: &Path, custom_types: &'a CustomTypes) -> Self {
        Self {
            file_stem: file_stem(file),
            custom_types,
            fields: ClassFields::Collecting(BTreeMap::new()),
            classes: BTreeMap::new(),
            collecting_budget: TiledBudget::default().values,
        }
    }

    /// Collects the names of an owner's class and properties. All owners go through this before [`Self::name_all`].
    pub fn collect(&mut self, owner: &PropertyOwner) -> ImportResult<()> {
        let group = self.group_of(owner);
        let mut converter = PropertyConverter {
            custom_types: self.custom_types,
            object_ids: &HashMap::new(),
            fields: &mut self.fields,
            budget: &mut self.collecting_budget,
            import: &mut Import::default(),
            place: "",
            path: Vec::new(),
            is_door: false,
        };
        converter.record(&owner.class, &group, &owner.properties)?;
        if !owner.class.is_empty() || !owner.properties.is_empty() {
            self.classes.entry(group).or_default().has_type |= !owner.class.is_empty();
        }
        Ok(())
    }

    /// Names the types, tags, components and fields.
    pub fn name_all(&mut self, import: &mut Import) {
        self.fields.name_all();
        let mut names = SourceNames::default();
        for name in self.classes.keys() {
            names.insert(name, self.custom_types.get(name).is_some());
        }
        let line_component = Self::line_component(import);
        let components = names.spelt(|name| match import.component_name(name) {
            taken if taken == line_component => format!("{taken}_data"),
            free => free,
        });
        let (files, tags) = (names.spelt(file_name), names.spelt(tag_name));
        for (name, class) in &mut self.classes {
            class.component.clone_from(&components[name]);
            class.tag.clone_from(&tags[name]);
            if class.has_type {
                // A stub reserves the path until `write` knows the content.
                class.file = Some(import.add("entities", &files[name], ".json", ImportedFile::Json(json!(name))));
            }
        }
    }

    /// Gives an entity its type and the values of its properties. `object_ids` resolves references to objects.
    pub fn apply(
        &mut self,
        entity: &mut Json,
        owner: &PropertyOwner,
        object_ids: &HashMap<u32, String>,
        budget: &mut ImportBudget,
        import: &mut Import,
    ) -> ImportResult<()> {
        let group = self.group_of(owner);
        let Self { custom_types, fields, classes, .. } = self;
        let Some(class) = classes.get_mut(&group) else { return Ok(()) };
        let (place, path, is_door) = (&owner.place, Vec::new(), entity["components"].get("door").is_some());
        let mut converter =
            PropertyConverter { custom_types, object_ids, fields, budget, import, place, path, is_door };
        let PropertyRecord { fields, values } = converter.record(&owner.class, &group, &owner.properties)?;
        for (name, field) in fields {
            widen_field(&mut class.fields, &name, field);
        }
        class.owner_count += 1;
        for name in values.keys() {
            *class.setter_counts.entry(name.clone()).or_default() += 1;
        }
        if let Some(file) = class.file.as_ref().filter(|_| !owner.class.is_empty()) {
            entity["type"] = file_stem(file).into();
        }
        if !values.is_empty() {
            entity["components"][&class.component] = values.into();
        }
        Ok(())
    }

    /// Writes the types and the schemas, once all owners are applied.
    pub fn write(self, has_lines: bool, import: &mut Import) {
        for (name, class) in self.classes {
            if let Some(file) = &class.file {
                class.note_missing_defaults(&name, self.custom_types.get(&name).is_some(), import);
                let mut entity_type = json!({ "tags": [class.tag] });
                if !class.fields.is_empty() {
                    entity_type["components"] = json!({ &class.component: {} });
                }
                import.files.insert(file.clone(), ImportedFile::Json(entity_type));
                import.count("types", 1);
            }
            if !class.fields.is_empty() {
                let doc = format!("The properties of `{name}` in Tiled.");
                write_schema(import, &class.component, &doc, class.fields.into());
            }
        }
        if has_lines {
            let points = json!({ "type": "list", "of": { "type": "vec2" }, "hint": "points" });
            let component = Self::line_component(import);
            write_schema(import, &component, "A line through points.", json!({ "points": points }));
        }
    }

    /// The owner's class, or else a name for all owners of its kind that have none.
    fn group_of(&self, owner: &PropertyOwner) -> String {
        if owner.class.is_empty() { format!("{} {}", self.file_stem, owner.kind) } else { owner.class.clone() }
    }
}

impl ImportedClass {
    /// A type gives all its entities each field, also those whose owners have no such property in Tiled.
    fn note_missing_defaults(&self, name: &str, is_defined: bool, import: &mut Import) {
        let is_unset = |(field, count): &(&String, &usize)| {
            **count < self.owner_count && self.fields[*field].get("default").is_none()
        };
        let unset: Vec<_> = self.setter_counts.iter().filter(is_unset).map(|(field, _)| quoted(field)).collect();
        if unset.is_empty() {
            return;
        }
        let (name, fields) = (quoted(name), unset.join(", "));
        let cause = if is_defined {
            format!("The class {name} has no default for {fields}")
        } else {
            format!("No Tiled project was found that defines the class {name}, with defaults for {fields}")
        };
        import.note(format!("{cause}; where that is not set, it is the default of its field's type, such as 0"));
    }
}

fn write_schema(import: &mut Import, name: &str, doc: &str, fields: Json) {
    let schema = json!({ "doc": doc, "group": "Imported", "fields": fields });
    import.insert_json("components", name, schema);
    import.count("components", 1);
}
