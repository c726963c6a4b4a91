//! One entity in a saved game: only how it differs from its authored source.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json, json};

use super::spawn::{Captured, Home, SpecSource};
use crate::content::{Content, EntitySpec};
use crate::schema::{Color, Name, Record, Value};

#[derive(Serialize, Deserialize)]
pub(super) struct SavedEntity {
    id: Name,
    pub home: Home,
    /// The parent's id, or the empty text for none. Absent if it is the authored one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    parent: Option<Name>,
    /// Those that were added, and with `-` those that were removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tags: Vec<Name>,
    /// The fields that differ, or null for a removed component.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    components: Map<String, Json>,
}

/// Looks authored entities up, and resolves each source once.
pub(crate) struct Sources<'a> {
    content: &'a Content,
    known: BTreeMap<(Home, Name), Option<SpecSource>>,
}

impl<'a> Sources<'a> {
    pub fn new(content: &'a Content) -> Self {
        Self { content, known: BTreeMap::new() }
    }

    pub fn find(&mut self, home: &Home, id: &Name) -> Option<(usize, EntitySpec)> {
        let root = if matches!(home, Home::Type(_)) { id.split('/').next()?.into() } else { Name::default() };
        let specs = self.known.entry((home.clone(), root)).or_insert_with(|| home.specs(self.content, id)).as_ref()?;
        specs.get_full(id).map(|(place, _, spec)| (place, EntitySpec::clone(spec)))
    }
}

impl SavedEntity {
    pub fn new(entity: &Captured, sources: &mut Sources<'_>) -> Self {
        let live = &entity.spec;
        let source = sources.find(&entity.home, &live.id);
        let home = if source.is_some() { entity.home.clone() } else { Home::Nowhere };
        let (_, authored) = source.unwrap_or_default();
        let mut components = Map::new();
        for (name, record) in &live.components {
            let defaults = sources.content.schemas.get(name).map(|schema| schema.defaults()).unwrap_or_default();
            let before = authored.component(name).unwrap_or(&defaults);
            let changed: Record = record
                .iter()
                .filter(|(field, value)| before.get(field) != Some(value))
                .map(|(field, value)| (field.clone(), value.clone()))
                .collect();
            if !changed.is_empty() || authored.component(name).is_none() {
                components.insert(name.to_string(), encode(&Value::Record(changed)));
            }
        }
        components.extend(
            authored
                .components
                .iter()
                .filter(|(name, _)| live.component(name).is_none())
                .map(|(name, _)| (name.to_string(), Json::Null)),
        );
        let added = live.tags.iter().filter(|tag| !authored.tags.contains(tag)).cloned();
        let removed =
            authored.tags.iter().filter(|tag| !live.tags.contains(tag)).map(|tag| smol_str::format_smolstr!("-{tag}"));
        let parent = (live.parent != authored.parent).then(|| live.parent.clone().unwrap_or_default());
        Self { id: live.id.clone(), home, parent, tags: added.chain(removed).collect(), components }
    }

    pub fn is_unchanged(&self) -> bool {
        self.parent.is_none() && self.tags.is_empty() && self.components.is_empty()
    }

    /// `None` if an update removed its source.
    pub fn restore(&self, sources: &mut Sources<'_>, warn: &mut impl FnMut(String)) -> Option<Captured> {
        let (place, mut spec) = match self.home {
            Home::Nowhere => (0, EntitySpec { id: self.id.clone(), ..EntitySpec::default() }),
            _ => sources.find(&self.home, &self.id)?,
        };
        if let Some(parent) = &self.parent {
            spec.parent = Some(parent.clone()).filter(|parent| !parent.is_empty());
        }
        spec.tags.retain(|tag| !self.tags.iter().any(|change| change.strip_prefix('-') == Some(tag)));
        spec.tags.extend(self.tags.iter().filter(|tag| !tag.starts_with('-')).cloned());
        // Removals come first, since a component that play swapped for an extender has the same storage.
        let (removed, changed): (Vec<_>, Vec<_>) = self.components.iter().partition(|(_, fields)| fields.is_null());
        for (name, fields) in removed.into_iter().chain(changed) {
            let Some(schema) = sources.content.schemas.get(name) else {
                warn(format!("the component `{name}` no longer exists, and is dropped"));
                continue;
            };
            let authored = spec
                .components
                .iter()
                .position(|(name, _)| *name == schema.name)
                .map(|at| spec.components.remove(at).1);
            let Value::Record(fields) = decode(fields) else { continue };
            let mut record = authored.unwrap_or_else(|| schema.defaults());
            for (field, value) in fields.iter().filter_map(|(name, value)| Some((schema.field(name)?.1, value))) {
                match field.convert(value) {
                    Some(value) => record.set(&field.name, value),
                    None => warn(format!("`{name}.{}` no longer holds what was saved, and is reset", field.name)),
                }
            }
            spec.components.push((schema.name.clone(), record));
        }
        let home = match &self.home {
            Home::World(name) => Home::World(sources.content.world(name)?.0.clone()),
            home => home.clone(),
        };
        Some(Captured { spec, home, place })
    }
}

/// JSON that keeps what the plain form loses: messages have no schema to tell a vector from a list, or an id from text.
pub(super) fn encode(value: &Value) -> Json {
    match value {
        Value::Float(_) => value.as_number().map_or(Json::Null, Json::from),
        Value::Vec2(_) => json!({ "$vec2": value.to_json() }),
        Value::Color(_) => json!({ "$color": value.to_json() }),
        Value::Link(_) => json!({ "$entity": value.to_json() }),
        Value::List(items) => items.iter().map(encode).collect(),
        Value::Record(record) => {
            Json::Object(record.iter().map(|(name, value)| (name.to_string(), encode(value))).collect())
        }
        _ => value.to_json(),
    }
}

pub(super) fn decode(json: &Json) -> Value {
    let vector = || Some(Value::Vec2(Vec2::new(json["$vec2"][0].as_f64()? as f32, json["$vec2"][1].as_f64()? as f32)));
    let color = || Color::parse(json["$color"].as_str()?).map(Value::Color);
    let link = || Some(Value::Link(json["$entity"].as_str()?.into()));
    match json {
        Json::Array(items) => Value::List(items.iter().map(decode).collect()),
        Json::Object(members) => vector().or_else(color).or_else(link).unwrap_or_else(|| {
            Value::Record(members.iter().map(|(name, value)| (name.into(), decode(value))).collect())
        }),
        _ => Value::from_json(json),
    }
}
