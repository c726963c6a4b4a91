//! The fields of an entity that mean something in space. Handles come from these, so none names a component.

use weft_engine::prelude::*;
use weft_engine::tooling::EntitySpec;

use crate::document::Model;

#[derive(Clone)]
pub struct Hinted {
    pub component: Name,
    pub field: FieldSchema,
    pub hint: Hint,
    pub value: Value,
    /// Where its component's shapes are centred.
    pub offset: Vec2,
}

pub fn hinted(model: &Model, spec: &EntitySpec) -> Vec<Hinted> {
    let mut all = Vec::new();
    for (schema, record) in spec.components.iter().filter_map(|(name, record)| Some((model.schemas.get(name)?, record)))
    {
        let fields =
            || schema.fields_in_use(record).filter_map(|field| Some((field, field.hint?, record.get(&field.name)?)));
        let offset = fields()
            .find(|(_, hint, _)| *hint == Hint::Offset)
            .and_then(|(.., value)| Vec2::from_value(value))
            .unwrap_or_default();
        all.extend(fields().map(|(field, hint, value)| Hinted {
            component: schema.name.clone(),
            field: field.clone(),
            hint,
            value: value.clone(),
            offset,
        }));
    }
    all
}

impl Hinted {
    pub fn vector(&self) -> Option<Vec2> {
        Vec2::from_value(&self.value)
    }

    pub fn number(&self) -> Option<f32> {
        self.value.as_number().map(|number| number as f32)
    }

    pub fn points(&self) -> Option<Vec<Vec2>> {
        Vec::from_value(&self.value).filter(|_| self.hint == Hint::Points)
    }

    /// The box around the shape that it gives, in the entity's frame.
    pub fn shape(&self) -> Option<Rect> {
        let bounds = match self.hint {
            Hint::Size => Rect::centered(self.offset, self.vector()?),
            Hint::Radius => Rect::centered(self.offset, Vec2::splat(self.number()? * 2.0)),
            Hint::Points => Rect::around(self.points()?.into_iter().map(|point| point + self.offset)),
            _ => return None,
        };
        (bounds.size().min_element() > 0.0).then_some(bounds)
    }

    /// Its value once the entity is stretched by `factor`, if it is one that stretches.
    pub fn stretched(&self, factor: Vec2) -> Option<Value> {
        let round = |vector: Vec2| (vector * 100.0).round() / 100.0;
        let value = match self.hint {
            Hint::Size | Hint::Offset | Hint::Point => Value::Vec2(round(self.vector()? * factor)),
            Hint::Radius => Value::Float(
                round(factor * self.number()?)[usize::from((factor.y - 1.0).abs() > (factor.x - 1.0).abs())],
            ),
            Hint::Points => {
                self.points()?.into_iter().map(|point| round(point * factor)).collect::<Vec<_>>().to_value()
            }
            _ => return None,
        };
        // Zero says that something else decides, or that nothing is offset, at any size.
        self.field.convert(&value).filter(|_| self.vector() != Some(Vec2::ZERO))
    }
}
