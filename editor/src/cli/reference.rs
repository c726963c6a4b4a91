//! `weft reference`: the schemas, or the functions of scripts, as Markdown. `docs/components.md` and
//! `docs/functions.md` are its output.

use std::path::Path;

use indexmap::IndexMap;
use weft_engine::prelude::{Engine, FieldSchema, FieldType, Files, Replication, Retention, Schema, Value};
use weft_engine::script::{ENTITY_MEMBERS, MESSAGE_MEMBERS, ScriptFunction, ValueKind, function_table};

use super::error::CommandError;
use super::output::print_line;
use super::project::load_program;

/// The settings that every system has.
const COMMON_SETTINGS: [&str; 3] = ["enabled", "priority", "every"];

/// Prints the built-in components, behaviours and systems, and with a `project` its own components too.
pub fn reference(engine: &Engine, project: Option<&Path>) -> Result<bool, CommandError> {
    let program = match project {
        Some(project) => load_program(engine, project)?,
        None => engine.load(&Files::default()),
    };
    print_line(
        "# Components and systems\n\n`weft reference` writes this page from the schemas. A *runtime* field is kept by the running game: rules and scripts\ncan read and write it, but files cannot.",
    );
    for (group, members) in program.schemas.grouped() {
        print_line(format_args!("\n## {group}"));
        for schema in members {
            describe(schema, &[]);
        }
    }
    print_line(
        "\n## Systems\n\nEach has `enabled`, `priority` (higher runs earlier) and `every` (it updates once in so many ticks).\n\n| system | priority | enabled |\n|---|---|---|",
    );
    for system in engine.systems().iter() {
        let default = |name| system.field(name).map_or(Value::Null, |(_, field)| field.default.clone());
        print_line(format_args!("| `{}` | {} | {} |", system.name, default("priority"), default("enabled")));
    }
    for system in engine.systems().iter().filter(|system| system.fields.len() > COMMON_SETTINGS.len()) {
        describe(system, &COMMON_SETTINGS);
    }
    Ok(true)
}

/// Prints the section of one schema, without the fields in `left_out`.
fn describe(schema: &Schema, left_out: &[&str]) {
    let requires: Vec<_> = schema.requires.iter().map(|name| format!("`{name}`")).collect();
    let requires = if requires.is_empty() { String::new() } else { format!(" Requires {}.", requires.join(" and ")) };
    let sync =
        if schema.sync == Replication::None { String::new() } else { format!(" Synced to `{}`.", schema.sync.name()) };
    let keep =
        if schema.keep == Retention::Settings { " On `game` it is a setting, which is each player's own." } else { "" };
    print_line(format_args!("\n### `{}`\n\n{}{requires}{sync}{keep}", schema.name, schema.doc));
    let fields: Vec<_> = schema
        .fields
        .iter()
        .filter(|field| !field.name.starts_with('_') && !left_out.contains(&field.name.as_str()))
        .collect();
    if !fields.is_empty() {
        print_line("\n| field | type | default | meaning |\n|---|---|---|---|");
    }
    for field in fields {
        let default =
            if field.runtime { "*runtime*".into() } else { format!("`{}` {}", field.default.to_json(), field.unit) };
        print_line(format_args!("| `{}` | {} | {} | {} |", field.name, type_of(field), default.trim_end(), field.doc));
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

/// Prints the members of entities and messages, and the functions of scripts by topic.
pub fn functions(engine: &Engine) {
    print_line(
        "# Functions\n\n`weft reference --functions` writes this page from the table of functions that [scripts](scripting.md) can call.\nAny function can be called as `f(a, b)` or as `a.f(b)`. One that is written as `a.f` can also be called as `a.f()`. A parameter with `?` may be left out.",
    );
    for (heading, owner, members) in [("an entity", "entity", ENTITY_MEMBERS), ("a message", "msg", MESSAGE_MEMBERS)] {
        print_line(format_args!("\n## Members of {heading}\n\n| member | holds | meaning |\n|---|---|---|"));
        for (name, kind, help) in members {
            print_line(format_args!("| `{owner}.{name}` | {} | {} |", kind.describe(), table_cell(help)));
        }
    }
    let table = function_table(engine);
    let mut topics = IndexMap::<_, IndexMap<_, Vec<&ScriptFunction>>>::new();
    for function in table.iter() {
        topics.entry(function.topic).or_default().entry(function.name).or_default().push(function);
    }
    for (topic, functions) in topics {
        print_line(format_args!("\n## {topic}\n\n| function | returns | meaning |\n|---|---|---|"));
        for overloads in functions.values().flat_map(|all| all.chunk_by(|one, next| next.help == one.help)) {
            describe_overloads(overloads);
        }
    }
}

/// Prints the row of the overloads that share one help.
fn describe_overloads(overloads: &[&ScriptFunction]) {
    let mut signatures: Vec<_> = overloads.iter().map(|function| format!("`{}`", function.signature())).collect();
    signatures.dedup();
    let results = overloads.iter().map(|function| function.returns).filter(|kind| *kind != ValueKind::Unit);
    let mut results: Vec<_> = results.map(ValueKind::describe).collect();
    results.dedup();
    let cells = [signatures.join("<br>"), results.join(" or "), overloads[0].help.into()];
    print_line(format_args!("| {} |", cells.map(|cell| table_cell(&cell)).join(" | ")));
}

/// A bar would end a cell, even inside backticks.
fn table_cell(text: &str) -> String {
    text.replace('|', "\\|").replace('\n', " ")
}
