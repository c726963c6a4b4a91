//! Script functions that list saved games, and ask for a save or a load after the tick.

use rhai::{Array, Dynamic, Module};
use weft_data::schema::{Name, Value};
use weft_sim::SaveRequest;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{record, to_script};
use crate::runtime::error::ScriptError;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "save", |slot: Dynamic| with_call(|call| call.request_slot(&slot, SaveRequest::Save)));
    register_fn(module, "save", |slot: Dynamic, info: Dynamic| {
        with_call(|call| {
            let info = record(&info, &call.world)?;
            call.request_slot(&slot, |slot| SaveRequest::SaveWithInfo(slot, info))
        })
    });
    register_fn(module, "load", |slot: Dynamic| with_call(|call| call.request_slot(&slot, SaveRequest::Load)));
    register_fn(module, "delete_save", |slot: Dynamic| with_call(|call| call.request_slot(&slot, SaveRequest::Delete)));
    register_fn(module, "has_save", |slot: Dynamic| {
        with_call(|call| Ok(call.saved_slots.contains_key(slot.to_string().as_str())))
    });
    register_fn(module, "save_info", |slot: Dynamic| {
        with_call(|call| {
            let info = call.saved_slots.get(slot.to_string().as_str()).map(|slot| Value::Record(slot.info.clone()));
            Ok(to_script(&info.unwrap_or_default(), &call.world))
        })
    });
    register_fn(module, "saves", || {
        with_call(|call| Ok(call.saved_slots.keys().map(|slot| slot.as_str().into()).collect::<Array>()))
    });
    register_fn(module, "play_time", || with_call(|call| Ok(call.play_time as f32)));
}

impl HandlerCall {
    /// A slot may be a name or a number.
    fn request_slot(&mut self, slot: &Dynamic, request: impl FnOnce(Name) -> SaveRequest) -> Result<(), ScriptError> {
        let slot = Name::from(slot.to_string());
        SaveRequest::check_slot(&slot).map_err(ScriptError::engine)?;
        let request = request(slot);
        self.defer(move |context| {
            // The only error is a bad slot name, which was checked above.
            _ = context.request(request);
        });
        Ok(())
    }
}
