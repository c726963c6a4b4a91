//! One custom field: its schema, its default, and the conversion of its values.

use serde_json::{Value as Json, json};

use crate::common::color::ImportColor;
use crate::common::json::{JsonExt, vec2};
use crate::common::math::{Point, per_axis};
use crate::common::names::{field_help, field_name};
use crate::error::ImportResult;
use crate::ldtk::importer::LdtkImporter;
use crate::ldtk::project::{LdtkLevel, LdtkProject};

/// The enum value that stands for null.
const NULL_ENUM_VALUE: &str = "none";

/// The entity or level that has the values.
pub(in crate::ldtk) struct FieldOwner<'a> {
    pub json: &'a Json,
    /// The id of an entity.
    pub id: Option<&'a str>,
    pub level: &'a LdtkLevel,
    /// The size and the origin of the cells in which the owner's point fields are measured.
    pub cell_size: f64,
    pub origin: Point,
}

impl FieldOwner<'_> {
    /// Names the owner in a note.
    pub(super) fn place(&self) -> String {
        let place = self.shared_place();
        self.id.map_or(place.clone(), |id| format!("{place} ({id})"))
    }

    /// Names the owner in a note that all entities of its kind in the level share.
    pub(super) fn shared_place(&self) -> String {
        let level = format!("level `{}`", self.level.name());
        if self.id.is_some() { format!("{level}, entity `{}`", self.json.text("__identifier")) } else { level }
    }
}

/// Each reference in the fields of an entity or a level, with its field's instance.
pub(super) fn references(owner: &Json) -> impl Iterator<Item = (&Json, &Json)> {
    owner.list("fieldInstances").iter().flat_map(|instance| {
        let values = instance.list("__value").iter().chain([&instance["__value"]]);
        values.filter(|value| value.has("entityIid")).map(move |value| (instance, value))
    })
}

pub(super) struct LdtkField {
    pub name: String,
    pub definition: Json,
    kind: LdtkFieldKind,
    pub is_list: bool,
}

enum LdtkFieldKind {
    Int,
    Float,
    Bool,
    Text,
    Color,
    Enum(Vec<String>),
    Point,
    Tile,
    /// A reference whose target is always in the same level.
    Entity,
    /// A reference into another level. An `entity` field cannot hold it, so it is a world and an id, as `goto` takes.
    CrossLevelEntity,
    Unknown,
}

impl LdtkField {
    pub fn new(name: String, definition: &Json, project: &LdtkProject) -> Self {
        let written = definition.text("__type");
        let item = written.strip_prefix("Array<").and_then(|item| item.strip_suffix('>'));
        let kind = match item.unwrap_or(written) {
            "Int" => LdtkFieldKind::Int,
            "Float" => LdtkFieldKind::Float,
            "Bool" => LdtkFieldKind::Bool,
            "String" | "Multilines" | "FilePath" => LdtkFieldKind::Text,
            "Color" => LdtkFieldKind::Color,
            "Point" => LdtkFieldKind::Point,
            "Tile" => LdtkFieldKind::Tile,
            "EntityRef" if refers_across_levels(definition, project) => LdtkFieldKind::CrossLevelEntity,
            "EntityRef" => LdtkFieldKind::Entity,
            other => enum_values(other, definition["canBeNull"] == true, project)
                .map_or(LdtkFieldKind::Unknown, LdtkFieldKind::Enum),
        };
        Self { name, definition: definition.clone(), kind, is_list: item.is_some() }
    }

    pub fn schema(&self) -> Json {
        let mut schema = match &self.kind {
            LdtkFieldKind::Int => json!({ "type": "int" }),
            LdtkFieldKind::Float => json!({ "type": "float" }),
            LdtkFieldKind::Bool => json!({ "type": "bool" }),
            LdtkFieldKind::Text if self.definition["type"] == "F_Text" => {
                json!({ "type": "text", "hint": "multiline" })
            }
            LdtkFieldKind::Text => json!({ "type": "text" }),
            LdtkFieldKind::Color => json!({ "type": "color" }),
            LdtkFieldKind::Enum(values) => json!({ "type": "enum", "values": values }),
            LdtkFieldKind::Point => json!({ "type": "vec2", "unit": "px" }),
            LdtkFieldKind::Tile => json!({ "type": "asset", "kind": "image" }),
            LdtkFieldKind::Entity => json!({ "type": "entity" }),
            LdtkFieldKind::CrossLevelEntity => {
                json!({ "type": "record", "fields": { "world": { "type": "world" }, "at": { "type": "text" } } })
            }
            LdtkFieldKind::Unknown => json!({ "type": "any" }),
        };
        if matches!(self.kind, LdtkFieldKind::Int | LdtkFieldKind::Float) {
            for key in ["min", "max"] {
                if let Some(limit) = self.literal(&self.definition[key]) {
                    schema[key] = limit;
                }
            }
        }
        if self.is_list {
            schema = json!({ "type": "list", "of": schema });
        } else if self.default_value() != self.fallback()
            || self.default_value().as_f64().is_some_and(|number| number != 0.0)
        {
            schema["default"] = self.default_value();
        }
        if let Some(doc) = field_help(self.definition.text("identifier"), self.definition["doc"].as_str()) {
            schema["doc"] = json!(doc);
        }
        schema
    }

