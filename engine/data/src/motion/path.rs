//! The field or part that a track or a tween changes: `component.field[.part]`, within one entity.

use crate::schema::{FieldSchema, FieldType, Schemas, suggestion};

/// Bounds the work of a suggestion, and the length of a message.
const MAX_PATH_BYTES: usize = 1000;

/// Why a path names nothing that can be animated.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{0}")]
pub struct AnimatedFieldError(String);

/// The schema of the value at `path`, and the path with each former name replaced by the current one. A part of a
/// vector has the vector's range and unit, and a part of a field of no fixed type has no fixed type.
pub fn animated_field(schemas: &Schemas, path: &str) -> Result<(FieldSchema, String), AnimatedFieldError> {
    let fail = |text: String| Err(AnimatedFieldError(text));
    if path.len() > MAX_PATH_BYTES {
        return fail(format!("the path of a field has at most {MAX_PATH_BYTES} bytes"));
    }
    let mut steps = path.split('.');
    let (Some(component), Some(field)) = (steps.next(), steps.next()) else {
        return fail(match path {
            "" => "no field is chosen yet".into(),
            _ => format!("`{path}` does not name a field; write it as `component.field`"),
        });
    };
    let Some(schema) = schemas.get(component).filter(|schema| !schema.is_private()) else {
        if ["this", "parent", "hero", "game"].contains(&component) {
            let rest = &path[component.len() + 1..];
            let call = if ["this", "game"].contains(&component) {
                format!(", or call `{component}.tween`,")
            } else {
                String::new()
            };
            return fail(format!(
                "this path cannot start with `{component}`; give a track `\"target\": \"{component}\"`{call} with the \
                field `{rest}`"
            ));
        }
        let near = suggestion(component, schemas.iter().map(|schema| &schema.name));
        return fail(format!("there is no component `{component}`{near}"));
    };
    let Some((_, found)) = schema.field(field).filter(|(_, field)| !field.is_private()) else {
        let near = suggestion(field, schema.fields.iter().filter(|field| !field.is_private()).map(|field| &field.name));
        return fail(format!("`{component}` has no field `{field}`{near}"));
    };
    let mut current = format!("{}.{}", schema.name, found.name);
    let mut found = found.clone();
    for step in steps {
        let Some(part) = part_of(&found, step) else { return fail(format!("`{current}` has no part `{step}`")) };
        current = format!("{current}.{}", part.name);
        found = part;
    }
    Ok((found, current))
}

fn part_of(whole: &FieldSchema, step: &str) -> Option<FieldSchema> {
    let member = |fields: &[FieldSchema]| FieldSchema::find(fields, step).map(|(_, member)| member.clone());
    match &whole.ty {
        FieldType::Vec2 if ["x", "y"].contains(&step) => Some(FieldSchema {
            min: whole.min,
            max: whole.max,
            unit: whole.unit.clone(),
            ..FieldSchema::new(step, FieldType::Float)
        }),
        FieldType::Record(fields) => member(fields),
        FieldType::Variant(cases) => cases.iter().find_map(|(_, fields)| member(fields)),
        FieldType::List(item) if step.parse::<usize>().is_ok() => {
            Some(FieldSchema { name: step.into(), ..FieldSchema::clone(item) })
        }
        FieldType::Any if !step.is_empty() => Some(FieldSchema::new(step, FieldType::Any)),
        _ => None,
    }
}
