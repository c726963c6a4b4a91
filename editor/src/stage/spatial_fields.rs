//! The fields whose hint gives them a meaning in space. Handles come from these, so no tool names a component.

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use crate::document::Model;

/// A field with a hint, and its value on one entity.
#[derive(Clone)]
pub struct SpatialField {
    pub component: Name,
    pub field: FieldSchema,
    pub hint: Hint,
    pub value: Value,
    /// The centre of the component's shapes.
    pub offset: Vec2,
}

/// The hinted fields in use on an entity's components.
pub fn spatial_fields(model: &Model, spec: &EntitySpec) -> Vec<SpatialField> {
    let mut all = Vec::new();
    for (schema, record) in spec.components.iter().filter_map(|(name, record)| Some((model.schemas.get(name)?, record)))
    {
        let fields =
            || schema.fields_in_use(record).filter_map(|field| Some((field, field.hint?, record.get(&field.name)?)));
        let offset = fields()
            .find(|(_, hint, _)| *hint == Hint::Offset)
            .and_then(|(.., value)| Vec2::from_value(value))
            .unwrap_or_default();
        all.extend(fields().map(|(field, hint, value)| SpatialField {
            component: schema.name.clone(),
            field: field.clone(),
            hint,
            value: value.clone(),
            offset,
        }));
    }
    all
}

impl SpatialField {
    /// The value, if it is a vector.
    pub fn vector(&self) -> Option<Vec2> {
        Vec2::from_value(&self.value)
    }

    /// The value, if it is a number.
    pub fn number(&self) -> Option<f32> {
        self.value.as_number().map(|number| number as f32)
    }

    /// The value, if it is a polygon or a line.
    pub fn points(&self) -> Option<Vec<Vec2>> {
        if matches!(self.hint, Hint::Points | Hint::Polyline) { Vec::from_value(&self.value) } else { None }
    }

    /// The bounds of the shape that the field gives, in the entity's local space.
    pub fn shape(&self) -> Option<Rect> {
        let bounds = match self.hint {
            Hint::Size => Rect::centered(self.offset, self.vector()?),
            Hint::Radius => Rect::centered(self.offset, Vec2::splat(self.number()? * 2.0)),
            Hint::Points | Hint::Polyline => Rect::around(self.points()?.into_iter().map(|point| point + self.offset)),
            _ => return None,
        };
        (bounds.size().min_element() > 0.0).then_some(bounds)
    }

    /// The field's value once the entity is stretched by `factor`, or `None` if the field does not stretch.
    pub fn stretched(&self, factor: Vec2) -> Option<Value> {
        let round = |vector: Vec2| (vector * 100.0).round() / 100.0;
        let value = match self.hint {
            Hint::Size | Hint::Offset | Hint::Point => Value::Vec2(round(self.vector()? * factor)),
            Hint::Radius => Value::Float(
                round(factor * self.number()?)[usize::from((factor.y - 1.0).abs() > (factor.x - 1.0).abs())],
            ),
            Hint::Points | Hint::Polyline => {
                self.points()?.into_iter().map(|point| round(point * factor)).collect::<Vec<_>>().to_value()
            }
            _ => return None,
        };
        // A zero size is automatic and a zero offset is none, and both stay so at any scale.
        if self.vector() == Some(Vec2::ZERO) { None } else { self.field.convert(&value) }
    }
}
