//! The layout of new text: what fits stays on one line, and so does each entity of a world, whatever its length.

use crate::schema::Value;

const LINE_WIDTH: usize = 110;
pub(super) const INDENT: &str = "  ";

/// The text of a whole file.
pub fn print(root: &Value) -> String {
    spread(root, "") + "\n"
}

/// Where the value starts a line that is indented by `indent`.
pub(super) fn fitted(value: &Value, indent: &str) -> String {
    let line = inline(value);
    let holds_entities = value.as_list().is_some_and(|items| items.iter().any(is_entity));
    let holds_records = value
        .as_record()
        .is_some_and(|record| record.values().filter(|member| member.as_record().is_some()).count() > 1);
    let fits = indent.len() + line.len() <= LINE_WIDTH && !holds_entities && !holds_records;
    if fits || is_entity(value) { line } else { spread(value, indent) }
}

fn is_entity(value: &Value) -> bool {
    value.get("id").is_some()
}

pub(super) fn member(key: &str, value: String) -> String {
    format!("{}: {value}", serde_json::Value::from(key))
}

pub(super) fn inline(value: &Value) -> String {
    match value {
        Value::List(items) => format!("[{}]", items.iter().map(inline).collect::<Vec<_>>().join(", ")),
        Value::Record(record) if !record.is_empty() => {
            let members: Vec<_> = record.iter().map(|(key, value)| member(key, inline(value))).collect();
            format!("{{ {} }}", members.join(", "))
        }
        _ => value.to_json().to_string(),
    }
}

pub(super) fn spread(value: &Value, indent: &str) -> String {
    let inner = format!("{indent}{INDENT}");
    let (open, lines, close): (_, Vec<_>, _) = match value {
        Value::List(items) if !items.is_empty() => ('[', items.iter().map(|item| fitted(item, &inner)).collect(), ']'),
        Value::Record(record) if !record.is_empty() => {
            ('{', record.iter().map(|(key, value)| member(key, fitted(value, &inner))).collect(), '}')
        }
        _ => return inline(value),
    };
    format!("{open}\n{inner}{}\n{indent}{close}", lines.join(&format!(",\n{inner}")))
}
