//! Converts between Rhai's values and the engine's, and checks arguments. Field values are copied, entities are
//! handles, and a null or a link to a despawned entity is `()`.

use glam::Vec2;
use rhai::{Array, Dynamic, ImmutableString, Map};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record, Value, is_valid_name};

use super::error::ScriptError;
use super::handles::ComponentHandle;

const MAX_VALUE_DEPTH: usize = 32;

pub(crate) fn to_script(value: &Value, world: &World) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(value) => (*value).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Vec2(vector) => Dynamic::from(*vector),
        Value::Color(color) => color.to_string().into(),
        Value::Entity(entity) => entity_to_script(Some(*entity).filter(|&entity| world.contains(entity))),
        Value::Cells(cells) => to_script(&Value::Record(cells.to_runs()), world),
        Value::Link(id) => entity_to_script(world.find(id)),
        Value::List(items) => items.iter().map(|item| to_script(item, world)).collect::<Array>().into(),
        Value::Record(record) => {
            record.iter().map(|(name, value)| (name.as_str().into(), to_script(value, world))).collect::<Map>().into()
        }
    }
}

pub(crate) fn entity_to_script(entity: Option<Entity>) -> Dynamic {
    entity.map_or(Dynamic::UNIT, Dynamic::from)
}

pub(crate) fn entities_to_script(entities: impl IntoIterator<Item = Entity>) -> Array {
    entities.into_iter().map(Dynamic::from).collect()
}

/// A script's map with these members.
pub(crate) fn script_map(members: impl IntoIterator<Item = (&'static str, Dynamic)>) -> Dynamic {
    members.into_iter().map(|(name, value)| (name.into(), value)).collect::<Map>().into()
}

pub(crate) fn from_script(value: &Dynamic, world: &World) -> Result<Value, ScriptError> {
    from_script_at_depth(value, world, 0)
}

fn from_script_at_depth(value: &Dynamic, world: &World, depth: usize) -> Result<Value, ScriptError> {
    let finite = |is_finite: bool, value| if is_finite { Ok(value) } else { Err(ScriptError::NotFinite) };
    if depth > MAX_VALUE_DEPTH {
        Err(ScriptError::TooDeep { max_depth: MAX_VALUE_DEPTH })
    } else if let Ok(number) = value.as_float() {
        finite(number.is_finite(), Value::Float(number))
    } else if let Ok(number) = value.as_int() {
        Ok(Value::Int(number))
    } else if let Ok(value) = value.as_bool() {
        Ok(Value::Bool(value))
    } else if value.is_unit() {
        Ok(Value::Null)
    } else if let Some(vector) = value.read_lock::<Vec2>() {
        finite(vector.is_finite(), Value::Vec2(*vector))
    } else if let Some(text) = value.read_lock::<ImmutableString>() {
        Ok(text.as_str().into())
    } else if let Ok(letter) = value.as_char() {
        Ok(letter.to_string().as_str().into())
    } else if let Some(entity) = value.read_lock::<Entity>() {
        Ok(Value::Entity(*entity))
    } else if let Some(component) = value.read_lock::<ComponentHandle>() {
        Ok(world.component(component.entity, &component.name).map_or(Value::Null, Value::Record))
    } else if let Some(items) = value.read_lock::<Array>() {
        items.iter().map(|item| from_script_at_depth(item, world, depth + 1)).collect::<Result<_, _>>().map(Value::List)
    } else if let Some(members) = value.read_lock::<Map>() {
        let member = |(name, value): (&str, _)| Ok((Name::from(name), from_script_at_depth(value, world, depth + 1)?));
        members.iter().map(|(name, value)| member((name, value))).collect::<Result<_, ScriptError>>().map(Value::Record)
    } else {
        Err(ScriptError::NotStorable)
    }
}

/// The data of a message or component: a map, or `()` for none.
pub(crate) fn record(value: &Dynamic, world: &World) -> Result<Record, ScriptError> {
    match from_script(value, world)? {
        Value::Record(record) => Ok(record),
        Value::Null => Ok(Record::default()),
        found => Err(ScriptError::ExpectedMap { found }),
    }
}

/// A float or an int, so that scripts can pass either.
pub(crate) fn number(value: &Dynamic) -> Result<f32, ScriptError> {
    value
        .as_float()
        .or_else(|_| value.as_int().map(|number| number as f32))
        .map_err(|found| ScriptError::ExpectedNumber { found })
}

pub(crate) fn finite_number(value: &Dynamic) -> Result<f32, ScriptError> {
    let number = number(value)?;
    if number.is_finite() { Ok(number) } else { Err(ScriptError::NotFinite) }
}

pub(crate) fn finite_point(point: Vec2) -> Result<Vec2, ScriptError> {
    if point.is_finite() { Ok(point) } else { Err(ScriptError::NotFinite) }
}

/// An entity, or `()` for none.
pub(crate) fn optional_entity(value: &Dynamic) -> Result<Option<Entity>, ScriptError> {
    let entity = value.read_lock::<Entity>().map(|entity| *entity);
    if entity.is_some() || value.is_unit() {
        Ok(entity)
    } else {
        Err(ScriptError::ExpectedEntity { found: value.type_name() })
    }
}

pub(crate) fn message_name(name: &str) -> Result<&str, ScriptError> {
    if is_valid_name(name) { Ok(name) } else { Err(ScriptError::InvalidMessageName(name.into())) }
}
