//! Sorts arrays. The merge sort is written out, since the standard one cannot stop for an error, may panic on a comparer
//! that contradicts itself, and may change the order of its comparisons, which a replay depends on.

use std::cmp::Ordering;

use super::arrays::ARRAY;
use crate::value::ScriptValue;
use crate::vm::ValueKind::*;
use crate::vm::error::Failure;
use crate::vm::{FunctionTable, ScriptArgs, ScriptCall, ScriptError, ScriptResult, ValueKind};

const COMPARE: (&str, ValueKind) = ("compare", Function);

pub(super) fn register(table: &mut FunctionTable) {
    let sort = |wanted: Ordering| {
        move |call: &mut ScriptCall<'_, '_>, mut args: ScriptArgs<'_>| {
            let sorted = sorted(call, &args, wanted)?;
            *args.receiver() = call.pay_for(sorted.into())?;
            Ok(())
        }
    };
    let help = "Sorts numbers or texts. `compare(a, b)` sorts anything: it gives a number below 0, or true, if `a` comes first. Equal items keep their order.";
    table.method("sort", &[ARRAY, COMPARE], Unit, help, sort(Ordering::Less)).optional(1).changing();
    table.method("sort_by", &[ARRAY, COMPARE], Unit, "The same as `sort`.", sort(Ordering::Less)).changing();
    table.method("sort_desc", &[ARRAY], Unit, "Sorts from the largest down.", sort(Ordering::Greater)).changing();
    table
        .method("order", &[ARRAY, COMPARE], Array, "A sorted copy.", |call, args| sorted(call, &args, Ordering::Less))
        .optional(1);
    table.method("order_by", &[ARRAY, COMPARE], Array, "The same as `order`.", |call, args| {
        sorted(call, &args, Ordering::Less)
    });
    table.method("order_desc", &[ARRAY], Array, "A copy, sorted from the largest down.", |call, args| {
        sorted(call, &args, Ordering::Greater)
    });
}

/// Without a comparer, an item comes before another if it is `wanted` beside that one.
fn sorted(call: &mut ScriptCall<'_, '_>, args: &ScriptArgs<'_>, wanted: Ordering) -> ScriptResult<Vec<ScriptValue>> {
    let items = call.items(args.value(0))?;
    let comparer = if args.has(1) { Some(call.callable(args.value(1))?) } else { None };
    let order = merge_sort(items.len(), |one, other| {
        let (one, other) = (&items[one], &items[other]);
        call.spend(3)?;
        let Some(comparer) = &comparer else {
            return match call.order(one, other)? {
                Some(ordering) => Ok(ordering == wanted),
                None if one.is_unit() && other.is_unit() => Ok(false),
                None => Err(ScriptError::new(format!(
                    "{} and {} have no order; give `sort` a function that compares them",
                    other.describe(),
                    one.describe()
                ))),
            };
        };
        match call.invoke(comparer, None, &mut [one.clone(), other.clone()])? {
            ScriptValue::Bool(is_first) => Ok(is_first),
            ScriptValue::Int(difference) => Ok(difference < 0),
            ScriptValue::Float(difference) if !difference.is_nan() => Ok(difference < 0.0),
            // The difference of two infinite distances.
            ScriptValue::Float(_) => Ok(false),
            other => {
                Err(Failure::Expected { expected: "a number or a bool from the comparer", found: other.describe() }
                    .into())
            }
        }
    })?;
    Ok(order.into_iter().map(|index| items[index].clone()).collect())
}

/// The indices below `len`, in a stable order.
fn merge_sort(len: usize, mut comes_first: impl FnMut(usize, usize) -> ScriptResult<bool>) -> ScriptResult<Vec<usize>> {
    let mut order: Vec<usize> = (0..len).collect();
    let mut merged = Vec::with_capacity(len);
    let mut width = 1;
    while width < len {
        for pair in order.chunks(2 * width) {
            let (mut left, mut right) = pair.split_at(width.min(pair.len()));
            // Runs that are in order already cost one comparison, so sorting a queue again after a push is quick.
            let is_in_order = width > 1 && !right.is_empty() && !comes_first(right[0], left[width - 1])?;
            while !is_in_order && let ([first_left, ..], [first_right, ..]) = (left, right) {
                let side = if comes_first(*first_right, *first_left)? { &mut right } else { &mut left };
                merged.push(side[0]);
                *side = &side[1..];
            }
            merged.extend(left.iter().chain(right));
        }
        std::mem::swap(&mut order, &mut merged);
        merged.clear();
        width *= 2;
    }
    Ok(order)
}
