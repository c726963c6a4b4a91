//! Reads and writes the field or part that a track or a tween changes, with its names looked up once.

use glam::BVec2;
use weft_data::ecs::{FieldId, World};
use weft_data::motion::typed;
use weft_data::schema::{Entity, FieldSchema, FieldType, Hint, Name, Value};

/// A resolved path. It serves every entity in every world of one program.
pub(super) struct FieldSlot {
    /// Of the value at the path.
    pub schema: FieldSchema,
    /// The axes of the entity's position that it is.
    pub position_axes: BVec2,
    /// It has no fixed type, and holds what a file spells. A shader gives its parameters types.
    is_plain: bool,
    id: FieldId,
    parts: Vec<Name>,
}

impl FieldSlot {
    /// `path` and `schema` are as `animated_field` gives them.
    pub fn new(world: &World, path: &str, schema: FieldSchema) -> Option<Self> {
        let mut steps = path.split('.');
        let id = world.field_id(steps.next()?, steps.next()?)?;
        let position_axes = match path {
            "transform.position" => BVec2::TRUE,
            _ => BVec2::new(path == "transform.position.x", path == "transform.position.y"),
        };
        let is_plain = schema.ty == FieldType::Any && world.field_schema(id).hint != Some(Hint::ShaderParams);
        Some(Self { schema, is_plain, position_axes, id, parts: steps.map(Name::from).collect() })
    }

    /// `None` if the entity, its component or the part is not there.
    pub fn read(&self, world: &World, entity: Entity) -> Option<Value> {
        if !world.has_component_id(entity, self.id.component) {
            return None;
        }
        let mut value = world.read_field(entity, self.id)?;
        for part in &self.parts {
            value = value.part(part)?;
        }
        Some(if self.is_plain { typed(&value) } else { value })
    }

    /// `value` as the field would hold it: of its type, and within its range.
    pub fn fitted(&self, value: &Value) -> Option<Value> {
        self.schema.fit(value).ok()
    }

    /// Writes a [fitted](Self::fitted) value to an entity that [has the field](Self::read).
    pub fn write(&self, world: &mut World, entity: Entity, value: Value) {
        if self.parts.is_empty() {
            world.store_field(entity, self.id, value);
            return;
        }
        world.update_field(entity, self.id, |whole| match (whole, &self.parts[..], value) {
            (Value::Vec2(vector), [axis], Value::Float(number)) => vector[usize::from(axis == "y")] = number,
            (whole, parts, value) => _ = whole.set_part(&parts.iter().map(Name::as_str).collect::<Vec<_>>(), value),
        });
    }
}
