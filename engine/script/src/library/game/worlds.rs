//! The stack of worlds, which changes at the end of the tick, and the game's time.

use weft_data::schema::{self, Field as _, Value};
use weft_sim::{CoverStyle, Transition, WorldChange};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const DESTINATION: &[(&str, ValueKind)] = &[("name", Named(NamedKind::World)), ("data", StartData)];

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Worlds and time");
    table
        .function(
            "goto_world",
            DESTINATION,
            Unit,
            "Replaces the running world, after the tick. `data` becomes the data of the message `start`, and `data.at` names the entity where travellers arrive.",
            |call, args| enter(call, &args, false),
        )
        .optional(1);
    table
        .function(
            "push_world",
            DESTINATION,
            Unit,
            "Like `goto_world`, but the running world waits below the new one.",
            |call, args| enter(call, &args, true),
        )
        .optional(1);
    table
        .function(
            "pop_world",
            &[("result", Any)],
            Unit,
            "Goes back to the world below. The entity that pushed the world gets `resumed` with `result`.",
            |call, args| {
                let result = call.stored_value(args.value(0))?;
                change(call, WorldChange::Pop { result })
            },
        )
        .optional(1);
    table.function("restart_world", &[], Unit, "Starts the running world again.", |call, _| {
        change(call, WorldChange::Restart)
    });
    table
        .function(
            "new_game",
            &[("world", Named(NamedKind::World))],
            Unit,
            "Starts the whole game again, in its first world or in `world`.",
            |call, args| {
                if !args.has(0) {
                    return change(call, WorldChange::NewGame);
                }
                let name = args.text(0)?;
                let known = call.content()?.world(name).ok_or_else(|| Failure::unknown(NamedKind::World, name))?;
                let world = known.0.clone();
                change(call, WorldChange::NewGameIn { world })
            },
        )
        .optional(1);
    table
        .function(
            "transition",
            &[("style", Named(NamedKind::Transition)), ("seconds", Number), ("color", Color)],
            Unit,
            "Chooses how the view is covered for the change of world that this handler asks for: `none`, `fade`, `wipe_left`, `wipe_right`, `wipe_up`, `wipe_down` or `iris`.",
            choose_transition,
        )
        .optional(2);
    table.function(
        "freeze",
        &[("seconds", Number)],
        Unit,
        "Stops game time for so many real seconds, unless a longer freeze is under way. What is pressed meanwhile happens right after.",
        |call, args| {
            let (seconds, entity) = (args.finite(0)?, call.this()?);
            call.defer(move |context| {
                if let Err(cause) = context.freeze(seconds) {
                    context.report(entity, cause);
                }
            })
        },
    );
    table.function("world_name", &[], Named(NamedKind::World), "The name of the running world.", |call, _| {
        Ok(ScriptValue::from(call.context()?.world_name()))
    });
    table.function(
        "play_time",
        &[],
        Number,
        "The seconds played since the last new game. They follow the clock if `this` does.",
        |call, _| Ok(call.context()?.play_time() as f32),
    );
    table.function(
        "tick",
        &[],
        Int,
        "The number of the running tick, counted since the last new game. A saved game keeps it. It follows the clock if `this` does.",
        |call, _| Ok(call.context()?.played_ticks() as i64),
    );
}

fn change(call: &mut ScriptCall<'_, '_>, change: WorldChange) -> ScriptResult<()> {
    call.defer(move |context| context.change_world(change))
}

fn choose_transition(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<()> {
    let name: &str = args.text(0)?;
    let style =
        CoverStyle::from_value(&Value::from(name)).ok_or_else(|| Failure::unknown(NamedKind::Transition, name))?;
    let color = if args.has(2) { args.color(2)? } else { schema::Color::hex(0) };
    let transition = Transition::new(style, color, args.finite_or(1, Transition::DEFAULT_SECONDS)?);
    call.defer(move |context| context.choose_transition(transition))
}

fn enter(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, is_push: bool) -> ScriptResult<()> {
    let name = args.text(0)?;
    let world = call.content()?.world(name).ok_or_else(|| Failure::unknown(NamedKind::World, name))?.0.clone();
    let data = call.stored_record(args.value(1))?;
    let by = Some(call.this()?);
    change(call, if is_push { WorldChange::Push { world, data, by } } else { WorldChange::Goto { world, data } })
}
