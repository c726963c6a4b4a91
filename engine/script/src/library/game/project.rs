//! Reads the project's data: tables, translations, and the values of entity types. Also the log.

use std::sync::Arc;

use weft_content::Blueprint;
use weft_sim::LanguageSetting;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::format::TextStyle;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const TYPE: (&str, ValueKind) = ("type", TypeValues);
const LOOKUP_COST: usize = 100;
/// Bounds the log of a program that never empties its outbox.
const MAX_LOG_LINES: usize = 10_000;
const MAX_LOG_LINE_BYTES: usize = 1 << 16;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Data");
    table.function(
        "data",
        &[("name", Named(NamedKind::Table))],
        Any,
        "The table `data/NAME.json` or `data/NAME.csv`. A CSV file is an array with a map for each row. Reading a table copies nothing.",
        |call, args| {
            let name = args.text(0)?;
            call.program.tables.get(&**name).cloned().ok_or_else(|| {
                let exists = call.content().is_ok_and(|content| content.table_file(name).is_some());
                if exists { Failure::UnnamedTable((**name).into()).into() } else { Failure::unknown(NamedKind::Table, name) }
            })
        },
    );
    table.function(
        "entity_type",
        &[("name", Named(NamedKind::Type))],
        TypeValues,
        "The values of a type, to read like an entity's: `entity_type(\"ogre\").health.current`. It also has `type` and `name`.",
        |call, args| {
            let name = args.text(0)?;
            call.spend(20)?;
            let found = call.content()?.entity_type(name).ok_or_else(|| Failure::unknown(NamedKind::Type, name))?;
            Ok(ScriptValue::Type(found.blueprint.clone()))
        },
    );
    table.method(
        "has",
        &[TYPE, ("component", Named(NamedKind::OptionalComponent))],
        Bool,
        "Whether the type has the component.",
        |call, args| {
            call.spend(50)?;
            let (blueprint, schema) = (blueprint(&args)?, call.content()?.schemas.get(args.text(1)?));
            Ok(schema.is_some_and(|schema| call.type_record(blueprint, schema).is_some()))
        },
    );
    table.method(
        "has_tag",
        &[TYPE, ("tag", Named(NamedKind::Tag))],
        Bool,
        "Whether the type has the tag.",
        |_, args| {
            let tag: &str = args.text(1)?;
            Ok(blueprint(&args)?.tags.iter().any(|held| held == tag))
        },
    );
    table.method(
        "child",
        &[TYPE, ("name", Named(NamedKind::Child))],
        TypeValues,
        "The values of the type's child, or `()`.",
        |_, args| Ok(blueprint(&args)?.children.get(&**args.text(1)?).cloned().map(ScriptValue::Type)),
    );

    table.topic("Translations");
    table
        .function(
            "tr",
            &[("key", Named(NamedKind::Key)), ("values", Data)],
            Text,
            "What the key says in the player's language, with `values` for its variables: `tr(\"coins\", #{ count: 3 })`. With no such key, it is the key itself.",
            |call, args| {
                let (key, values) = (args.text(0)?, call.stored_record(args.value(1))?);
                call.spend(LOOKUP_COST)?;
                let translated = call.content()?.translate(LanguageSetting::chosen_in(call.world()), key, &values);
                let text = translated.map_or_else(|| key.to_string(), |text| text.to_template());
                call.grow_text(0, text.len())?;
                Ok(text)
            },
        )
        .optional(1);

    table.topic("Log");
    table.function(
        "log",
        &[("value", Any)],
        Unit,
        "Prints to standard error, and to the editor's Problems panel.",
        |call, args| log(call, &args, TextStyle::Plain),
    );
    table
        .function("print", &[("value", Any)], Unit, "The same as `log`.", |call, args| {
            log(call, &args, TextStyle::Plain)
        })
        .optional(1);
    table
        .function(
            "debug",
            &[("value", Any)],
            Unit,
            "Like `log`, but text keeps its quotes, and `()` shows.",
            |call, args| log(call, &args, if args.has(0) { TextStyle::Debug } else { TextStyle::Plain }),
        )
        .optional(1);
}

fn blueprint<'a>(args: &'a ScriptArgs<'_>) -> ScriptResult<&'a Arc<Blueprint>> {
    if let ScriptValue::Type(blueprint) = args.value(0) { Ok(blueprint) } else { args.misfit(0, TypeValues) }
}

fn log(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, style: TextStyle) -> ScriptResult<()> {
    let line = call.preview(args.value(0), style, MAX_LOG_LINE_BYTES);
    call.spend(4 * line.len())?;
    call.defer(move |context| {
        if context.outbox.log.len() < MAX_LOG_LINES {
            context.outbox.log.push(line);
        }
    })
}
