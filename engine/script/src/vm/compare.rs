//! Compares values, with Rhai's meanings: floats have a tolerance, and values of unlike types are unequal.

use std::cmp::Ordering;
use std::sync::Arc;

use weft_data::template::compare_as_typed;

use super::budget::{MAX_VALUE_DEPTH, TEXT_BYTES_PER_OPERATION};
use super::error::{Failure, ScriptResult};
use super::types::ScriptCall;
use crate::syntax::{BinaryOp, CompareOp};
use crate::value::ScriptRange;
use crate::value::ScriptValue::{self, Array, Bool, Char, Float, Int, List, Map, Record, Text, Unit};

/// A comparison of two numbers. `None` for other operands.
#[inline(always)]
pub(crate) fn compare_numbers(op: CompareOp, left: &ScriptValue, right: &ScriptValue) -> Option<bool> {
    match (left, right) {
        (Int(left), Int(right)) => Some(holds(op, left.cmp(right))),
        _ => Some(compare_floats(op, left.as_number()?, right.as_number()?)),
    }
}

#[inline(always)]
fn holds(op: CompareOp, ordering: Ordering) -> bool {
    op as u8 & 1 << (ordering as i8 + 1) != 0
}

/// Floats that differ only in their last bit are equal, so `0.1 + 0.2 == 0.3`.
#[inline]
fn compare_floats(op: CompareOp, left: f32, right: f32) -> bool {
    let scale = if left * right == 0.0 { 1.0 } else { left.abs().max(right.abs()) };
    let excess = (left - right) / scale;
    if excess.is_nan() {
        // An infinity has no last bit.
        return left.partial_cmp(&right).map_or(op == CompareOp::NotEqual, |ordering| holds(op, ordering));
    }
    match op {
        CompareOp::Equal => excess.abs() <= f32::EPSILON,
        CompareOp::NotEqual => excess.abs() > f32::EPSILON,
        CompareOp::Greater => excess > f32::EPSILON,
        CompareOp::GreaterOrEqual => excess > -f32::EPSILON,
        CompareOp::Less => excess < -f32::EPSILON,
        CompareOp::LessOrEqual => excess < f32::EPSILON,
    }
}

impl ScriptCall<'_, '_> {
    pub(crate) fn compare(&mut self, op: CompareOp, left: &ScriptValue, right: &ScriptValue) -> ScriptResult<bool> {
        if let Some(holds) = compare_numbers(op, left, right) {
            return Ok(holds);
        }
        if matches!(op, CompareOp::Equal | CompareOp::NotEqual) {
            return Ok(self.equal(left, right)? == (op == CompareOp::Equal));
        }
        match self.order(left, right)? {
            Some(ordering) => Ok(holds(op, ordering)),
            // Scripts rely on `msg.amount > 0` being false where there is no amount.
            None if left.value_type() != right.value_type() || left.is_unit() => Ok(false),
            None => {
                let op = BinaryOp::Compare(op).symbol();
                Err(Failure::WrongOperands { op, left: left.describe(), right: right.describe() }.into())
            }
        }
    }

    /// The exact order of two numbers, texts or bools.
    pub(crate) fn order(&mut self, left: &ScriptValue, right: &ScriptValue) -> ScriptResult<Option<Ordering>> {
        Ok(match (left, right) {
            (Int(left), Int(right)) => Some(left.cmp(right)),
            (Bool(left), Bool(right)) => Some(left.get().cmp(&right.get())),
            (Char(left), Char(right)) => Some(left.get().cmp(&right.get())),
            (Text(left), Text(right)) => {
                self.spend(1 + left.len().min(right.len()) / (4 * TEXT_BYTES_PER_OPERATION))?;
                Some(compare_as_typed(left, right))
            }
            (Text(text), Char(letter)) => Some(text.chars().cmp([letter.get()])),
            (Char(letter), Text(text)) => Some(text.chars().cmp([letter.get()]).reverse()),
            _ => left.as_number().zip(right.as_number()).and_then(|(left, right)| left.partial_cmp(&right)),
        })
    }

