//! Finds the templates in a component's values.

use weft_content::{PathSegment, item_name};
use weft_data::schema::{FieldSchema, FieldType, Hint, Record, Schemas, Value};
use weft_sim::FieldPath;

/// Whether a value of the field can hold a template, or a value that a rule writes into one.
pub(super) fn holds_templates(field: &FieldSchema) -> bool {
    match &field.ty {
        _ if field.runtime => false,
        _ if matches!(field.hint, Some(Hint::Template | Hint::Operand)) => true,
        FieldType::List(item) => holds_templates(item),
        FieldType::Record(members) => members.iter().any(holds_templates),
        FieldType::Variant(cases) => cases.iter().flat_map(|(_, members)| members).any(holds_templates),
        _ => false,
    }
}

/// Calls `visit` with each template in `record`, and its path as `Content::written_at` takes it.
pub(super) fn visit_templates(
    schemas: &Schemas,
    fields: &[FieldSchema],
    record: &Record,
    mut visit: impl FnMut(&str, &[PathSegment]),
) {
    TemplateSearch { schemas, path: Vec::new(), visit: &mut visit }.record(fields, record);
}

struct TemplateSearch<'a> {
    schemas: &'a Schemas,
    path: Vec<PathSegment>,
    visit: &'a mut dyn FnMut(&str, &[PathSegment]),
}

impl TemplateSearch<'_> {
    fn record(&mut self, fields: &[FieldSchema], record: &Record) {
        for field in fields.iter().filter(|field| holds_templates(field)) {
            let Some(value) = record.get(&field.name) else { continue };
            if field.hint != Some(Hint::Operand) || value.as_text().is_some() && self.names_template(fields, record) {
                self.value((&field.name).into(), field, value);
            }
        }
    }

    /// Whether the member with the path of a field leads to a template.
    fn names_template(&self, fields: &[FieldSchema], record: &Record) -> bool {
        let target = || {
            let path = record.get(&fields.iter().find(|field| field.hint == Some(Hint::Field))?.name)?.as_text()?;
            FieldPath::parse(path).ok()?.resolve(self.schemas).ok()?
        };
        target().is_some_and(|target| target.hint == Some(Hint::Template))
    }

    /// `field` holds templates. The hint of a list applies to its items.
    fn value(&mut self, step: PathSegment, field: &FieldSchema, value: &Value) {
        self.path.push(step);
        match (&field.ty, value) {
            (_, Value::Text(template)) => (self.visit)(template, &self.path),
            (FieldType::List(item), Value::List(items)) => {
                let mut unnamed = 0_usize..;
                for value in items.iter() {
                    let name = field.key.as_ref().and_then(|key| item_name(value, key));
                    self.value(name.map_or_else(|| unnamed.next().unwrap_or(0).into(), PathSegment::from), item, value);
                }
            }
            (FieldType::Record(members), Value::Record(record)) => self.record(members, record),
            (FieldType::Variant(cases), Value::Record(record)) => {
                let kind = record.get("kind").and_then(Value::as_text);
                if let Some((_, members)) = cases.iter().find(|(case, _)| Some(case.as_str()) == kind) {
                    self.record(members, record);
                }
            }
            _ => {}
        }
        self.path.pop();
    }
}
