//! The loop that runs a function's instructions.

use std::sync::Arc;

use weft_content::GAME_ID;

use super::budget::ALLOCATION_COST;
use super::bytecode::{Bytecode, Instruction, Register};
use super::compare::compare_numbers;
use super::error::{Failure, ScriptError, ScriptResult};
use super::kind::ValueKind;
use super::operators::arithmetic;
use super::types::{AccessKey, Operands, ScriptCall, ValueChange};
use crate::syntax::BinaryOp;
use crate::value::{CallTarget, Callable, ScriptArray, ScriptMap, ScriptRange, ScriptValue};

impl ScriptCall<'_, '_> {
    /// Runs from the instruction `next` on. An error is marked with the instruction that failed.
    pub(super) fn execute(
        &mut self,
        function: &Bytecode,
        registers: &mut [ScriptValue],
        mut next: usize,
    ) -> ScriptResult {
        let code = &function.code[..];
        let constants = &function.constants[..];
        // Instructions are counted at each jump, so a straight run of them pays nothing for the limit.
        let mut counted = next;

        macro_rules! get {
            ($operand:expr) => {
                Operands { registers, constants }.get($operand)
            };
        }
        macro_rules! set {
            ($register:expr, $value:expr) => {{
                let value = $value;
                registers[usize::from($register)].set(value)
            }};
        }
        macro_rules! attempt {
            ($result:expr) => {
                match $result {
                    Ok(value) => value,
                    Err(error) => {
                        self.fuel -= (next - counted) as i64;
                        return Err(at_instruction(error, next - 1));
                    }
                }
            };
        }
        macro_rules! jump {
            ($target:expr) => {{
                self.fuel -= (next - counted) as i64;
                if self.fuel < 0 {
                    return Err(at_instruction(Failure::OutOfFuel.into(), next - 1));
                }
                next = $target as usize;
                counted = next;
            }};
        }
        macro_rules! binary {
            ($op:expr, $to:expr, $left:expr, $right:expr) => {
                match arithmetic($op, get!($left), get!($right)) {
                    Some(value) => set!($to, value),
                    None => attempt!(self.binary_in_registers($op, registers, constants, [$to, $left, $right])),
                }
            };
        }

        loop {
            let instruction = &code[next];
            next += 1;
            match *instruction {
                Instruction::Copy { to, from } => set!(to, get!(from).clone()),
                Instruction::Move { to, from } => set!(to, registers[usize::from(from)].take()),
                Instruction::LoadGlobal { to, global } => set!(to, attempt!(self.global(global))),
                Instruction::LoadGame { to } => set!(to, attempt!(self.context()).world.find(GAME_ID).into()),
                Instruction::MakeCell { variable } => attempt!(self.make_cell(&mut registers[usize::from(variable)])),
                Instruction::LoadCell { to, cell } => set!(to, attempt!(self.load_cell(get!(cell)))),
                Instruction::MakeArray { to, first, count } => {
                    set!(to, attempt!(self.pay_for(take_run(registers, first, count).collect())));
                }
                Instruction::MakeMap { to, first, count } => {
                    set!(to, attempt!(self.make_map(take_run(registers, first, count))));
                }
                Instruction::MakeText { to, first, count } => {
                    set!(to, attempt!(self.make_text(take_run(registers, first, count))));
                }
                Instruction::MakeClosure { to, first, count, function } => {
                    let curried = ScriptArray(take_run(registers, first, count).collect());
                    set!(
                        to,
                        attempt!(self.pay_for(Callable { target: CallTarget::Closure(function), curried }.into()))
                    );
                }

                Instruction::Add { to, left, right } => binary!(BinaryOp::Add, to, left, right),
                Instruction::Subtract { to, left, right } => binary!(BinaryOp::Subtract, to, left, right),
                Instruction::Multiply { to, left, right } => binary!(BinaryOp::Multiply, to, left, right),
                Instruction::Divide { to, left, right } => binary!(BinaryOp::Divide, to, left, right),
                Instruction::Remainder { to, left, right } => binary!(BinaryOp::Remainder, to, left, right),
                Instruction::Binary { op, to, left, right } => {
                    attempt!(self.binary_in_registers(op, registers, constants, [to, left, right]));
                }
                Instruction::Unary { op, to, operand } => set!(to, attempt!(Self::unary(op, get!(operand)))),
                Instruction::AddAssign { to, right } => match arithmetic(BinaryOp::Add, get!(to), get!(right)) {
                    Some(value) => set!(to, value),
                    None => {
                        let right = get!(right).clone();
                        attempt!(self.assign_op(BinaryOp::Add, &mut registers[usize::from(to)], right));
                    }
                },

                Instruction::Member { to, from, member, is_consumed, is_required } => {
                    let member = &self.program.members[member as usize];
                    let value = attempt!(self.member(get!(from), member));
                    if is_required && value.is_unit() {
                        attempt!(Self::require_component(get!(from), member));
                    }
                    if is_consumed {
                        set!(from, ScriptValue::Unit);
                    }
                    set!(to, value);
                }
                Instruction::Field { to, from, field } => {
                    if let ScriptValue::Entity(entity) = *get!(from)
                        && let Some(value) =
                            self.world().read_scalar(entity.get().index, &function.fields[field as usize])
                    {
                        set!(to, value.into());
                        next += 2;
                    }
                }
                Instruction::Index { to, from, index, is_consumed } => {
                    let value = match (get!(from), get!(index)) {
                        (ScriptValue::Array(items), &ScriptValue::Int(index))
                            if let Some(index) = ScriptRange::index(items.len(), index) =>
                        {
                            items[index].clone()
                        }
                        (whole, index) => attempt!(self.part(whole, AccessKey::Index(index))),
                    };
                    if is_consumed {
                        set!(from, ScriptValue::Unit);
                    }
                    set!(to, value);
                }
                Instruction::Assign { op, value, place } => {
                    let value = get!(value).clone();
                    let mut change = match op {
                        Some(op) => ValueChange::Apply(op, value),
                        None => ValueChange::Set(value),
                    };
                    attempt!(self.change_place(&function.places[place as usize], registers, constants, &mut change));
                }
                Instruction::Call { to, first, site } => {
                    set!(to, attempt!(self.call_site(function, &function.sites[site as usize], registers, first)));
                }

                Instruction::Jump { target } => jump!(target),
                Instruction::JumpIf { when, condition, target } => match *get!(condition) {
                    ScriptValue::Bool(holds) if holds.get() == when => jump!(target),
                    ScriptValue::Bool(_) => {}
                    ref other => attempt!(Err(expected(ValueKind::Bool, other))),
                },
                Instruction::JumpIfCompared { when, op, left, right, target } => {
                    let holds = match compare_numbers(op, get!(left), get!(right)) {
                        Some(holds) => holds,
                        None => attempt!(self.compare(op, get!(left), get!(right))),
                    };
                    if holds == when {
                        jump!(target);
                    }
                }
                Instruction::JumpIfUnit { when, value, target } => {
                    if get!(value).is_unit() == when {
                        jump!(target);
                    }
                }
                Instruction::JumpIfMatched { when, subject, pattern, target } => {
                    if self.matches(get!(subject), get!(pattern)) == when {
                        jump!(target);
                    }
                }
                Instruction::StartCount { counter, is_inclusive, exit } => {
                    match attempt!(Self::last_count(get!(counter), get!(counter + 1), is_inclusive)) {
                        Some(last) => set!(counter + 1, ScriptValue::Int(last)),
                        None => jump!(exit),
                    }
                }
                Instruction::NextCount { counter, item, target } => {
                    if let (&ScriptValue::Int(count), &ScriptValue::Int(last)) = (get!(counter), get!(counter + 1))
                        && count < last
                    {
                        set!(counter, ScriptValue::Int(count + 1));
                        set!(item, ScriptValue::Int(count + 1));
                        jump!(target);
                    }
                }
                Instruction::NextItem { source, item, target } => {
                    if let Some((value, position)) = attempt!(self.next_item(get!(source), get!(source + 1))) {
                        set!(source + 1, position);
                        set!(item, value);
                        jump!(target);
                    }
                }
                Instruction::Return { value } => {
                    self.spend(next - counted).map_err(|error| at_instruction(error, next - 1))?;
                    return Ok(get!(value).clone());
                }
                Instruction::Throw { value } => attempt!(Err(Failure::Thrown(get!(value).clone()).into())),
                Instruction::Watch { watch } => {
                    counted += 1;
                    self.watch(&function.watches[watch as usize], Operands { registers, constants });
                }
            }
        }
    }

