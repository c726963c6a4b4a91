//! Rhai's functions on arrays, other than those that take a function or sort.

use super::ranges::{span, span_params};
use crate::value::{ScriptRange, ScriptValue};
use crate::vm::ValueKind::*;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptResult, ValueKind};

pub(super) const ARRAY: (&str, ValueKind) = ("array", Array);
const INDEX: (&str, ValueKind) = ("index", Int);
const ITEM: (&str, ValueKind) = ("item", Any);
const COUNT: (&str, ValueKind) = ("count", Int);
/// Items are shifted in one move of memory.
const SHIFTED_ITEMS_PER_OPERATION: usize = 16;

pub(super) fn register(table: &mut FunctionTable) {
    table.topic("Arrays");
    table.method("len", &[ARRAY], Int, "The number of items.", |_, args| Ok(len(&args))).property().instant();
    table.method("is_empty", &[ARRAY], Bool, "Whether there are no items.", |_, args| Ok(len(&args) == 0)).property();
    table.method(
        "get",
        &[ARRAY, INDEX],
        Any,
        "An item, or `()` if there is none. A negative index counts from the end.",
        |call, args| {
            Ok(ScriptRange::index(len(&args), args.int(1)?).and_then(|index| args.value(0).item(index, call.world())))
        },
    );
    table.method(
        "contains",
        &[ARRAY, ITEM],
        Bool,
        "Whether an item is equal to this one. It is also `item in array`.",
        |call, args| Ok(index_of(call, &args)?.is_some()),
    );
    register_changes(table);
    register_parts(table);
}

fn register_changes(table: &mut FunctionTable) {
    table
        .method("set", &[ARRAY, INDEX, ITEM], Unit, "Replaces an item, if there is one.", |call, mut args| {
            if let Some(index) = ScriptRange::index(len(&args), args.int(1)?) {
                call.items_mut(args.receiver())?[index] = args.value(2).clone();
            }
            Ok(())
        })
        .changing()
        .instant();
    table
        .method(
            "push",
            &[ARRAY, ITEM],
            Unit,
            "Adds an item at the end. It is also `array += item`.",
            |call, mut args| {
                let item = args.take(1);
                call.push_item(args.receiver(), item)
            },
        )
        .changing()
        .instant();
    table
        .method("append", &[ARRAY, ("more", Array)], Unit, "Adds the items of another array.", |call, mut args| {
            let more = args.take(1);
            call.append_items(args.receiver(), &more)
        })
        .changing();
    table
        .method("insert", &[ARRAY, INDEX, ITEM], Unit, "Adds an item before the one at the index.", |call, mut args| {
            let (index, item) = (ScriptRange::span(len(&args), args.int(1)?, 0).start, args.take(2));
            call.grow_items(len(&args), 1)?;
            shifted(call, &mut args, index)?.insert(index, item);
            Ok(())
        })
        .changing()
        .instant();
    table
        .method(
            "pad",
            &[ARRAY, COUNT, ITEM],
            Unit,
            "Adds copies of the item until there are `count`.",
            |call, mut args| {
                let (added, item) = (count(&args)?.saturating_sub(len(&args)), args.take(2));
                call.grow_items(len(&args), added)?;
                call.items_mut(args.receiver())?.extend(std::iter::repeat_n(item, added));
                Ok(())
            },
        )
        .changing();
    table
        .method("pop", &[ARRAY], Any, "Removes the last item and returns it, or `()`.", |call, mut args| {
            Ok(call.items_mut(args.receiver())?.pop())
        })
        .changing();
    table
        .method("shift", &[ARRAY], Any, "Removes the first item and returns it, or `()`.", |call, args| {
            remove(call, args, 0)
        })
        .changing();
    table
        .method(
            "remove",
            &[ARRAY, INDEX],
            Any,
            "Removes the item at the index and returns it, or `()`.",
            |call, args| {
                let index = args.int(1)?;
                remove(call, args, index)
            },
        )
        .changing();
    table
        .method("clear", &[ARRAY], Unit, "Removes all items.", |call, mut args| {
            *args.receiver() = call.pay_for(Vec::new().into())?;
            Ok(())
        })
        .changing();
    table
        .method("truncate", &[ARRAY, COUNT], Unit, "Keeps the first `count` items.", |call, mut args| {
            let count = count(&args)?;
            call.items_mut(args.receiver())?.truncate(count);
            Ok(())
        })
        .changing();
    table
        .method("chop", &[ARRAY, COUNT], Unit, "Keeps the last `count` items.", |call, mut args| {
            let cut = len(&args).saturating_sub(count(&args)?);
            shifted(call, &mut args, 0)?.drain(..cut);
            Ok(())
        })
        .changing();
    table
        .method("reverse", &[ARRAY], Unit, "Reverses the order.", |call, mut args| {
            call.spend(len(&args) / 2)?;
            call.items_mut(args.receiver())?.reverse();
            Ok(())
        })
        .changing();
    table
        .method(
            "split",
            &[ARRAY, INDEX],
            Array,
            "Removes the items from the index on, and returns them.",
            |call, mut args| {
                let start = span(&args, len(&args))?.start;
                Ok(call.items_mut(args.receiver())?.split_off(start))
            },
        )
        .changing();
}

