//! The operators that compute, with Rhai's meanings: ints fail on overflow, and `+` also joins text, arrays and maps.

use std::sync::Arc;

use glam::Vec2;

use super::budget::{ALLOCATION_COST, TEXT_BYTES_PER_OPERATION};
use super::error::{Failure, ScriptResult};
use super::types::ScriptCall;
use crate::syntax::{BinaryOp, UnaryOp};
use crate::value::ScriptRange;
use crate::value::ScriptValue::{self, Array, Bool, Char, Float, Int, List, Map, Record, Text, Unit};

/// `+ - * / %` on numbers and vectors. `None` for other operands, and where an int has no result.
#[inline(always)]
pub(crate) fn arithmetic(op: BinaryOp, left: &ScriptValue, right: &ScriptValue) -> Option<ScriptValue> {
    macro_rules! apply {
        ($left:expr, $right:expr) => {
            match op {
                BinaryOp::Add => $left + $right,
                BinaryOp::Subtract => $left - $right,
                BinaryOp::Multiply => $left * $right,
                BinaryOp::Divide => $left / $right,
                _ => return None,
            }
        };
    }
    let floats = |left: f32, right: f32| {
        Some(ScriptValue::from(if op == BinaryOp::Remainder { libm::fmodf(left, right) } else { apply!(left, right) }))
    };
    match (left, right) {
        (&Int(left), &Int(right)) => Some(Int(match op {
            BinaryOp::Add => left.checked_add(right)?,
            BinaryOp::Subtract => left.checked_sub(right)?,
            BinaryOp::Multiply => left.checked_mul(right)?,
            BinaryOp::Divide => left.checked_div(right)?,
            BinaryOp::Remainder => left.checked_rem(right)?,
            _ => return None,
        })),
        (&Float(left), &Float(right)) => floats(left.get(), right.get()),
        (&Float(left), &Int(right)) => floats(left.get(), right as f32),
        (&Int(left), &Float(right)) => floats(left as f32, right.get()),
        (&ScriptValue::Vec2(left), &ScriptValue::Vec2(right)) => Some(apply!(left.get(), right.get()).into()),
        (&ScriptValue::Vec2(vector), factor) if matches!(op, BinaryOp::Multiply | BinaryOp::Divide) => {
            Some(apply!(vector.get(), Vec2::splat(factor.as_number()?)).into())
        }
        (factor, &ScriptValue::Vec2(vector)) if op == BinaryOp::Multiply => {
            Some((vector.get() * factor.as_number()?).into())
        }
        _ => None,
    }
}

fn shift_left(number: i64, count: i64) -> i64 {
    match count {
        0..64 => number << count,
        64.. => 0,
        _ => number >> count.unsigned_abs().min(63),
    }
}

fn int_operator(op: BinaryOp, left: i64, right: i64) -> ScriptResult<i64> {
    let result = match op {
        BinaryOp::BitAnd => Some(left & right),
        BinaryOp::BitOr => Some(left | right),
        BinaryOp::BitXor => Some(left ^ right),
        BinaryOp::ShiftLeft => Some(shift_left(left, right)),
        BinaryOp::ShiftRight => Some(shift_left(left, right.saturating_neg())),
        BinaryOp::Power => u32::try_from(right).ok().and_then(|exponent| left.checked_pow(exponent)),
        // `arithmetic` has found no result.
        _ => None,
    };
    result.ok_or_else(|| Failure::IntOverflow { op: op.symbol(), left, right }.into())
}

impl ScriptCall<'_, '_> {
    #[inline]
    pub(crate) fn unary(op: UnaryOp, operand: &ScriptValue) -> ScriptResult {
        Ok(match (op, operand) {
            (UnaryOp::Not, Bool(value)) => (!value.get()).into(),
            (UnaryOp::Plus, Int(_) | Float(_)) => operand.clone(),
            (UnaryOp::Negate, Float(number)) => (-number.get()).into(),
            (UnaryOp::Negate, &Int(right)) => {
                Int(right.checked_neg().ok_or_else(|| Failure::IntOverflow { op: "-", left: 0, right })?)
            }
            // A subtraction makes no negative zero.
            (UnaryOp::Negate, &ScriptValue::Vec2(vector)) => (Vec2::ZERO - vector.get()).into(),
            _ => {
                let expected = if op == UnaryOp::Not { "true or false" } else { "a number" };
                return Err(Failure::Expected { expected, found: operand.describe() }.into());
            }
        })
    }

    /// `left op= right`.
    #[inline]
    pub(crate) fn assign_op(&mut self, op: BinaryOp, left: &mut ScriptValue, right: ScriptValue) -> ScriptResult<()> {
        if let Some(value) = arithmetic(op, left, &right) {
            left.set(value);
            return Ok(());
        }
        if op == BinaryOp::Add && left.item_count().is_some() && right.item_count().is_none() {
            return self.push_item(left, right);
        }
        self.binary(op, left, &right)
    }

