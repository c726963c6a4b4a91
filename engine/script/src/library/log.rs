//! The script function `log`, which Rhai's `print` and `debug` also end in.

use rhai::{Dynamic, Module};

use crate::runtime::bind::register_fn;
use crate::runtime::call::with_call;
use crate::runtime::error::RhaiResult;

/// Bounds the log of a program that never empties its outbox.
const MAX_LINES: usize = 10_000;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "log", |context: rhai::NativeCallContext<'_>, value: Dynamic| -> RhaiResult<()> {
        log(&context.call_fn::<rhai::ImmutableString>("to_string", (value,))?);
        Ok(())
    });
}

/// Adds a line to the game's log, if the handler succeeds. Outside a handler it does nothing.
pub(crate) fn log(text: &str) {
    let text = text.to_owned();
    _ = with_call(|call| {
        call.defer(move |context| {
            if context.outbox.log.len() < MAX_LINES {
                context.outbox.log.push(text);
            }
        });
        Ok(())
    });
}
