//! Between Rhai's values and the engine's. Field values are copies; entities are handles; nothing is `()`.

use glam::Vec2;
use rhai::{Array, Dynamic, ImmutableString, Map};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, Record, Value, is_valid_name};

use crate::entities::ComponentHandle;

const DEEPEST_VALUE: usize = 32;
pub(crate) const NOT_FINITE: &str = "it wrote a number that is not finite";

pub(crate) fn to_script(value: &Value, world: &World) -> Dynamic {
    match value {
        Value::Null => Dynamic::UNIT,
        Value::Bool(value) => (*value).into(),
        Value::Int(number) => (*number).into(),
        Value::Float(number) => (*number).into(),
        Value::Text(text) => text.as_str().into(),
        Value::Vec2(vector) => Dynamic::from(*vector),
        Value::Color(color) => color.to_string().into(),
        Value::Entity(entity) => handle(Some(*entity).filter(|&entity| world.contains(entity))),
        Value::Cells(cells) => to_script(&Value::Record(cells.to_runs()), world),
        Value::Link(id) => handle(world.find(id)),
        Value::List(items) => items.iter().map(|item| to_script(item, world)).collect::<Array>().into(),
        Value::Record(record) => {
            record.iter().map(|(name, value)| (name.as_str().into(), to_script(value, world))).collect::<Map>().into()
        }
    }
}

pub(crate) fn handle(entity: Option<Entity>) -> Dynamic {
    entity.map_or(Dynamic::UNIT, Dynamic::from)
}

pub(crate) fn handles(entities: impl IntoIterator<Item = Entity>) -> Array {
    entities.into_iter().map(Dynamic::from).collect()
}

pub(crate) fn from_script(value: &Dynamic, world: &World) -> Result<Value, String> {
    convert(value, world, 0)
}

fn convert(value: &Dynamic, world: &World, depth: usize) -> Result<Value, String> {
    let finite = |is_finite: bool, value| if is_finite { Ok(value) } else { Err(NOT_FINITE.to_owned()) };
    if depth > DEEPEST_VALUE {
        Err(format!("a value nests more than {DEEPEST_VALUE} deep"))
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
        items.iter().map(|item| convert(item, world, depth + 1)).collect::<Result<_, _>>().map(Value::List)
    } else if let Some(members) = value.read_lock::<Map>() {
        let member = |(name, value): (&str, _)| Ok((Name::from(name), convert(value, world, depth + 1)?));
        members.iter().map(|(name, value)| member((name, value))).collect::<Result<_, String>>().map(Value::Record)
    } else {
        Err("only numbers, text, vectors, entities, arrays and maps can be stored or sent".into())
    }
}

/// The data of a message or component: a map, or `()` for none.
pub(crate) fn record(value: &Dynamic, world: &World) -> Result<Record, String> {
    match from_script(value, world)? {
        Value::Record(record) => Ok(record),
        Value::Null => Ok(Record::default()),
        other => Err(format!("expected a map such as #{{ amount: 1 }}, but found {}", other.to_json())),
    }
}

/// Any number parameter takes an int.
pub(crate) fn number(value: &Dynamic) -> Result<f32, String> {
    value
        .as_float()
        .or_else(|_| value.as_int().map(|number| number as f32))
        .map_err(|found| format!("expected a number, but found {found}"))
}

pub(crate) fn finite_number(value: &Dynamic) -> Result<f32, String> {
    Some(number(value)?).filter(|number| number.is_finite()).ok_or_else(|| NOT_FINITE.into())
}

pub(crate) fn finite_point(point: Vec2) -> Result<Vec2, String> {
    if point.is_finite() { Ok(point) } else { Err(NOT_FINITE.into()) }
}

/// An entity, or `()` for none.
pub(crate) fn optional_entity(value: &Dynamic) -> Result<Option<Entity>, String> {
    let entity = value.read_lock::<Entity>().map(|entity| *entity);
    if entity.is_some() || value.is_unit() {
        Ok(entity)
    } else {
        Err(format!("expected an entity, but found {}", value.type_name()))
    }
}

pub(crate) fn message_name(name: &str) -> Result<&str, String> {
    if is_valid_name(name) {
        Ok(name)
    } else {
        Err(format!("`{name}` cannot name a message: use small letters, digits and `_`"))
    }
}
