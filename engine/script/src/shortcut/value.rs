//! The values that the shortcut knows. Unlike Rhai's own, they need no allocation.

use arrayvec::ArrayString;
use glam::Vec2;
use weft_data::ecs::{ComponentId, World};
use weft_data::schema::{Entity, Value};

/// Enough for the names of tags, actions and states.
const MAX_TEXT_BYTES: usize = 24;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum PlanValue {
    #[default]
    Unit,
    Bool(bool),
    Int(i64),
    Float(f32),
    Vec2(Vec2),
    Text(ArrayString<MAX_TEXT_BYTES>),
    Entity(Entity),
    Component(Entity, ComponentId),
    Message,
}

impl PlanValue {
    pub fn handle(entity: Option<Entity>) -> Self {
        entity.map_or(Self::Unit, Self::Entity)
    }

    #[inline]
    pub fn from_value(value: &Value, world: &World) -> Option<Self> {
        Some(match value {
            Value::Null => Self::Unit,
            Value::Bool(value) => Self::Bool(*value),
            Value::Int(number) => Self::Int(*number),
            Value::Float(number) => Self::Float(*number),
            Value::Vec2(vector) => Self::Vec2(*vector),
            Value::Text(text) => Self::Text(ArrayString::from(text).ok()?),
            Value::Entity(entity) => Self::handle(Some(*entity).filter(|&entity| world.contains(entity))),
            _ => return None,
        })
    }

    pub fn into_value(self) -> Option<Value> {
        Some(match self {
            Self::Unit => Value::Null,
            Self::Bool(value) => Value::Bool(value),
            Self::Int(number) => Value::Int(number),
            Self::Float(number) if number.is_finite() => Value::Float(number),
            Self::Vec2(vector) if vector.is_finite() => Value::Vec2(vector),
            Self::Text(text) => text.as_str().into(),
            Self::Entity(entity) => Value::Entity(entity),
            _ => return None,
        })
    }

    pub fn number(&self) -> Option<f32> {
        match *self {
            Self::Int(number) => Some(number as f32),
            Self::Float(number) => Some(number),
            _ => None,
        }
    }
}
