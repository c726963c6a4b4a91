//! Finds the counters and switches that a run has changed.

use weft_engine::prelude::*;

use crate::document::Model;

/// A field of one entity that ends with another value than it began with.
pub struct ChangedField {
    pub component: Name,
    pub field: Name,
    pub value: Value,
    /// Lower is more likely what a designer cares about.
    pub rank: u8,
}

/// The rank from which a field is more likely working state than a result.
pub const DOUBTFUL_RANK: u8 = 3;

/// The fields of the entity `id` that differ between two moments, the most telling first. A component that the
/// entity got in between is compared with its defaults.
pub fn changed_fields(model: &Model, id: &str, first: &World, last: &World) -> Vec<ChangedField> {
    let mut changed = Vec::new();
    let Some(entity) = last.find(id) else { return changed };
    let earlier = first.find(id);
    for schema in last.schemas_of(entity).filter(|schema| holds_results(model, schema)) {
        let is_own = model.component_file(&schema.name).is_some();
        for field in
            schema.fields.iter().filter(|field| !field.is_private() && !field.advanced && (is_own || !field.runtime))
        {
            let old = earlier.and_then(|earlier| first.field(earlier, &schema.name, &field.name));
            let Some(value) = last.field(entity, &schema.name, &field.name) else { continue };
            if *old.as_ref().unwrap_or(&field.default) != value
                && let Some(rank) = rank(field, &value)
            {
                changed.push(ChangedField { component: schema.name.clone(), field: field.name.clone(), value, rank });
            }
        }
    }
    changed.sort_by_key(|change| change.rank);
    changed
}

/// The other built-in components hold how things move and look.
fn holds_results(model: &Model, schema: &Schema) -> bool {
    let is_data = model.component_file(&schema.name).is_some() || model.behaviour(&schema.name).is_some();
    !schema.is_private() && (is_data || schema.serves_as(Health::NAME))
}

/// `None` for a value that a harmless edit would change, such as a time or a position.
fn rank(field: &FieldSchema, value: &Value) -> Option<u8> {
    const MAX_ITEMS: usize = 8;
    let is_word = |item: &Value| matches!(item, Value::Text(_) | Value::Int(_));
    let rank = match value {
        _ if matches!(field.unit.as_str(), "s" | "px" | "ticks") || field.hint == Some(Hint::Id) => return None,
        Value::Int(_) => 0,
        Value::Float(number) if number.fract() == 0.0 => 1,
        Value::Bool(_) => 2,
        Value::Text(_) if matches!(field.ty, FieldType::Enum(_)) => 2,
        Value::List(items) if items.len() <= MAX_ITEMS && items.iter().all(is_word) => 2,
        Value::Text(_) => DOUBTFUL_RANK,
        _ => return None,
    };
    Some(if field.runtime { rank + 2 } else { rank })
}
