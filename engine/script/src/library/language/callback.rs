//! Calls a script's function for each item of an array or map. As in Rhai, its number of parameters says what it gets.

use std::sync::Arc;

use crate::value::{Callable, ScriptValue};
use crate::vm::error::Failure;
use crate::vm::{ScriptCall, ScriptResult};

pub(super) struct ItemCallback {
    function: Arc<Callable>,
    /// How many of the item and its index are arguments. With neither, the item is `this`.
    extra_count: usize,
}

impl ItemCallback {
    /// `leading_count` is the number of arguments before the item: 1 for the result so far, or for a map's key.
    pub fn new(call: &ScriptCall<'_, '_>, function: &ScriptValue, leading_count: usize) -> ScriptResult<Self> {
        let function = call.callable(function)?;
        let extra_count = (0..=2).find(|extra| call.script_function(&function, leading_count + extra).is_some());
        Ok(Self { function, extra_count: extra_count.unwrap_or(1) })
    }

    pub fn call(
        &self,
        call: &mut ScriptCall<'_, '_>,
        leading: Option<ScriptValue>,
        item: &ScriptValue,
        index: usize,
    ) -> ScriptResult {
        let first = usize::from(leading.is_none());
        let mut all = [leading.unwrap_or_default(), item.clone(), index.into()];
        let (args, rest) = all.split_at_mut(1 + self.extra_count);
        call.invoke(&self.function, rest.first_mut().filter(|_| self.extra_count == 0), &mut args[first..])
    }

    /// Like [`Self::call`], for a function that says yes or no.
    pub fn test(
        &self,
        call: &mut ScriptCall<'_, '_>,
        leading: Option<ScriptValue>,
        item: &ScriptValue,
        index: usize,
    ) -> ScriptResult<bool> {
        verdict(&self.call(call, leading, item, index)?)
    }
}

/// A test's result. `()` is no, since that is what a map gives for a flag that it lacks.
pub(super) fn verdict(result: &ScriptValue) -> ScriptResult<bool> {
    match result {
        ScriptValue::Bool(holds) => Ok(*holds),
        ScriptValue::Unit => Ok(false),
        other => Err(Failure::Expected { expected: "true or false from the function", found: other.describe() }.into()),
    }
}