    /// An operator that may fail or allocate. `text = text + more` appends in place.
    fn binary_in_registers(
        &mut self,
        op: BinaryOp,
        registers: &mut [ScriptValue],
        constants: &[ScriptValue],
        [to, left, right]: [u16; 3],
    ) -> ScriptResult<()> {
        let operands = Operands { registers, constants };
        let right = operands.get(right).clone();
        if to == left {
            return self.binary(op, &mut registers[usize::from(to)], &right);
        }
        let mut value = operands.get(left).clone();
        self.binary(op, &mut value, &right)?;
        registers[usize::from(to)].set(value);
        Ok(())
    }

    fn make_cell(&mut self, variable: &mut ScriptValue) -> ScriptResult<()> {
        self.spend(ALLOCATION_COST)?;
        self.memory.cells.push(Some(variable.take()));
        *variable = ScriptValue::Cell(self.memory.cells.len() as u64 - 1);
        Ok(())
    }

    /// The slot of a captured variable, given the register that holds its index.
    pub(super) fn cell(&mut self, index: &ScriptValue) -> ScriptResult<&mut Option<ScriptValue>> {
        let slot = if let ScriptValue::Cell(index) = index { self.memory.cells.get_mut(*index as usize) } else { None };
        slot.ok_or_else(|| Failure::VariableInUse.into())
    }

