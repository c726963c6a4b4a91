//! Script functions that draw from the game's seeded generator.

use rhai::{Dynamic, Module};

use crate::runtime::bind::register_fn;
use crate::runtime::call::with_call;
use crate::runtime::convert::finite_number;

pub(super) fn register(module: &mut Module) {
    register_fn(module, "random", || with_call(|call| Ok(call.random.unit())));
    register_fn(module, "random", |low: Dynamic, high: Dynamic| {
        with_call(|call| Ok(call.random.between(finite_number(&low)?, finite_number(&high)?)))
    });
    register_fn(module, "random_int", |low: i64, high: i64| {
        with_call(|call| {
            let count = i128::from(low.abs_diff(high)) + 1;
            Ok((i128::from(low.min(high)) + i128::from(call.random.bits()) % count) as i64)
        })
    });
}