    /// The replacement for a value that is missing or that the field cannot hold.
    pub fn fallback(&self) -> Json {
        match &self.kind {
            LdtkFieldKind::Int | LdtkFieldKind::Float => self.literal(&json!(0)).unwrap_or_default(),
            LdtkFieldKind::Bool => json!(false),
            LdtkFieldKind::Text => json!(""),
            LdtkFieldKind::Color => json!("#ffffff"),
            LdtkFieldKind::Enum(values) => json!(values.first()),
            LdtkFieldKind::Point => json!([0, 0]),
            LdtkFieldKind::CrossLevelEntity => json!({ "world": null, "at": "" }),
            LdtkFieldKind::Tile | LdtkFieldKind::Entity | LdtkFieldKind::Unknown => Json::Null,
        }
    }

    pub fn default_value(&self) -> Json {
        if self.is_list { json!([]) } else { self.stated_default().unwrap_or_else(|| self.fallback()) }
    }

    /// The default that the definition gives, which LDtk shows for a value or an item that is not set.
    pub fn stated_default(&self) -> Option<Json> {
        self.literal(&self.definition["defaultOverride"]["params"][0])
    }

    /// Whether the [`Self::fallback`] says what null says in LDtk, as empty text does and 0 does not.
    pub fn can_be_empty(&self) -> bool {
        match &self.kind {
            LdtkFieldKind::Int | LdtkFieldKind::Float | LdtkFieldKind::Color | LdtkFieldKind::Point => false,
            LdtkFieldKind::Enum(_) => self.definition["canBeNull"] == true,
            _ => true,
        }
    }

    /// Converts a value whose meaning does not depend on its owner, such as a default or a limit.
    fn literal(&self, value: &Json) -> Option<Json> {
        let clamp = |number: f64, max_magnitude: f64| {
            let [min, max] = ["min", "max"].map(|key| self.definition[key].as_f64());
            number.max(min.unwrap_or(number)).min(max.unwrap_or(f64::MAX)).clamp(-max_magnitude, max_magnitude)
        };
        match &self.kind {
            LdtkFieldKind::Int => {
                Some(json!(clamp(value.as_f64().filter(|number| number.fract() == 0.0)?, f64::MAX) as i64))
            }
            LdtkFieldKind::Float => Some(json!(clamp(value.as_f64()?, 1e38))),
            LdtkFieldKind::Bool => value.is_boolean().then(|| value.clone()),
            LdtkFieldKind::Text => value.is_string().then(|| value.clone()),
            // LDtk writes a default colour as a number, and any other colour as text.
            LdtkFieldKind::Color => {
                let text = value.as_u64().map(|number| format!("{number:06x}"));
                Some(ImportColor::parse_argb(text.as_deref().or(value.as_str())?)?.with_alpha(1.0).to_json())
            }
            // LDtk normalises a value such as `Heavy sword` in its enum, but not always where the value is used.
            LdtkFieldKind::Enum(values) => {
                let written = value.as_str()?;
                let normalized = || values.iter().find(|known| field_name(known) == field_name(written));
                values.iter().find(|known| *known == written).or_else(normalized).map(|known| json!(known))
            }
            _ => None,
        }
    }

    /// Converts a value that is not null. `None` if the field cannot hold it.
    pub fn convert(
        &self,
        value: &Json,
        owner: &FieldOwner<'_>,
        importer: &mut LdtkImporter<'_>,
    ) -> ImportResult<Option<Json>> {
        let target = importer.project.target(value);
        let has_numbers = |keys: &[&str]| keys.iter().all(|key| value[key].is_number());
        Ok(match self.kind {
            LdtkFieldKind::Point if !has_numbers(&["cx", "cy"]) => None,
            LdtkFieldKind::Tile if !has_numbers(&["x", "y", "w", "h"]) => None,
            LdtkFieldKind::Point => {
                let cell = value.numbers(["cx", "cy"]);
                Some(vec2(per_axis(|axis| owner.origin[axis] + (cell[axis] + 0.5) * owner.cell_size)))
            }
            LdtkFieldKind::Tile => {
                let rect = value.numbers(["x", "y", "w", "h"]);
                importer.images.tile(&value["tilesetUid"], rect, importer.import)?.map(Json::String)
            }
            LdtkFieldKind::Entity => {
                target.filter(|target| target.level.world == owner.level.world).map(|target| json!(target.id))
            }
            LdtkFieldKind::CrossLevelEntity => {
                target.map(|target| json!({ "world": target.level.world, "at": target.id }))
            }
            LdtkFieldKind::Unknown => Some(value.clone()),
            _ => self.literal(value),
        })
    }
}

/// The values of a type such as `LocalEnum.Item`.
fn enum_values(kind: &str, is_nullable: bool, project: &LdtkProject) -> Option<Vec<String>> {
    let (_, name) = kind.split_once("Enum.")?;
    let mut enums = project.defs.list("enums").iter().chain(project.defs.list("externalEnums"));
    let known = enums.find(|known| known["identifier"] == name)?.list("values").iter().map(|value| value.text("id"));
    let mut values: Vec<_> = known.map(str::to_owned).collect();
    if is_nullable {
        values.retain(|value| value != NULL_ENUM_VALUE);
        values.insert(0, NULL_ENUM_VALUE.into());
    }
    (!values.is_empty()).then_some(values)
}

/// Whether any value of an `EntityRef` field, in any level, refers to an entity of another level.
fn refers_across_levels(field: &Json, project: &LdtkProject) -> bool {
    project.levels.iter().any(|level| {
        let values = level.entities().chain([&level.json]).flat_map(references);
        values.filter(|(instance, _)| instance["defUid"] == field["uid"]).any(|(_, value)| {
            match project.target(value) {
                Some(target) => target.level.world != level.world,
                // The field keeps its type while the other level's file is missing.
                None => value.has("levelIid") && level.json.has("iid") && value["levelIid"] != level.json["iid"],
            }
        })
    })
}
