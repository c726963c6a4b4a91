//! Lists saved games, and asks for a save or a load after the tick.

use weft_data::schema::Name;
use weft_sim::SaveRequest;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

/// A name or a number.
const SLOT: (&str, ValueKind) = ("slot", Any);
/// A request ends in work on a file.
const REQUEST_COST: usize = 10_000;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Saves");
    table
        .function(
            "save",
            &[SLOT, ("info", Data)],
            Unit,
            "Saves the game after the tick. A slot is a name or a number. `info` is what `save_info` gives later.",
            |call, args| {
                if !args.has(1) {
                    return request(call, &args, SaveRequest::Save);
                }
                let info = call.stored_record(args.value(1))?;
                request(call, &args, |slot| SaveRequest::SaveWithInfo(slot, info))
            },
        )
        .optional(1);
    table.function("load", &[SLOT], Unit, "Loads a saved game after the tick.", |call, args| {
        request(call, &args, SaveRequest::Load)
    });
    table.function("delete_save", &[SLOT], Unit, "Empties the slot after the tick.", |call, args| {
        request(call, &args, SaveRequest::Delete)
    });
    table.function("has_save", &[SLOT], Bool, "Whether the slot is filled.", |call, args| {
        let slot = call.text_of(args.value(0))?;
        Ok(call.context()?.slot_summaries().contains_key(slot.as_str()))
    });
    table.function("saves", &[], Array, "The names of the filled slots.", |call, _| {
        let slots = call.context()?.slot_summaries();
        call.spend(12 * slots.len())?;
        Ok(slots.keys().collect::<ScriptValue>())
    });
    table.function("save_info", &[SLOT], Any, "The slot's `info`, or `()` if the slot is empty.", |call, args| {
        let slot = call.text_of(args.value(0))?;
        Ok(call.context()?.slot_summaries().get(slot.as_str()).map(|slot| ScriptValue::Record(slot.info.clone())))
    });
}

fn request(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
    make: impl FnOnce(Name) -> SaveRequest,
) -> ScriptResult<()> {
    call.spend(REQUEST_COST)?;
    let slot = Name::from(call.text_of(args.value(0))?);
    SaveRequest::check_slot(&slot).map_err(ScriptError::new)?;
    let request = make(slot);
    call.defer(move |context| {
        // The only error is a bad slot name, which was checked above.
        _ = context.request(request);
    })
}
