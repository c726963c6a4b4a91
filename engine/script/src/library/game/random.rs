//! Draws from the game's seeded generator.

use weft_sim::Random;

use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult};

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Chance");
    table.function(
        "random",
        &[],
        Number,
        "A number from 0 up to 1. All chance comes from the game's seed.",
        |call, _| Ok(call.random()?.unit()),
    );
    table.function(
        "random",
        &[("low", Number), ("high", Number)],
        Number,
        "A number from `low` up to `high`.",
        |call, args| {
            let (low, high) = (args.finite(0)?, args.finite(1)?);
            Ok(call.random()?.between(low, high))
        },
    );
    table.function(
        "random_int",
        &[("low", Int), ("high", Int)],
        Int,
        "An int from `low` to `high`, both included.",
        |call, args| {
            let (low, high) = (args.int(0)?, args.int(1)?);
            let count = i128::from(low.abs_diff(high)) + 1;
            Ok((i128::from(low.min(high)) + i128::from(call.random()?.bits()) % count) as i64)
        },
    );
    table.function("pick", &[("array", Array)], Any, "One of the items, or `()` if there are none.", |call, args| {
        match args.value(0).item_count() {
            Some(count @ 1..) => {
                let index = index_below(call.random()?, count);
                Ok(args.value(0).item(index, call.world()))
            }
            _ => Ok(None),
        }
    });
    table.function(
        "pick",
        &[("array", Array), ("weights", Array)],
        Any,
        "One of the items, each as likely as its weight says. It is `()` if no weight is above 0.",
        pick_by_weight,
    );
    table
        .function(
            "shuffle",
            &[("array", Array)],
            Array,
            "Puts the items of a variable or field into a random order, and also returns them.",
            |call, mut args| {
                let items = call.items_mut(args.receiver())?;
                call.spend(4 * items.len())?;
                let random = call.random()?;
                for last in (1..items.len()).rev() {
                    items.swap(last, index_below(random, last + 1));
                }
                Ok(args.value(0).clone())
            },
        )
        .changing();
}

fn index_below(random: &mut Random, count: usize) -> usize {
    (random.bits() % count as u64) as usize
}

fn pick_by_weight(call: &mut ScriptCall<'_, '_>, args: ScriptArgs<'_>) -> ScriptResult<Option<ScriptValue>> {
    let weights = call.items(args.value(1))?;
    call.spend(3 * weights.len())?;
    let weight =
        |weight: &ScriptValue| weight.as_number().filter(|weight| weight.is_finite() && *weight >= 0.0).map(f64::from);
    let weights: Option<Vec<_>> = weights.iter().map(weight).collect();
    let weights = weights
        .filter(|weights| Some(weights.len()) == args.value(0).item_count())
        .ok_or_else(|| ScriptError::new("`pick` needs one weight for each item, and each a number from 0 up"))?;
    let drawn = f64::from(call.random()?.unit()) * weights.iter().sum::<f64>();
    let mut sum = 0.0;
    let index = weights.iter().position(|weight| {
        sum += weight;
        drawn < sum
    });
    Ok(index.and_then(|index| args.value(0).item(index, call.world())))
}
