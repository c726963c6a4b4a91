//! Script functions that change the stack of worlds, at the end of the tick.

use rhai::{Dynamic, Module};
use weft_content::suggestion;
use weft_data::schema::Value;
use weft_sim::WorldChange;

use crate::runtime::bind::register_fn;
use crate::runtime::call::{HandlerCall, with_call};
use crate::runtime::convert::{from_script, record};
use crate::runtime::error::ScriptError;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "goto_world", |name: &str| with_call(|call| call.enter_world(name, &Dynamic::UNIT, false)));
    register_fn(module, "goto_world", |name: &str, data: Dynamic| {
        with_call(|call| call.enter_world(name, &data, false))
    });
    register_fn(module, "push_world", |name: &str| with_call(|call| call.enter_world(name, &Dynamic::UNIT, true)));
    register_fn(module, "push_world", |name: &str, data: Dynamic| {
        with_call(|call| call.enter_world(name, &data, true))
    });
    register_fn(module, "pop_world", || with_call(|call| call.change_world(WorldChange::Pop { result: Value::Null })));
    register_fn(module, "pop_world", |result: Dynamic| {
        with_call(|call| call.change_world(WorldChange::Pop { result: from_script(&result, &call.world)? }))
    });
    register_fn(module, "restart_world", || with_call(|call| call.change_world(WorldChange::Restart)));
    register_fn(module, "new_game", || with_call(|call| call.change_world(WorldChange::NewGame)));
    register_fn(module, "world_name", || with_call(|call| Ok(call.world_name.to_string())));
}

impl HandlerCall {
    fn change_world(&mut self, change: WorldChange) -> Result<(), ScriptError> {
        self.defer(move |context| context.change_world(change));
        Ok(())
    }

    fn enter_world(&mut self, name: &str, data: &Dynamic, is_push: bool) -> Result<(), ScriptError> {
        let missing = || ScriptError::unknown("world", name, suggestion(name, self.program.worlds.keys()));
        let world = self.program.world(name).ok_or_else(missing)?.0.clone();
        let data = record(data, &self.world)?;
        self.change_world(if is_push {
            WorldChange::Push { world, data, by: Some(self.this) }
        } else {
            WorldChange::Goto { world, data }
        })
    }
}
