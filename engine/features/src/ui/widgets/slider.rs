//! A number that the player slides.

use weft_content::{Check, Content};
use weft_data::schema::{Entity, FieldType, Name, Value};
use weft_derive::Component;
use weft_sim::Context;

use super::button::Button;
use super::value::set_value;
use crate::text::{FieldView, TextScope};
use crate::ui::fields::{check_binding, schema_at};

/// With no step of its own, this many presses cross a slider.
const DEFAULT_STEPS: f64 = 20.0;

/// A number that the player drags, or changes with `left` and `right`. It gets `changed`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button), sync = All)]
pub struct Slider {
    /// The number that it shows and changes.
    #[field(hint = Field)]
    pub field: Name,
    /// Its number, which follows `field`.
    pub value: f32,
    /// The number at its start.
    pub min: f32,
    /// The number at its end. If that is not above `min`, it has the range of its field, or else a length of 1.
    pub max: f32,
    /// It stops only at multiples of this, unless that is 0.
    #[field(min = 0.0)]
    pub step: f32,
}

/// As the designer wrote it, so that steps of 0.1 lead to 0.7 and not to 0.70000005.
fn exact(number: f32) -> f64 {
    Value::Float(number).as_number().unwrap_or(0.0)
}

impl Slider {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        check_binding(&self.field, "field", "a number", |ty| matches!(ty, FieldType::Int | FieldType::Float), check);
    }

    fn shown(&self, fields: &FieldView<'_>, entity: Entity) -> f64 {
        fields.read(entity, &self.field).and_then(|value| value.as_number()).unwrap_or_else(|| exact(self.value))
    }

    pub(super) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        let value = self.shown(fields, entity) as f32;
        (value != self.value).then(|| Self { value, ..self.clone() })
    }

    /// Never empty, and never beyond what the field can hold.
    fn range(&self, content: &Content) -> (f64, f64) {
        let (least, most) = schema_at(content, &self.field).map_or((None, None), |field| (field.min, field.max));
        let (min, max) = if self.max > self.min {
            (exact(self.min).max(least.unwrap_or(f64::MIN)), exact(self.max).min(most.unwrap_or(f64::MAX)))
        } else {
            let min = least.unwrap_or_else(|| exact(self.min));
            (min, most.unwrap_or(min + 1.0))
        };
        (min, if max > min { max } else { min + min.abs().max(1.0) })
    }

    /// How far along it is, from 0 to 1.
    pub fn share(&self, fields: &FieldView<'_>, entity: Entity) -> f32 {
        let (min, max) = self.range(fields.content);
        ((self.shown(fields, entity) - min) / (max - min)).clamp(0.0, 1.0) as f32
    }

    /// Moves it one step up, or down if `sign` is negative.
    pub fn step_by(&self, context: &mut Context<'_>, entity: Entity, sign: f32) {
        let (min, max) = self.range(context.content());
        let fields = TextScope::of(context).fields;
        let step = if self.step > 0.0 { exact(self.step) } else { (max - min) / DEFAULT_STEPS };
        let step = if self.is_whole(&fields, entity) { step.round().max(1.0) } else { step };
        let number = self.shown(&fields, entity).clamp(min, max) + f64::from(sign) * step;
        self.set(context, entity, number);
    }

    /// Moves it to a share of its length.
    pub fn slide_to(&self, context: &mut Context<'_>, entity: Entity, share: f32) {
        let (min, max) = self.range(context.content());
        self.set(context, entity, min + (max - min) * f64::from(share));
    }

    fn is_whole(&self, fields: &FieldView<'_>, entity: Entity) -> bool {
        matches!(fields.read(entity, &self.field), Some(Value::Int(_)))
            && schema_at(fields.content, &self.field).is_some_and(|field| field.ty == FieldType::Int)
    }

    fn set(&self, context: &mut Context<'_>, entity: Entity, number: f64) {
        let (min, max) = self.range(context.content());
        let step = exact(self.step);
        let snapped = if step > 0.0 && number < max { min + ((number - min) / step).round() * step } else { number };
        let number = snapped.clamp(min, max);
        let fields = TextScope::of(context).fields;
        let value = if self.is_whole(&fields, entity) {
            Value::Int(number.round() as i64)
        } else {
            Value::Float(number as f32)
        };
        if value.as_number() != Some(self.shown(&fields, entity)) {
            set_value::<Self>(context, entity, &self.field, value);
        }
    }
}