    pub(super) fn load_cell(&mut self, index: &ScriptValue) -> ScriptResult {
        self.cell(index)?.clone().ok_or_else(|| Failure::VariableInUse.into())
    }

    fn make_map(&mut self, mut keys_and_values: impl Iterator<Item = ScriptValue>) -> ScriptResult {
        let mut members = ScriptMap::default();
        while let (Some(ScriptValue::Text(key)), Some(value)) = (keys_and_values.next(), keys_and_values.next()) {
            members.insert((**key).into(), value);
        }
        self.pay_for(members.into())
    }

    fn make_text(&mut self, parts: impl Iterator<Item = ScriptValue>) -> ScriptResult {
        let mut text = ScriptValue::Text(Arc::default());
        self.spend(ALLOCATION_COST)?;
        for part in parts {
            self.append_text(&mut text, &part)?;
        }
        Ok(text)
    }

    /// The last int of `start..end`, unless the range is empty.
    fn last_count(start: &ScriptValue, end: &ScriptValue, is_inclusive: bool) -> ScriptResult<Option<i64>> {
        let (start, end) = Self::range_bounds(start, end)?;
        Ok(if is_inclusive { Some(end) } else { end.checked_sub(1) }.filter(|last| start <= *last))
    }

    /// The item of a loop after `position`, which is `()` at first, and the new position.
    #[inline]
    fn next_item(
        &mut self,
        source: &ScriptValue,
        position: &ScriptValue,
    ) -> ScriptResult<Option<(ScriptValue, ScriptValue)>> {
        let index = if let ScriptValue::Int(index) = position { *index as usize } else { 0 };
        Ok(match source {
            ScriptValue::Array(items) => items.get(index).map(|item| (item.clone(), (index + 1).into())),
            ScriptValue::List(items) => match items.get(index) {
                Some(item) => Some((self.load_copy(item)?, (index + 1).into())),
                None => None,
            },
            ScriptValue::Text(text) => {
                text[index..].chars().next().map(|letter| (letter.into(), (index + letter.len_utf8()).into()))
            }
            ScriptValue::Range(range) => next_in_range(range, position).map(|number| (number.clone(), number)),
            other => {
                let expected = "an array, a range or text to loop over";
                return Err(Failure::Expected { expected, found: other.describe() }.into());
            }
        })
    }
}

fn next_in_range(range: &ScriptRange, last: &ScriptValue) -> Option<ScriptValue> {
    let next_int =
        |start: i64, step: i64| if let ScriptValue::Int(last) = last { last.checked_add(step) } else { Some(start) };
    match *range {
        ScriptRange::Ints { start, end, is_inclusive } => {
            next_int(start, 1).filter(|next| *next < end || is_inclusive && *next == end).map(Into::into)
        }
        ScriptRange::IntSteps(start, end, step) => {
            next_int(start, step).filter(|next| if step > 0 { *next < end } else { *next > end }).map(Into::into)
        }
        ScriptRange::FloatSteps(start, end, step) => {
            let next = if let ScriptValue::Float(last) = last { last.get() + step } else { start };
            let is_inside = if step > 0.0 { next < end } else { next > end };
            is_inside.then_some(next.into())
        }
    }
}

#[inline]
fn take_run(registers: &mut [ScriptValue], first: Register, count: u16) -> impl Iterator<Item = ScriptValue> {
    registers[usize::from(first)..][..usize::from(count)].iter_mut().map(ScriptValue::take)
}

#[cold]
fn expected(kind: ValueKind, found: &ScriptValue) -> ScriptError {
    Failure::Expected { expected: kind.describe(), found: found.describe() }.into()
}

#[cold]
fn at_instruction(mut error: ScriptError, index: usize) -> ScriptError {
    error.0.instruction = index;
    error
}
