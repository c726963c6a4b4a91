//! Reads and checks the `rules` of a schema file, which make a component with no script.

use weft_data::schema::{FieldSchema, FieldType, Hint, Record, Schema, Schemas, Value};

use super::catalog::{Catalog, Check};
use super::index::ProjectIndex;
use super::keyed_lists::in_written_list;
use super::reader::ValueReader;
use crate::diagnostic::Diagnostic;

/// Lays the `written` rules over those that `schema` has inherited.
pub(super) fn read_rules(
    reader: &mut ValueReader<'_>,
    list: &FieldSchema,
    written: &Value,
    schema: &mut Schema,
) -> Option<()> {
    if schema.is_abstract {
        reader.warn_at_key("these rules never run, since an abstract component supplies only fields");
    }
    let rules = reader.value(list, written, schema.rules.as_ref().unwrap_or(&list.default))?;
    if names_a_state(list, &rules) {
        match schema.field("state").map(|(_, field)| &field.ty) {
            Some(FieldType::Text | FieldType::Enum(_)) => {}
            Some(_) => reader.error_at_key("these rules have states, so the field `state` must be text or an enum"),
            None => schema.fields.push(FieldSchema {
                doc: "The state that it starts in. With none, it is the first that a rule belongs to.".into(),
                hint: Some(Hint::State),
                ..FieldSchema::new("state", FieldType::Text)
            }),
        }
    }
    schema.rules = Some(rules);
    schema.starts_when_added = true;
    Some(())
}

fn names_a_state(field: &FieldSchema, value: &Value) -> bool {
    let in_members = |members: &[FieldSchema]| {
        members.iter().any(|member| value.get(&member.name).is_some_and(|value| names_a_state(member, value)))
    };
    match &field.ty {
        _ if field.hint == Some(Hint::State) => *value != field.default,
        FieldType::List(item) => value.as_list().unwrap_or_default().iter().any(|value| names_a_state(item, value)),
        FieldType::Record(members) => in_members(members),
        FieldType::Variant(cases) => cases.iter().any(|(_, members)| in_members(members)),
        _ => false,
    }
}

/// Checks the rules of the project's components. It needs all schemas, since a rule may name any field.
pub(super) fn check_rules(schemas: &Schemas, catalog: &Catalog, index: &ProjectIndex) -> Vec<Diagnostic> {
    let key = catalog.rule_list.as_ref().and_then(|list| list.key.as_deref());
    let (Some(check), Some(key)) = (&catalog.rules_check, key) else { return Vec::new() };
    let mut diagnostics = Vec::new();
    for (name, file) in &index.components {
        let merged = schemas.get(name).and_then(|schema| schema.rules.as_ref());
        let written = file.root().and_then(|root| root.get("rules")?.as_list());
        let (Some(merged), Some(written)) = (merged, written) else { continue };
        let mut collector = Check { schemas, diagnostics: Vec::new() };
        check(&Record::from([("rules", merged.clone())]), &mut collector);
        let merged = merged.as_list().unwrap_or_default();
        let own = collector.diagnostics.into_iter().filter_map(|found| in_written_list(found, key, merged, written));
        let own: Vec<_> = own.map(|found| Diagnostic { file: file.path().clone(), ..found }).collect();
        if !own.is_empty() {
            diagnostics.extend(file.locate(own));
        }
    }
    diagnostics
}
