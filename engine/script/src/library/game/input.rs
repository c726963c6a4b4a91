//! The actions, the pointer and the other input of the seat that drives the handler's entity.

use weft_content::TextEdit;
use weft_data::schema::Field as _;
use weft_data::template::inert;
use weft_features::{action_name, control_name, seat_viewpoint};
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
            Ok(view_to_world(call)?(pointer))
        },
    );
    table.function("pointer_view", &[], Vec2, "Like `pointer`, but from the view's top left corner.", |call, _| {
        Ok(input(call)?.pointer())
    });
    table.function("pointer_moved", &[], Bool, "Whether the pointer has moved since the last tick.", |call, _| {
        Ok(input(call)?.pointer_moved())
    });
    table.function(
        "wheel",
        &[],
        Vec2,
        "How far the wheel has turned since the last tick, in notches. Right and down are positive, and a touchpad gives fractions.",
        |call, _| Ok(input(call)?.wheel()),
    );
    table.function(
        "typed_text",
        &[],
        Text,
        "The text that was typed since the last tick. Keys are recorded as text only where a script calls this, or a `text_field` is edited.",
        |call, _| {
            let mut text = String::new();
            for edit in input(call)?.typed() {
                if let TextEdit::Insert(inserted) = edit {
                    call.spend(1 + inserted.len())?;
                    text += inserted;
                }
            }
            Ok(inert(&text).into_owned())
        },
    );
    table.function(
        "touches",
        &[],
        Array,
        "Each finger that is on no touch control, as `#{ number, position, view_position, view_start, began, ended }`. `position` is in the world. A finger is listed once more as it lifts.",
        touches,
    );
    table.function("device", &[], Text, "What the player used last: `keyboard`, `pad` or `touch`.", |call, _| {
        Ok(input(call)?.device().to_value().to_string())
    });
    table.function("view_size", &[], Vec2, "The size that the view has now.", |call, _| {
        let input = input(call)?;
        Ok(call.context()?.view_for(input))
    });
    table.function(
        "control_name",
        &[ACTION],
        Text,
        "The action's present key or button in words, for the device that the player used last.",
        |call, args| {
            call.spend(200)?;
            let (action, this) = (action(call, &args)?, call.this()?);
            Ok(control_name(call.context()?, this, action))
        },
    );
    table.function(
        "action_name",
        &[ACTION],
        Text,
        "The action's name for a player, in the present language.",
        |call, args| {
            call.spend(100)?;
            let action = action(call, &args)?;
            Ok(action_name(call.context()?, action))
        },
    );
}

fn touches(call: &mut ScriptCall<'_, '_>, _: ScriptArgs<'_>) -> ScriptResult<ScriptValue> {
    let fingers = input(call)?.fingers();
    call.spend(50 + 100 * fingers.len())?;
    let to_world = view_to_world(call)?;
    let described = fingers.iter().map(|finger| {
        ScriptValue::map([
            ("number", i64::from(finger.number).into()),
            ("position", to_world(finger.position).into()),
            ("view_position", finger.position.into()),
            ("view_start", finger.start.into()),
            ("began", finger.began.into()),
            ("ended", finger.ended.into()),
        ])
    });
    Ok(described.collect())
}

/// Maps the view of the seat that drives `this` to the world.
fn view_to_world(call: &mut ScriptCall<'_, '_>) -> ScriptResult<impl Fn(glam::Vec2) -> glam::Vec2 + use<>> {
    let this = call.this()?;
    let context = call.context()?;
    let view = context.view_for(context.input_of(this));
    let viewpoint = seat_viewpoint(context.world, context.content(), view, context.world.seat_of(this));
    Ok(move |point| viewpoint.to_world(point, view))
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
