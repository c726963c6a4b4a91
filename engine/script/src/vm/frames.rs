//! Enters and leaves a script's functions: their registers, and the errors that they catch.

use super::budget::MAX_CALL_DEPTH;
use super::bytecode::Bytecode;
use super::error::{Failure, ScriptError, ScriptResult};
use super::types::ScriptCall;
use crate::value::ScriptValue;

const CALL_COST: usize = 10;
/// A caught error is put into words.
const CATCH_COST: i64 = 200;

impl ScriptCall<'_, '_> {
    /// Runs one of the program's functions. Without a receiver, its `this` is the handler's entity.
    pub(crate) fn call_script(
        &mut self,
        function: u32,
        mut receiver: Option<&mut ScriptValue>,
        args: impl Iterator<Item = ScriptValue>,
    ) -> ScriptResult {
        let function = &self.program.functions[function as usize];
        if self.depth == MAX_CALL_DEPTH {
            return Err(Failure::CallsTooDeep(MAX_CALL_DEPTH).into());
        }
        self.spend(CALL_COST + function.register_count / 2)?;
        if self.memory.frames.len() <= self.depth {
            self.memory.frames.resize_with(self.depth + 1, Box::default);
        }
        let mut frame = std::mem::take(&mut self.memory.frames[self.depth]);
        if frame.len() < function.register_count {
            frame = vec![ScriptValue::Unit; function.register_count].into();
        }
        // What an earlier call left in the registers is inline, and no instruction reads it.
        let registers = &mut frame[..function.register_count];
        registers[0].set(match &mut receiver {
            Some(receiver) => receiver.take(),
            None => self.game.as_ref().map(|game| game.this).into(),
        });
        for (register, arg) in registers[1..].iter_mut().zip(args) {
            register.set(arg);
        }

        let caller_unit = std::mem::replace(&mut self.unit, function.unit);
        self.depth += 1;
        let result = self.execute(function, registers, 0).or_else(|error| self.recover(function, registers, error));
        self.depth -= 1;
        self.unit = caller_unit;

        if let Some(receiver) = receiver {
            receiver.set(registers[0].take());
        }
        for register in registers.iter_mut().filter(|register| !register.is_inline()) {
            *register = ScriptValue::Unit;
        }
        self.memory.frames[self.depth] = frame;
        result
    }

    /// The value of a top-level constant.
    pub(crate) fn global(&mut self, index: u32) -> ScriptResult {
        let global = &self.program.globals[index as usize];
        if let Some(value) = global.value.get() {
            return Ok(value.clone());
        }
        let value = self.call_script(global.function, None, std::iter::empty())?;
        if !self.memory.cells.is_empty() {
            return Err(ScriptError::new("a closure in a constant cannot capture a variable"));
        }
        Ok(global.value.get_or_init(|| value).clone())
    }

    /// Goes on in the `catch` block of each error, until the function returns or fails outside any `try`.
    #[cold]
    fn recover(&mut self, function: &Bytecode, registers: &mut [ScriptValue], mut error: ScriptError) -> ScriptResult {
        loop {
            let start = self.catch(function, registers, error)?;
            match self.execute(function, registers, start) {
                Err(next) => error = next,
                done => return done,
            }
        }
    }

    /// Gives an error its position, and returns the start of the `catch` block that takes it.
    #[cold]
    fn catch(
        &mut self,
        function: &Bytecode,
        registers: &mut [ScriptValue],
        mut error: ScriptError,
    ) -> ScriptResult<usize> {
        let failed = error.0.instruction;
        error.0.caller = function.positions[failed];
        let (_, position) = *error.0.origin.get_or_insert((function.unit, function.positions[failed]));
        let block = function.try_blocks.iter().find(|block| (block.start..block.end).contains(&failed));
        let Some(block) = block.filter(|_| !error.0.fault.is_limit()) else { return Err(error) };
        // The next jump checks the limit.
        self.fuel -= CATCH_COST;
        registers[usize::from(block.error)] = match &error.0.fault {
            Failure::Thrown(value) => value.clone(),
            fault if fault.is_of_the_language() => ScriptValue::map([
                ("message", fault.to_string().into()),
                ("line", i64::from(position.line).into()),
                ("position", i64::from(position.column).into()),
            ]),
            fault => fault.to_string().into(),
        };
        Ok(block.handler)
    }
}