fn register_parts(table: &mut FunctionTable) {
    for params in span_params(ARRAY) {
        table
            .method("extract", &params, Array, "A copy of a part.", |call, args| {
                let world = call.world();
                Ok(span(&args, len(&args))?.filter_map(|index| args.value(0).item(index, world)).collect::<Vec<_>>())
            })
            .optional(params.len() - 2);
        table
            .method("drain", &params, Array, "Removes a part, and returns it.", |call, mut args| {
                let span = span(&args, len(&args))?;
                Ok(shifted(call, &mut args, span.end)?.drain(span).collect::<Vec<_>>())
            })
            .changing();
        table
            .method("retain", &params, Array, "Keeps only a part, and returns the rest.", |call, mut args| {
                let span = span(&args, len(&args))?;
                // As in Rhai, an empty part changes nothing.
                if span.is_empty() {
                    return Ok(Vec::new());
                }
                let items = shifted(call, &mut args, 0)?;
                let after = items.split_off(span.end);
                Ok(items.drain(..span.start).chain(after).collect())
            })
            .changing();
        table
            .method(
                "splice",
                &[&params[..], &[("new", Array)]].concat(),
                Unit,
                "Replaces a part with other items.",
                |call, mut args| {
                    let (span, new) = (span(&args, len(&args))?, call.items(args.value(args.0.len() - 1))?);
                    call.grow_items(len(&args) - span.len(), new.len())?;
                    shifted(call, &mut args, span.end)?.splice(span, new.iter().cloned());
                    Ok(())
                },
            )
            .changing();
    }
}

pub(super) fn len(args: &ScriptArgs<'_>) -> usize {
    args.value(0).item_count().unwrap_or(0)
}

/// The second argument as a count. It is the same on every platform, whatever the size of a pointer.
pub(super) fn count(args: &ScriptArgs<'_>) -> ScriptResult<usize> {
    Ok(args.int(1)?.clamp(0, i32::MAX.into()) as usize)
}

/// The items, for a change that shifts those from `start` on.
fn shifted<'a>(
    call: &mut ScriptCall<'_, '_>,
    args: &'a mut ScriptArgs<'_>,
    start: usize,
) -> ScriptResult<&'a mut Vec<ScriptValue>> {
    call.spend((len(args) - start) / SHIFTED_ITEMS_PER_OPERATION)?;
    call.items_mut(args.receiver())
}

fn remove(call: &mut ScriptCall<'_, '_>, mut args: ScriptArgs<'_>, index: i64) -> ScriptResult {
    let Some(index) = ScriptRange::index(len(&args), index) else { return Ok(ScriptValue::Unit) };
    Ok(shifted(call, &mut args, index)?.remove(index))
}

/// The index of the first item that equals the second argument, from the third on.
pub(super) fn index_of(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>) -> ScriptResult<Option<usize>> {
    for index in ScriptRange::span(len(args), args.int_or(2, 0)?, i64::MAX) {
        let is_found = match args.value(0) {
            ScriptValue::Array(items) => call.equal(&items[index], args.value(1))?,
            stored => call.item_at(stored, index).and_then(|item| call.equal(&item, args.value(1)))?,
        };
        if is_found {
            return Ok(Some(index));
        }
    }
    Ok(None)
}
