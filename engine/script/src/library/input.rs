//! Script functions that read the actions and the pointer of the handler's seat.

use rhai::{Array, Dynamic, Module};
use weft_content::suggestion;
use weft_features::viewpoint;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::error::ScriptError;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "held", |action: &str| with_call(|call| Ok(call.input.held(call.known_action(action)?))));
    register_fn(module, "pressed", |action: &str| with_call(|call| Ok(call.input.pressed(call.known_action(action)?))));
    register_fn(module, "strength", |action: &str| {
        with_call(|call| Ok(call.input.strength(call.known_action(action)?)))
    });
    register_fn(module, "seats", || {
        with_call(|call| {
            Ok([0].iter().chain(&call.seats).map(|seat| Dynamic::from(i64::from(*seat))).collect::<Array>())
        })
    });
    register_fn(module, "pointer_view", || with_call(|call| Ok(call.input.pointer())));
    register_fn(module, "pointer_moved", || with_call(|call| Ok(call.input.pointer_moved())));
    register_fn(module, "pointer", || {
        with_call(|call| {
            let view = call.program.game.view;
            Ok(viewpoint(&call.world, view, call.world.seat_of(call.this)).to_world(call.input.pointer(), view))
        })
    });
}

impl HandlerCall {
    fn known_action<'a>(&self, name: &'a str) -> Result<&'a str, ScriptError> {
        let actions = &self.program.game.actions;
        if actions.contains_key(name) {
            Ok(name)
        } else {
            Err(ScriptError::unknown("action", name, suggestion(name, actions.keys())))
        }
    }
}
