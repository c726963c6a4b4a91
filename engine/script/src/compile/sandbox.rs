//! The Rhai engine that a script runs in: the library, limits on its work, and no way out of the game.

use rhai::Engine;
use weft_content::GAME_ID;

use crate::library::{MODULES, find_entity, log};

/// Limits are counted, not timed, so that a script fails alike on every machine.
pub(super) const MAX_OPERATIONS: u64 = 500_000;
pub(super) const MAX_CALL_DEPTH: usize = 32;
const MAX_EXPRESSION_DEPTH: usize = 64;
pub(super) const MAX_TEXT_BYTES: usize = 256 << 10;
pub(super) const MAX_ITEMS: usize = 8192;
const MAX_VARIABLES: usize = 512;

#[expect(deprecated, reason = "Rhai marks `on_var` so to say that it may change, not that it will go")]
pub(super) fn sandboxed_engine() -> Engine {
    let mut engine = Engine::new_raw();
    for module in MODULES.iter() {
        engine.register_global_module(module.clone());
    }
    engine
        .set_max_operations(MAX_OPERATIONS)
        .set_max_call_levels(MAX_CALL_DEPTH)
        .set_max_expr_depths(MAX_EXPRESSION_DEPTH, MAX_EXPRESSION_DEPTH)
        .set_max_string_size(MAX_TEXT_BYTES)
        .set_max_array_size(MAX_ITEMS)
        .set_max_map_size(MAX_ITEMS)
        .set_max_variables(MAX_VARIABLES)
        .disable_symbol("eval")
        .disable_symbol("import")
        .on_print(log)
        .on_debug(|text, _, _| log(text))
        .on_var(|name, index, _| {
            // An index above 0 is a variable of the script's own.
            if name == GAME_ID && index == 0 { find_entity(GAME_ID).map(Some) } else { Ok(None) }
        });
    engine
}
