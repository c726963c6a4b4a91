//! Translates a key into the player's language.

use weft_sim::LanguageSetting;

use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, NamedKind};

const LOOKUP_COST: usize = 100;

pub(super) fn register(table: &mut FunctionTable) {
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
}
