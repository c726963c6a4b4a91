//! A switch that the player turns on and off.

use weft_content::Check;
use weft_data::schema::{Entity, FieldType, Name, Value};
use weft_derive::Component;
use weft_sim::Context;

use super::button::Button;
use super::value::set_value;
use crate::text::{FieldView, TextScope};
use crate::ui::fields::check_binding;

/// A switch that a click turns on and off. It gets `changed`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Button), sync = All)]
pub struct Toggle {
    /// The switch that it shows and changes.
    #[field(hint = Field)]
    pub field: Name,
    /// Whether it is on. It follows `field`.
    pub value: bool,
}

impl Toggle {
    pub(super) fn check(&self, check: &mut Check<'_>) {
        check_binding(&self.field, "field", "a switch", |ty| *ty == FieldType::Bool, check);
    }

    pub fn is_on(&self, fields: &FieldView<'_>, entity: Entity) -> bool {
        fields.read(entity, &self.field).map_or(self.value, |value| value == Value::Bool(true))
    }

    pub(super) fn followed(&self, fields: &FieldView<'_>, entity: Entity) -> Option<Self> {
        (self.is_on(fields, entity) != self.value).then(|| Self { value: !self.value, ..self.clone() })
    }

    pub fn flip(&self, context: &mut Context<'_>, entity: Entity) {
        let is_on = self.is_on(&TextScope::of(context).fields, entity);
        set_value::<Self>(context, entity, &self.field, Value::Bool(!is_on));
    }
}
