//! A shader's parameters, as the members of the field that holds their values.

use std::borrow::Cow;

use weft_engine::prelude::*;

use super::Model;

impl Model {
    /// `field` of a component with these values. The field of a shader's parameters is a record of those.
    pub fn typed_field<'a>(&self, schema: &Schema, field: &'a FieldSchema, values: &Record) -> Cow<'a, FieldSchema> {
        if field.hint != Some(Hint::ShaderParams) {
            return Cow::Borrowed(field);
        }
        let params = self.shader_of(schema, values).map(|shader| shader.params.clone()).unwrap_or_default();
        let ty = FieldType::Record(params);
        Cow::Owned(FieldSchema { default: ty.zero(), ty, ..field.clone() })
    }

    /// Removes from what a layer writes for a component the values that its newly written shader cannot take.
    pub(in crate::document) fn drop_unfit_params(&self, schema: &Schema, written: &mut Record) {
        let Some([_, params]) = schema.shader_fields() else { return };
        let Some(values) = written.get(params).and_then(Value::as_record) else { return };
        let known = self.shader_of(schema, written).map_or(&[][..], |shader| &shader.params);
        let fits = |(name, value): &(&Name, &Value)| {
            let converted = FieldSchema::find(known, name).and_then(|(_, param)| param.convert(value));
            converted.is_some_and(|new| {
                new.to_plain() == **value || new.as_number().zip(value.as_number()).is_some_and(|(new, old)| new == old)
            })
        };
        let kept: Record = values.iter().filter(fits).map(|(name, value)| (name.clone(), value.clone())).collect();
        if kept.is_empty() {
            written.remove(params);
        } else {
            written.set(params, Value::Record(kept));
        }
    }
}
