//! Functions as values, and what works on a value of any type.

use crate::value::{CallTarget, Callable, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::format::TextStyle;
use crate::vm::{FunctionTable, NamedKind, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const FUNCTION: (&str, ValueKind) = ("function", Function);
const VALUE: (&str, ValueKind) = ("value", Any);

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Functions and types");
    table.function(
        "Fn",
        &[("name", Named(NamedKind::Function))],
        Function,
        "The function with this name, as a value.",
        |call, args| call.callable(args.value(0)).map(ScriptValue::Function),
    );
    table
        .method(
            "call",
            &[("function", Any)],
            Any,
            "Calls a function or closure with the arguments. `value.call(function, ...)` calls it with `value` as `this`.",
            call,
        )
        .variadic()
        .changing()
        .instant();
    table
        .method("curry", &[FUNCTION], Function, "The function with its first arguments given.", |call, args| {
            let mut function = Callable::clone(&*call.callable(args.value(0))?);
            call.grow_items(0, function.curried.len() + args.0.len())?;
            function.curried.extend_from_slice(&args.0[1..]);
            Ok(function)
        })
        .variadic();
    table
        .method("name", &[FUNCTION], Text, "The function's name.", |call, args| {
            let ScriptValue::Function(function) = args.value(0) else { return args.misfit(0, Function) };
            Ok(match &function.target {
                CallTarget::Named { name, .. } => name.to_string(),
                CallTarget::Closure(_) => call.text_of(args.value(0))?,
            })
        })
        .property();
    table
        .method("is_anonymous", &[FUNCTION], Bool, "Whether it is a closure.", |call, args| {
            Ok(matches!(call.callable(args.value(0))?.target, CallTarget::Closure(_)))
        })
        .property();
    table.function(
        "is_def_fn",
        &[("name", Text), ("count", Int)],
        Bool,
        "Whether the script has a function of this name with so many parameters.",
        |call, args| {
            let (function, count) = (call.callable(args.value(0))?, u16::try_from(args.int(1)?));
            Ok(count.is_ok_and(|count| call.script_function(&function, count.into()).is_some()))
        },
    );
    table
        .function(
            "type_of",
            &[VALUE],
            Text,
            "The value's type: `\"i64\"`, `\"f32\"`, `\"bool\"`, `\"string\"`, `\"char\"`, `\"array\"`, `\"map\"`, `\"vec2\"`, `\"entity\"`, `\"()\"` and so on.",
            |_, args| Ok(args.value(0).type_name()),
        )
        .instant();
    table.method("to_string", &[VALUE], Text, "The value as text. An entity gives its id.", |call, args| {
        call.text_of(args.value(0))
    });
    table.method(
        "to_debug",
        &[VALUE],
        Text,
        "Like `to_string`, but text keeps its quotes, and `()` shows.",
        |call, args| call.print(args.value(0), TextStyle::Debug),
    );
}

fn call(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult {
    match args.0 {
        [ScriptValue::Function(function), rest @ ..] => call.invoke(function, None, rest),
        [receiver, ScriptValue::Function(function), rest @ ..] => call.invoke(function, Some(receiver), rest),
        _ => args.misfit(0, Function),
    }
}
