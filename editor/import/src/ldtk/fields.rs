//! The fields of an entity definition, or of levels, as a component with a schema, and their values.

use serde_json::{Map, Value as Json, json};

use super::Converter;
use super::json::{Lookup, Names, color, per_axis, rgb, vec2};
use super::project::{Level, Project};
use crate::output::field_name;

/// Stands for an enum field that is left empty.
const NO_VALUE: &str = "none";

pub(super) struct Component {
    pub name: String,
    fields: Vec<Field>,
}

/// The entity or level that has the values.
pub(super) struct Owner<'a> {
    pub json: &'a Json,
    pub level: &'a Level,
    /// The size and the origin of the cells that its points count.
    pub grid: f64,
    pub origin: [f64; 2],
}

struct Field {
    name: String,
    definition: Json,
    kind: Kind,
    is_list: bool,
}

enum Kind {
    Int,
    Float,
    Bool,
    Text,
    Color,
    Enum(Vec<String>),
    Point,
    Tile,
    /// A reference that never leaves its level.
    Entity,
    /// A reference that does. An `entity` field cannot, so this is a world and an id, as `goto` takes them.
    FarEntity,
    Unknown,
}

impl Component {
    /// Writes the schema, unless there are no fields.
    pub fn define(owner: &str, definitions: &[Json], converter: &mut Converter<'_>) -> Option<Self> {
        if definitions.is_empty() {
            return None;
        }
        let mut names = Names::default();
        let fields: Vec<_> = definitions.iter().map(|field| Field::new(field, &mut names, converter.project)).collect();
        let name = converter.component_names.claim(&converter.import.component_name(owner));
        let schemas: Json = fields.iter().map(|field| (field.name.clone(), field.schema())).collect();
        converter.write("components", &name, json!({ "group": "Imported", "fields": schemas }));
        converter.import.count("components", 1);
        Some(Self { name, fields })
    }

    /// Those that differ from their defaults.
    pub fn values(&self, owner: &Owner<'_>, converter: &mut Converter<'_>) -> Result<Map<String, Json>, String> {
        let mut values = Map::new();
        for instance in owner.json.list("fieldInstances") {
            let Some(field) = self.fields.iter().find(|field| field.definition["uid"] == instance["defUid"]) else {
                continue;
            };
            let mut convert = |value: &Json| {
                let converted = field.convert(value, owner, converter)?;
                Ok::<_, String>(converted.unwrap_or_else(|| {
                    let (name, empty) = (format!("{}.{}", self.name, field.name), field.empty());
                    converter.import.note(format!("field `{name}`: it cannot be {value}, and is {empty} instead"));
                    empty
                }))
            };
            let value = if field.is_list {
                instance.list("__value").iter().map(convert).collect::<Result<_, _>>()?
            } else {
                convert(&instance["__value"])?
            };
            if value != field.default() {
                values.insert(field.name.clone(), value);
            }
        }
        Ok(values)
    }
}

impl Field {
    fn new(definition: &Json, names: &mut Names, project: &Project) -> Self {
        let written = definition.text("__type");
        let item = written.strip_prefix("Array<").and_then(|item| item.strip_suffix('>'));
        let kind = match item.unwrap_or(written) {
            "Int" => Kind::Int,
            "Float" => Kind::Float,
            "Bool" => Kind::Bool,
            "String" | "Multilines" | "FilePath" => Kind::Text,
            "Color" => Kind::Color,
            "Point" => Kind::Point,
            "Tile" => Kind::Tile,
            "EntityRef" if leaves_its_level(definition, project) => Kind::FarEntity,
            "EntityRef" => Kind::Entity,
            other => enum_values(other, definition["canBeNull"] == true, project).map_or(Kind::Unknown, Kind::Enum),
        };
        let name = names.claim(&field_name(definition.text("identifier")));
        Self { name, definition: definition.clone(), kind, is_list: item.is_some() }
    }

    fn schema(&self) -> Json {
        let mut schema = match &self.kind {
            Kind::Int => json!({ "type": "int" }),
            Kind::Float => json!({ "type": "float" }),
            Kind::Bool => json!({ "type": "bool" }),
            Kind::Text if self.definition["type"] == "F_Text" => json!({ "type": "text", "hint": "multiline" }),
            Kind::Text => json!({ "type": "text" }),
            Kind::Color => json!({ "type": "color" }),
            Kind::Enum(values) => json!({ "type": "enum", "values": values }),
            Kind::Point => json!({ "type": "vec2", "unit": "px" }),
            Kind::Tile => json!({ "type": "asset", "kind": "image" }),
            Kind::Entity => json!({ "type": "entity" }),
            Kind::FarEntity => {
                json!({ "type": "record", "fields": { "world": { "type": "world" }, "at": { "type": "text" } } })
            }
            Kind::Unknown => json!({ "type": "any" }),
        };
        for key in ["min", "max"].into_iter().filter(|_| matches!(self.kind, Kind::Int | Kind::Float)) {
            if let Some(limit) = self.plain(&self.definition[key]) {
                schema[key] = limit;
            }
        }
        if self.is_list {
            schema = json!({ "type": "list", "of": schema });
        } else if self.default() != self.empty() || self.default().as_f64().is_some_and(|number| number != 0.0) {
            schema["default"] = self.default();
        }
        if let Some(doc) = self.definition["doc"].as_str() {
            schema["doc"] = json!(doc);
        }
        schema
    }

