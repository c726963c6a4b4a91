//! Ranges, and the arguments that select a part of a text or an array.

use crate::value::{ScriptRange, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptArgs, ScriptError, ScriptResult, ValueKind};

const RANGE: (&str, ValueKind) = ("range", Range);

/// The two ways to write a part of `whole`: `start, count`, or a range. [`span`] reads either.
pub(super) fn span_params(whole: (&'static str, ValueKind)) -> [Vec<(&'static str, ValueKind)>; 2] {
    [vec![whole, ("start", Int), ("count", Int)], vec![whole, RANGE]]
}

/// The part of `len` items that the arguments after the first select. What is left out reaches to the end.
pub(super) fn span(args: &ScriptArgs<'_>, len: usize) -> ScriptResult<std::ops::Range<usize>> {
    let (start, count) = match args.value(1) {
        ScriptValue::Range(range) => range.start_and_count().ok_or_else(no_steps)?,
        _ => (args.int_or(1, 0)?, args.int_or(2, i64::MAX)?),
    };
    Ok(ScriptRange::span(len, start, count))
}

fn no_steps() -> ScriptError {
    Failure::Expected { expected: "a range such as 0..5", found: "one with steps" }.into()
}

/// The start and the end of the range that is the first argument, and whether it includes the end.
fn bounds(args: &ScriptArgs<'_>) -> ScriptResult<(i64, i64, bool)> {
    match args.value(0) {
        ScriptValue::Range(range) if let ScriptRange::Ints { start, end, is_inclusive } = **range => {
            Ok((start, end, is_inclusive))
        }
        _ => Err(no_steps()),
    }
}

fn int_steps(start: i64, end: i64, step: i64) -> ScriptResult<ScriptRange> {
    if step == 0 { Err(zero_step()) } else { Ok(ScriptRange::IntSteps(start, end, step)) }
}

fn zero_step() -> ScriptError {
    ScriptError::new("the step of a range cannot be zero")
}

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Ranges");
    let help = "The numbers from `from` up to, but not including, `to`, for a `for` loop. The step may be negative.";
    table
        .function("range", &[("from", Int), ("to", Int), ("step", Int)], Range, help, |_, args| {
            let (start, end) = (args.int(0)?, args.int(1)?);
            if args.has(2) {
                int_steps(start, end, args.int(2)?)
            } else {
                Ok(ScriptRange::Ints { start, end, is_inclusive: false })
            }
        })
        .optional(1);
    table.function("range", &[("from", Number), ("to", Number), ("step", Number)], Range, help, |_, args| {
        let (start, step) = (args.number(0)?, args.number(2)?);
        if start + step == start { Err(zero_step()) } else { Ok(ScriptRange::FloatSteps(start, args.number(1)?, step)) }
    });
    table.function("range", &[RANGE, ("step", Int)], Range, "The range, in steps.", |_, args| {
        let ((start, end, is_inclusive), step) = (bounds(&args)?, args.int(1)?);
        int_steps(start, if is_inclusive { end.saturating_add(step.signum()) } else { end }, step)
    });
    table.method(
        "contains",
        &[RANGE, ("x", Number)],
        Bool,
        "Whether the number lies in the range. It is also `x in range`.",
        |call, args| {
            bounds(&args)?;
            Ok(call.matches(args.value(1), args.value(0)))
        },
    );
    table.method("start", &[RANGE], Int, "The number before the dots.", |_, args| Ok(bounds(&args)?.0)).property();
    table.method("end", &[RANGE], Int, "The number after the dots.", |_, args| Ok(bounds(&args)?.1)).property();
    table
        .method("is_inclusive", &[RANGE], Bool, "Whether it is written `..=`.", |_, args| Ok(bounds(&args)?.2))
        .property();
    table
        .method("is_exclusive", &[RANGE], Bool, "Whether it is written `..`.", |_, args| Ok(!bounds(&args)?.2))
        .property();
    table
        .method("is_empty", &[RANGE], Bool, "Whether the range holds no number.", |_, args| {
            let (start, end, is_inclusive) = bounds(&args)?;
            Ok(start > end || start == end && !is_inclusive)
        })
        .property();
    for (index, params) in span_params(("x", Int)).iter().enumerate() {
        let function = table.method("bits", params, Array, "The int's bits as bools, from the lowest.", |_, args| {
            let bits = args.int(0)?;
            Ok(span(&args, 64)?.map(|bit| bits >> bit & 1 == 1).collect::<ScriptValue>())
        });
        if index == 0 {
            function.optional(2).property();
        }
    }
}
