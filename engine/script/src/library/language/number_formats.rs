//! Numbers as text, and back.

use weft_data::schema::Value;
use weft_data::template::{DecimalDigits, NumberMarks};

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const NUMBER: (&str, ValueKind) = ("x", Number);
const DECIMALS: (&str, ValueKind) = ("decimals", Int);
const MAX_DECIMALS: usize = DecimalDigits::MAX_DECIMALS;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Numbers as text");
    table.method(
        "to_fixed",
        &[NUMBER, DECIMALS],
        Text,
        "The number with so many decimals: `2.5.to_fixed(2)` is `\"2.50\"`.",
        |call, args| {
            Ok(digits(call, args.value(0), args.int(1)?, DecimalDigits::rounded)?.to_text(1, NumberMarks::PLAIN))
        },
    );
    table
        .method(
            "to_grouped",
            &[NUMBER, ("separator", TextOrChar)],
            Text,
            "The rounded number in groups of three digits, such as `\"1,250,000\"`. The separator is a comma unless one is given.",
            |call, args| {
                let separator = if args.has(1) { call.text_of(args.value(1))? } else { ",".into() };
                let digits = digits(call, args.value(0), 0, DecimalDigits::rounded)?;
                Ok(digits.to_text(1, NumberMarks { group: &separator, ..NumberMarks::PLAIN }))
            },
        )
        .optional(1);
    table.method(
        "to_padded",
        &[NUMBER, ("digits", Int)],
        Text,
        "The rounded number with zeros before it: `42.to_padded(5)` is `\"00042\"`.",
        |call, args| {
            let digits = digits(call, args.value(0), 0, DecimalDigits::rounded)?;
            let min_digits = usize::try_from(args.int(1)?.clamp(0, i32::MAX.into())).unwrap_or(0);
            let text = digits.to_text(1, NumberMarks::PLAIN);
            call.grow_text(text.len(), min_digits.saturating_sub(text.trim_start_matches('-').len()))?;
            Ok(digits.to_text(min_digits, NumberMarks::PLAIN))
        },
    );
    table
        .method(
            "to_clock",
            &[("seconds", Number), DECIMALS],
            Text,
            "A time as `\"1:05\"`, or `\"1:01:05\"` from an hour on. What the decimals do not show is cut off.",
            clock,
        )
        .optional(1);
    table.method("to_hex", &[("x", Int)], Text, "The int in base 16.", |_, args| Ok(format!("{:x}", args.int(0)?)));
    table.method("to_octal", &[("x", Int)], Text, "The int in base 8.", |_, args| Ok(format!("{:o}", args.int(0)?)));
    table.method("to_binary", &[("x", Int)], Text, "The int in base 2.", |_, args| Ok(format!("{:b}", args.int(0)?)));
    table.function("parse_int", &[("text", Text)], Any, "The int that the text spells, or `()`.", |_, args| {
        Ok(args.text(0)?.trim().parse::<i64>().ok())
    });
    table.function("parse_float", &[("text", Text)], Any, "The number that the text spells, or `()`.", |_, args| {
        Ok(args.text(0)?.trim().parse::<f32>().ok())
    });
}

fn digits(
    call: &mut ScriptCall<'_, '_>,
    number: &ScriptValue,
    decimals: i64,
    make: fn(&Value, usize) -> Option<DecimalDigits>,
) -> ScriptResult<DecimalDigits> {
    call.spend(100)?;
    let Some(count) = usize::try_from(decimals).ok().filter(|count| *count <= MAX_DECIMALS) else {
        return Err(ScriptError::new(format!("a number has from 0 to {MAX_DECIMALS} decimals, not {decimals}")));
    };
    let number = match *number {
        ScriptValue::Int(number) => Value::Int(number),
        ScriptValue::Float(number) => Value::Float(number.get()),
        _ => Value::Null,
    };
    make(&number, count).ok_or_else(|| Failure::NotAnInt.into())
}

fn clock(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<String> {
    let seconds = digits(call, args.value(0), args.int_or(1, 0)?, DecimalDigits::truncated)?;
    Ok(seconds.to_clock(false, 1, NumberMarks::PLAIN))
}