    /// `left == right`.
    #[inline]
    pub fn equal(&mut self, left: &ScriptValue, right: &ScriptValue) -> ScriptResult<bool> {
        self.equal_at_depth(left, right, 0)
    }

    fn equal_at_depth(&mut self, left: &ScriptValue, right: &ScriptValue, depth: usize) -> ScriptResult<bool> {
        if depth > MAX_VALUE_DEPTH {
            return Err(Failure::TooDeep(MAX_VALUE_DEPTH).into());
        }
        self.spend(1)?;
        Ok(match (left, right) {
            (Int(_) | Float(_), _) => compare_numbers(CompareOp::Equal, left, right).unwrap_or(false),
            (Unit, Unit) | (ScriptValue::Message, ScriptValue::Message) => true,
            (ScriptValue::Vec2(left), ScriptValue::Vec2(right)) => left == right,
            (ScriptValue::Entity(left), ScriptValue::Entity(right)) => left == right,
            (ScriptValue::Component(left), ScriptValue::Component(right)) => left == right,
            (ScriptValue::Range(left), ScriptValue::Range(right)) => left == right,
            (ScriptValue::Type(left), ScriptValue::Type(right)) => Arc::ptr_eq(left, right),
            (Array(_) | List(_), Array(_) | List(_)) => {
                if left.item_count() != right.item_count() {
                    return Ok(false);
                }
                for (left, right) in self.items(left)?.iter().zip(self.items(right)?.iter()) {
                    if !self.equal_at_depth(left, right, depth + 1)? {
                        return Ok(false);
                    }
                }
                true
            }
            (Map(_) | Record(_), Map(_) | Record(_)) => {
                let (left, right) = (self.members(left)?, self.members(right)?);
                if left.len() != right.len() {
                    return Ok(false);
                }
                for ((name, left), (other_name, right)) in left.iter().zip(right.iter()) {
                    self.spend(1 + name.len() / TEXT_BYTES_PER_OPERATION)?;
                    if name != other_name || !self.equal_at_depth(left, right, depth + 1)? {
                        return Ok(false);
                    }
                }
                true
            }
            (ScriptValue::TypeComponent(left), ScriptValue::TypeComponent(right)) => {
                Arc::ptr_eq(&left.0, &right.0) && left.1 == right.1
            }
            (ScriptValue::Function(left), ScriptValue::Function(right)) => {
                Arc::ptr_eq(left, right)
                    || left.target == right.target && left.curried.is_empty() && right.curried.is_empty()
            }
            _ => self.order(left, right)? == Some(Ordering::Equal),
        })
    }

    /// Whether a case of a `switch` takes the subject. Unlike `==`, it tells 1 from 1.0. The pattern is a literal, so
    /// the work is bounded by the script's length.
    pub(crate) fn matches(&self, subject: &ScriptValue, pattern: &ScriptValue) -> bool {
        let world = self.world();
        match (subject, pattern) {
            (Unit, Unit) => true,
            (Bool(subject), Bool(pattern)) => subject == pattern,
            (Int(subject), Int(pattern)) => subject == pattern,
            (Float(subject), Float(pattern)) => subject == pattern,
            (Char(subject), Char(pattern)) => subject == pattern,
            (Text(subject), Text(pattern)) => compare_as_typed(subject, pattern).is_eq(),
            (_, ScriptValue::Range(range)) if let ScriptRange::Ints { start, end, is_inclusive } = **range => {
                match *subject {
                    Int(number) => (start..end).contains(&number) || is_inclusive && number == end && start <= end,
                    Float(number) => {
                        let number = number.get();
                        start as f32 <= number && (number < end as f32 || is_inclusive && number == end as f32)
                    }
                    _ => false,
                }
            }
            (_, Array(items)) => {
                let is_matched =
                    |(index, pattern)| subject.item(index, world).is_some_and(|item| self.matches(&item, pattern));
                subject.item_count() == Some(items.len()) && items.iter().enumerate().all(is_matched)
            }
            (_, Map(members)) => {
                subject.member_count() == Some(members.len())
                    && members.iter().all(|(name, pattern)| {
                        subject.member(name, world).is_some_and(|member| self.matches(&member, pattern))
                    })
            }
            _ => false,
        }
    }
}