    /// Puts `left op right` into `left`, which stays as it was if that fails.
    pub(crate) fn binary(&mut self, op: BinaryOp, left: &mut ScriptValue, right: &ScriptValue) -> ScriptResult<()> {
        if let Some(value) = arithmetic(op, left, right) {
            left.set(value);
            return Ok(());
        }
        let value = match (op, &*left, right) {
            (BinaryOp::Compare(op), ..) => self.compare(op, left, right)?.into(),
            (BinaryOp::Range | BinaryOp::RangeInclusive, ..) => {
                let (start, end) = Self::range_bounds(left, right)?;
                self.pay_for(ScriptRange::Ints { start, end, is_inclusive: op == BinaryOp::RangeInclusive }.into())?
            }
            (_, &Int(left), &Int(right)) => Int(int_operator(op, left, right)?),
            (BinaryOp::Power, ..) if let (Some(base), Some(exponent)) = (left.as_number(), right.as_number()) => {
                self.spend(ALLOCATION_COST)?;
                libm::powf(base, exponent).into()
            }
            (BinaryOp::BitAnd, Bool(left), Bool(right)) => (left.get() & right.get()).into(),
            (BinaryOp::BitOr, Bool(left), Bool(right)) => (left.get() | right.get()).into(),
            (BinaryOp::BitXor, Bool(left), Bool(right)) => (left.get() ^ right.get()).into(),
            (BinaryOp::Add, Text(_), _) => return self.append_text(left, right),
            (BinaryOp::Add, _, Text(_)) | (BinaryOp::Add, Char(_), Char(_)) => {
                let mut text = self.pay_for(String::new().into())?;
                self.append_text(&mut text, left)?;
                self.append_text(&mut text, right)?;
                text
            }
            (BinaryOp::Subtract, Text(text), Text(_) | Char(_)) => {
                self.spend(text.len() / TEXT_BYTES_PER_OPERATION)?;
                let unwanted = self.text_of(right)?;
                self.pay_for(text.replace(&unwanted, "").into())?
            }
            (BinaryOp::Add, Array(_) | List(_), Array(_) | List(_)) => return self.append_items(left, right),
            (BinaryOp::Add, Map(_) | Record(_), Map(_) | Record(_)) => return self.mix_members(left, right),
            _ => {
                return Err(
                    Failure::WrongOperands { op: op.symbol(), left: left.describe(), right: right.describe() }.into()
                );
            }
        };
        left.set(value);
        Ok(())
    }

    /// The ends of `start..end`. One of them may be left out.
    pub(super) fn range_bounds(start: &ScriptValue, end: &ScriptValue) -> ScriptResult<(i64, i64)> {
        match (start, end) {
            (&Int(start), &Int(end)) => Ok((start, end)),
            (&Int(start), Unit) => Ok((start, i64::MAX)),
            (Unit, &Int(end)) => Ok((0, end)),
            _ => Err(Failure::WrongOperands { op: "..", left: start.describe(), right: end.describe() }.into()),
        }
    }

    /// Appends any value, as it prints, to a value that is text.
    pub(crate) fn append_text(&mut self, text: &mut ScriptValue, more: &ScriptValue) -> ScriptResult<()> {
        let printed;
        let more: &str = if let Text(more) = more {
            more
        } else {
            printed = self.text_of(more)?;
            &printed
        };
        if let Text(text) = text {
            if Arc::strong_count(text) > 1 {
                self.spend(ALLOCATION_COST + text.len() / TEXT_BYTES_PER_OPERATION)?;
            }
            self.spend(4)?;
            self.grow_text(text.len(), more.len())?;
            Arc::make_mut(text).push_str(more);
        }
        Ok(())
    }

    #[inline]
    pub(crate) fn push_item(&mut self, array: &mut ScriptValue, item: ScriptValue) -> ScriptResult<()> {
        let items = self.items_mut(array)?;
        self.grow_items(items.len(), 1)?;
        items.push(item);
        Ok(())
    }

    pub(crate) fn append_items(&mut self, array: &mut ScriptValue, more: &ScriptValue) -> ScriptResult<()> {
        let more = self.items(more)?;
        let items = self.items_mut(array)?;
        self.grow_items(items.len(), more.len())?;
        items.extend_from_slice(&more);
        Ok(())
    }

    pub(crate) fn mix_members(&mut self, map: &mut ScriptValue, more: &ScriptValue) -> ScriptResult<()> {
        let more = self.members(more)?;
        let members = self.members_mut(map)?;
        self.grow_members(members.len(), more.len())?;
        members.extend(more.iter().map(|(name, value)| (name.clone(), value.clone())));
        Ok(())
    }
}