    /// What stands in for a value that is missing or cannot be held.
    fn empty(&self) -> Json {
        match &self.kind {
            Kind::Int | Kind::Float => self.plain(&json!(0)).unwrap_or_default(),
            Kind::Bool => json!(false),
            Kind::Text => json!(""),
            Kind::Color => json!("#ffffff"),
            Kind::Enum(values) => json!(values.first()),
            Kind::Point => json!([0, 0]),
            Kind::FarEntity => json!({ "world": null, "at": "" }),
            Kind::Tile | Kind::Entity | Kind::Unknown => Json::Null,
        }
    }

    fn default(&self) -> Json {
        let written = self.plain(&self.definition["defaultOverride"]["params"][0]);
        if self.is_list { json!([]) } else { written.unwrap_or_else(|| self.empty()) }
    }

    /// A value that means the same wherever it stands.
    fn plain(&self, value: &Json) -> Option<Json> {
        let within = |number: f64, largest: f64| {
            let [min, max] = ["min", "max"].map(|key| self.definition[key].as_f64());
            number.max(min.unwrap_or(number)).min(max.unwrap_or(f64::MAX)).clamp(-largest, largest)
        };
        match &self.kind {
            Kind::Int => Some(json!(within(value.as_f64()?, f64::MAX) as i64)),
            Kind::Float => Some(json!(within(value.as_f64()?, 1e38))),
            Kind::Bool => value.is_boolean().then(|| value.clone()),
            Kind::Text => value.is_string().then(|| value.clone()),
            // A default is a number, and any other colour is text.
            Kind::Color => {
                let text = value.as_u64().map(|number| format!("{number:x}"));
                Some(color(rgb(text.as_deref().or(value.as_str())?), 1.0))
            }
            // LDtk respells a value such as `Heavy sword` in its enum, but not always where it is used.
            Kind::Enum(values) => {
                let written = value.as_str()?;
                let respelt = || values.iter().find(|known| field_name(known) == field_name(written));
                values.iter().find(|known| *known == written).or_else(respelt).map(|known| json!(known))
            }
            _ => None,
        }
    }

    /// `None` if the field cannot hold the value.
    fn convert(&self, value: &Json, owner: &Owner<'_>, converter: &mut Converter<'_>) -> Result<Option<Json>, String> {
        let target = converter.project.target(value);
        Ok(match self.kind {
            Kind::Int | Kind::Float | Kind::Color | Kind::Point if value.is_null() => None,
            _ if value.is_null() => Some(self.empty()),
            Kind::Point => {
                let cell = value.numbers(["cx", "cy"]);
                Some(vec2(per_axis(|axis| owner.origin[axis] + (cell[axis] + 0.5) * owner.grid)))
            }
            Kind::Tile => {
                let rect = value.numbers(["x", "y", "w", "h"]);
                converter.pictures.tile(&value["tilesetUid"], rect, converter.import)?.map(Json::String)
            }
            Kind::Entity => target.filter(|(level, _)| level.world == owner.level.world).map(|(_, id)| json!(id)),
            Kind::FarEntity => target.map(|(level, id)| json!({ "world": level.world, "at": id })),
            Kind::Unknown => Some(value.clone()),
            _ => self.plain(value),
        })
    }
}

/// The values of a type such as `LocalEnum.Item`.
fn enum_values(kind: &str, may_be_empty: bool, project: &Project) -> Option<Vec<String>> {
    let (_, name) = kind.split_once("Enum.")?;
    let mut enums = project.defs.list("enums").iter().chain(project.defs.list("externalEnums"));
    let known = enums.find(|known| known["identifier"] == name)?.list("values").iter().map(|value| value.text("id"));
    let known = known.filter(|value| !may_be_empty || *value != NO_VALUE);
    let values: Vec<_> = may_be_empty.then_some(NO_VALUE).into_iter().chain(known).map(str::to_owned).collect();
    (!values.is_empty()).then_some(values)
}

fn leaves_its_level(field: &Json, project: &Project) -> bool {
    project.levels.iter().any(|level| {
        let entities = level.json.list("layerInstances").iter().flat_map(|layer| layer.list("entityInstances"));
        let instances = entities.chain([&level.json]).flat_map(|owner| owner.list("fieldInstances"));
        let instances = instances.filter(|instance| instance["defUid"] == field["uid"]);
        let values = instances.flat_map(|instance| instance.list("__value").iter().chain([&instance["__value"]]));
        values.filter_map(|value| project.target(value)).any(|(other, _)| other.world != level.world)
    })
}
