//! `weft reference`: the schemas as Markdown. `docs/components.md` is its output.

use std::path::Path;

use weft_engine::prelude::{Engine, FieldSchema, FieldType, Replication, Retention, Schema, Value};

use super::{Failure, load, say};

const COMMON_SETTINGS: [&str; 3] = ["enabled", "priority", "every"];

pub fn reference(engine: &Engine, project: Option<&Path>) -> Result<bool, Failure> {
    let program = project.map(|project| load(engine, project)).transpose()?;
    let schemas = program.as_ref().map_or(engine.components(), |program| &program.schemas);
    say(
        "# Components and systems\n\n`weft reference` writes this page from the schemas. A *runtime* field is kept by the running game: rules and scripts\ncan read and write it, but files cannot.",
    );
    for (group, members) in schemas.grouped() {
        say(format_args!("\n## {group}"));
        members.into_iter().for_each(|schema| describe(schema, &[]));
    }
    say(
        "\n## Systems\n\nEach has `enabled`, `priority` (higher runs earlier) and `every` (it updates once in so many ticks).\n\n| system | priority | enabled |\n|---|---|---|",
    );
    for system in engine.systems().iter() {
        let default = |name| system.field(name).map_or(Value::Null, |(_, field)| field.default.clone());
        say(format_args!("| `{}` | {} | {} |", system.name, default("priority"), default("enabled")));
    }
    engine
        .systems()
        .iter()
        .filter(|system| system.fields.len() > COMMON_SETTINGS.len())
        .for_each(|system| describe(system, &COMMON_SETTINGS));
    Ok(true)
}

fn describe(schema: &Schema, left_out: &[&str]) {
    let requires: Vec<_> = schema.requires.iter().map(|name| format!("`{name}`")).collect();
    let requires = if requires.is_empty() { String::new() } else { format!(" Requires {}.", requires.join(" and ")) };
    let sync =
        if schema.sync == Replication::None { String::new() } else { format!(" Synced to `{}`.", schema.sync.name()) };
    let keep =
        if schema.keep == Retention::Settings { " On `game` it is a setting, which is each player's own." } else { "" };
    say(format_args!("\n### `{}`\n\n{}{requires}{sync}{keep}", schema.name, schema.doc));
    let fields: Vec<_> = schema
        .fields
        .iter()
        .filter(|field| !field.name.starts_with('_') && !left_out.contains(&field.name.as_str()))
        .collect();
    if !fields.is_empty() {
        say("\n| field | type | default | meaning |\n|---|---|---|---|");
    }
    for field in fields {
        let default =
            if field.runtime { "*runtime*".into() } else { format!("`{}` {}", field.default.to_json(), field.unit) };
        say(format_args!("| `{}` | {} | {} | {} |", field.name, type_of(field), default.trim_end(), field.doc));
    }
}

fn type_of(field: &FieldSchema) -> String {
    match &field.ty {
        FieldType::Enum(cases) => cases.iter().map(|case| format!("`{case}`")).collect::<Vec<_>>().join(", "),
        FieldType::List(item) => format!("list of {}", type_of(item)),
        FieldType::Record(fields) => {
            format!("{{ {} }}", fields.iter().map(|field| format!("`{}`", field.name)).collect::<Vec<_>>().join(", "))
        }
        other => other.name().into(),
    }
}
