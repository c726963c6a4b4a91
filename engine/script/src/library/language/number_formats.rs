//! Numbers as text, and back.

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const NUMBER: (&str, ValueKind) = ("x", Number);
const DECIMALS: (&str, ValueKind) = ("decimals", Int);
const MAX_DECIMALS: i64 = 12;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Numbers as text");
    table.method(
        "to_fixed",
        &[NUMBER, DECIMALS],
        Text,
        "The number with so many decimals: `2.5.to_fixed(2)` is `\"2.50\"`.",
        |call, args| fixed(call, args.value(0), args.int(1)?),
    );
    table
        .method(
            "to_grouped",
            &[NUMBER, ("separator", TextOrChar)],
            Text,
            "The rounded number in groups of three digits, such as `\"1,250,000\"`. The separator is a comma unless one is given.",
            |call, args| {
                let separator = if args.has(1) { call.text_of(args.value(1))? } else { ",".into() };
                let text = fixed(call, args.value(0), 0)?;
                let (sign, digits) = split_sign(&text);
                let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
                Ok(format!("{sign}{}", groups.join(&separator)))
            },
        )
        .optional(1);
    table.method(
        "to_padded",
        &[NUMBER, ("digits", Int)],
        Text,
        "The rounded number with zeros before it: `42.to_padded(5)` is `\"00042\"`.",
        |call, args| {
            let text = fixed(call, args.value(0), 0)?;
            let (sign, digits) = split_sign(&text);
            let zeros =
                usize::try_from(args.int(1)?.clamp(0, i32::MAX.into())).unwrap_or(0).saturating_sub(digits.len());
            call.grow_text(text.len(), zeros)?;
            Ok([sign, &"0".repeat(zeros), digits].concat())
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

fn split_sign(text: &str) -> (&str, &str) {
    text.split_at(usize::from(text.starts_with('-')))
}

/// The number times ten to the power of `decimals`, as its shortest spelling has it, so that 0.1 is not 0.10000000149.
/// Also returns whether the digits that were cut off are a half or more.
fn scaled(number: &ScriptValue, decimals: i64) -> ScriptResult<(String, bool)> {
    if !(0..=MAX_DECIMALS).contains(&decimals) {
        return Err(ScriptError::new(format!("a number has from 0 to {MAX_DECIMALS} decimals, not {decimals}")));
    }
    let text = match *number {
        ScriptValue::Int(number) => number.unsigned_abs().to_string(),
        ScriptValue::Float(number) if number.abs() < 1e24 => number.abs().to_string(),
        _ => return Err(Failure::NotAnInt.into()),
    };
    let (whole, fraction) = text.split_once('.').unwrap_or((&text, ""));
    let mut fraction = fraction.chars().chain(std::iter::repeat('0'));
    let digits = whole.chars().chain(fraction.by_ref().take(decimals as usize)).collect();
    Ok((digits, fraction.next() >= Some('5')))
}

/// The sign, the whole part, and the point with the decimals. A half rounds away from zero, as `round` does.
fn parts(number: &ScriptValue, decimals: i64, rounds: bool) -> ScriptResult<(&'static str, u128, String)> {
    let (digits, is_half) = scaled(number, decimals)?;
    let units = digits.parse::<u128>().map_err(|_| Failure::NotAnInt)? + u128::from(rounds && is_half);
    let sign = if units > 0 && number.as_number() < Some(0.0) { "-" } else { "" };
    let (width, scale) = (decimals as usize, 10_u128.pow(decimals as u32));
    Ok((sign, units / scale, if width == 0 { String::new() } else { format!(".{:0width$}", units % scale) }))
}

fn fixed(call: &mut ScriptCall<'_, '_>, number: &ScriptValue, decimals: i64) -> ScriptResult<String> {
    call.spend(100)?;
    let (sign, whole, fraction) = parts(number, decimals, true)?;
    Ok(format!("{sign}{whole}{fraction}"))
}

fn clock(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<String> {
    call.spend(100)?;
    let (sign, seconds, fraction) = parts(args.value(0), args.int_or(1, 0)?, false)?;
    let (hours, minutes, seconds) = (seconds / 3600, seconds / 60 % 60, seconds % 60);
    Ok(if hours > 0 {
        format!("{sign}{hours}:{minutes:02}:{seconds:02}{fraction}")
    } else {
        format!("{sign}{minutes}:{seconds:02}{fraction}")
    })
}
