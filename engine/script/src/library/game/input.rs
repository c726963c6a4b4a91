//! The actions and the pointer of the seat that drives the handler's entity.

use weft_features::viewpoint;
use weft_sim::Input;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const ACTION: (&str, ValueKind) = ("action", Named(NamedKind::Action));

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Input");
    table.function(
        "held",
        &[ACTION],
        Bool,
        "Whether the action is down now. All input functions read the seat that drives `this`.",
        |call, args| Ok(input(call)?.held(action(call, &args)?)),
    );
    table.function("pressed", &[ACTION], Bool, "Whether the action went down since the last tick.", |call, args| {
        Ok(input(call)?.pressed(action(call, &args)?))
    });
    table.function("strength", &[ACTION], Number, "From 0 to 1; a stick gives the values in between.", |call, args| {
        Ok(input(call)?.strength(action(call, &args)?))
    });
    table.function("seats", &[], Array, "The numbers of the seats that are taken.", |call, _| {
        Ok(call.context()?.seats().map(i64::from).collect::<ScriptValue>())
    });
    table.function(
        "pointer",
        &[],
        Vec2,
        "The pointer's position in the world. In the tick of a click or tap, it is the position of the click.",
        |call, _| {
            call.spend(50)?;
            let pointer = input(call)?.pointer();
            let (world, view) = (call.world(), call.content()?.game.view);
            Ok(viewpoint(world, view, world.seat_of(call.this()?)).to_world(pointer, view))
        },
    );
    table.function("pointer_view", &[], Vec2, "Like `pointer`, but from the view's top left corner.", |call, _| {
        Ok(input(call)?.pointer())
    });
    table.function("pointer_moved", &[], Bool, "Whether the pointer has moved since the last tick.", |call, _| {
        Ok(input(call)?.pointer_moved())
    });
}

fn input<'w>(call: &mut ScriptCall<'_, 'w>) -> ScriptResult<&'w Input> {
    call.spend(10)?;
    Ok(call.context()?.input_of(call.this()?))
}

fn action<'a>(call: &ScriptCall<'_, '_>, args: &'a ScriptArgs<'_>) -> ScriptResult<&'a str> {
    let name: &str = args.text(0)?;
    if call.content()?.game.actions.contains_key(name) {
        Ok(name)
    } else {
        Err(Failure::unknown(NamedKind::Action, name))
    }
}
