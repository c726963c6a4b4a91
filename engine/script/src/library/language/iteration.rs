//! Rhai's functions that call a function for each item of an array.

use super::arrays::{ARRAY, index_of, len};
use super::callback::{ItemCallback, verdict};
use crate::value::{ScriptRange, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

const FUNCTION: (&str, ValueKind) = ("function", Function);
const TEST: (&str, ValueKind) = ("test", Function);
const START: (&str, ValueKind) = ("start", Int);

pub(super) fn register(table: &mut FunctionTable) {
    table.method(
        "map",
        &[ARRAY, FUNCTION],
        Array,
        "The results of the function for each item. Here and below, the function takes the item, or the item and its index.",
        |call, args| {
            let (items, callback) = (call.items(args.value(0))?, ItemCallback::new(call, args.value(1), 0)?);
            items.iter().enumerate().map(|(index, item)| callback.call(call, None, item, index)).collect::<ScriptResult<Vec<_>>>()
        },
    );
    table.method("filter", &[ARRAY, TEST], Array, "The items that pass the test.", |call, args| {
        Ok(partition(call, &args)?.0)
    });
    table
        .method(
            "drain",
            &[ARRAY, TEST],
            Array,
            "Removes the items that pass the test, and returns them.",
            |call, mut args| {
                let (passed, failed) = partition(call, &args)?;
                *args.receiver() = call.pay_for(failed.into())?;
                Ok(passed)
            },
        )
        .changing();
    table
        .method(
            "retain",
            &[ARRAY, TEST],
            Array,
            "Keeps the items that pass the test, and returns the rest.",
            |call, mut args| {
                let (passed, failed) = partition(call, &args)?;
                *args.receiver() = call.pay_for(passed.into())?;
                Ok(failed)
            },
        )
        .changing();
    table.method("some", &[ARRAY, TEST], Bool, "Whether any item passes the test.", |call, args| {
        Ok(find(call, &args, verdict)?.is_some())
    });
    table.method("all", &[ARRAY, TEST], Bool, "Whether every item passes the test.", |call, args| {
        Ok(find(call, &args, |result| Ok(!verdict(result)?))?.is_none())
    });
    table
        .method("find", &[ARRAY, TEST, START], Any, "The first item that passes the test, or `()`.", |call, args| {
            Ok(find(call, &args, verdict)?.and_then(|(index, _)| args.value(0).item(index, call.world())))
        })
        .optional(1);
    table
        .method(
            "find_map",
            &[ARRAY, FUNCTION, START],
            Any,
            "The function's first result that is not `()`.",
            |call, args| Ok(find(call, &args, |result| Ok(!result.is_unit()))?.map(|(_, result)| result)),
        )
        .optional(1);
    table
        .method(
            "index_of",
            &[ARRAY, ("item", Any), START],
            Int,
            "The index of the first item that is equal, or that passes if `item` is a test. It is -1 if there is none.",
            |call, args| {
                let index = match args.value(1) {
                    ScriptValue::Function(_) => find(call, &args, verdict)?.map(|(index, _)| index),
                    _ => index_of(call, &args)?,
                };
                Ok(index.map_or(-1, |index| index as i64))
            },
        )
        .optional(1);
    let params = [ARRAY, FUNCTION, ("first", Any)];
    let help =
        "Folds the items into one value. The function takes the value so far, which starts as `first`, and the item.";
    table.method("reduce", &params, Any, help, |call, args| reduce(call, &args, 0..len(&args))).optional(1);
    table
        .method("reduce_rev", &params, Any, "Like `reduce`, from the last item.", |call, args| {
            reduce(call, &args, (0..len(&args)).rev())
        })
        .optional(1);
    table
        .method(
            "for_each",
            &[ARRAY, FUNCTION],
            Unit,
            "Calls the function with each item as `this`, which it may change. It may take the index.",
            |call, mut args| {
                let function = call.callable(args.value(1))?;
                let arg_count = usize::from(
                    call.script_function(&function, 0).is_none() && call.script_function(&function, 1).is_some(),
                );
                for (index, item) in call.items_mut(args.receiver())?.iter_mut().enumerate() {
                    call.invoke(&function, Some(item), &mut [index.into()][..arg_count])?;
                }
                Ok(())
            },
        )
        .changing();
    table.method(
        "zip",
        &[ARRAY, ("other", Array), FUNCTION],
        Array,
        "The results of the function for each pair of items of the two arrays.",
        |call, args| {
            let (items, others, callback) =
                (call.items(args.value(0))?, call.items(args.value(1))?, ItemCallback::new(call, args.value(2), 1)?);
            let pairs = items.iter().zip(others.iter()).enumerate();
            pairs
                .map(|(index, (item, other))| callback.call(call, Some(item.clone()), other, index))
                .collect::<ScriptResult<Vec<_>>>()
        },
    );
    table
        .method(
            "dedup",
            &[ARRAY, ("is_same", Function)],
            Unit,
            "Removes each item that is equal to the one before it.",
            dedup,
        )
        .optional(1)
        .changing();
}

/// The items that pass the test, and the others.
fn partition(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
) -> ScriptResult<(Vec<ScriptValue>, Vec<ScriptValue>)> {
    let callback = ItemCallback::new(call, args.value(1), 0)?;
    let (mut passed, mut failed) = (Vec::new(), Vec::new());
    for (index, item) in call.items(args.value(0))?.iter().enumerate() {
        if callback.test(call, None, item, index)? { &mut passed } else { &mut failed }.push(item.clone());
    }
    Ok((passed, failed))
}

/// The index of the first item whose result is wanted, and that result.
fn find(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
    is_wanted: impl Fn(&ScriptValue) -> ScriptResult<bool>,
) -> ScriptResult<Option<(usize, ScriptValue)>> {
    let callback = ItemCallback::new(call, args.value(1), 0)?;
    for index in ScriptRange::span(len(args), args.int_or(2, 0)?, i64::MAX) {
        let item = call.item_at(args.value(0), index)?;
        let result = callback.call(call, None, &item, index)?;
        if is_wanted(&result)? {
            return Ok(Some((index, result)));
        }
    }
    Ok(None)
}

fn reduce(
    call: &mut ScriptCall<'_, '_>,
    args: &ScriptArgs<'_>,
    mut indices: impl Iterator<Item = usize>,
) -> ScriptResult {
    let (items, callback) = (call.items(args.value(0))?, ItemCallback::new(call, args.value(1), 1)?);
    indices.try_fold(args.value(2).clone(), |so_far, index| callback.call(call, Some(so_far), &items[index], index))
}

fn dedup(call: &mut ScriptCall<'_, '_>, mut args: ScriptArgs<'_>) -> ScriptResult<()> {
    let is_same = if args.has(1) { Some(call.callable(args.value(1))?) } else { None };
    let mut kept: Vec<ScriptValue> = Vec::new();
    for item in call.items(args.value(0))?.iter() {
        let is_repeat = match (kept.last(), &is_same) {
            (None, _) => false,
            (Some(last), None) => call.equal(last, item)?,
            (Some(last), Some(is_same)) => verdict(&call.invoke(is_same, None, &mut [last.clone(), item.clone()])?)?,
        };
        if !is_repeat {
            kept.push(item.clone());
        }
    }
    *args.receiver() = call.pay_for(kept.into())?;
    Ok(())
}
