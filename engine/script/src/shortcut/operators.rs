//! Operators and maths, to the bit as Rhai does them. `None` leaves a case to Rhai, as for an overflow.

use glam::Vec2;
use rhai::Token;

use super::value::PlanValue;
use crate::library::maths::{BINARY, BinaryFn, UNARY, UnaryFn};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PlanOperator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

impl PlanOperator {
    pub fn of(token: &Token) -> Option<Self> {
        Some(match token {
            Token::Plus => Self::Add,
            Token::Minus => Self::Subtract,
            Token::Multiply => Self::Multiply,
            Token::Divide => Self::Divide,
            Token::Modulo => Self::Remainder,
            Token::EqualsTo => Self::Equal,
            Token::NotEqualsTo => Self::Unequal,
            Token::LessThan => Self::Less,
            Token::LessThanEqualsTo => Self::AtMost,
            Token::GreaterThan => Self::Greater,
            Token::GreaterThanEqualsTo => Self::AtLeast,
            _ => return None,
        })
    }

    pub fn apply(self, left: &PlanValue, right: &PlanValue) -> Option<PlanValue> {
        match (self, left, right) {
            (_, PlanValue::Int(left), PlanValue::Int(right)) => self.on_ints(*left, *right),
            (_, PlanValue::Int(_) | PlanValue::Float(_), PlanValue::Int(_) | PlanValue::Float(_)) => {
                Some(self.on_floats(left.number()?, right.number()?))
            }
            (Self::Equal | Self::Unequal, ..) => {
                are_equal(left, right).map(|are| PlanValue::Bool(are == (self == Self::Equal)))
            }
            _ => self.on_vectors(left, right).map(PlanValue::Vec2),
        }
    }

    fn on_ints(self, left: i64, right: i64) -> Option<PlanValue> {
        Some(match self {
            Self::Add => PlanValue::Int(left.checked_add(right)?),
            Self::Subtract => PlanValue::Int(left.checked_sub(right)?),
            Self::Multiply => PlanValue::Int(left.checked_mul(right)?),
            Self::Divide => PlanValue::Int(left.checked_div(right)?),
            Self::Remainder => PlanValue::Int(left.checked_rem(right)?),
            Self::Equal => PlanValue::Bool(left == right),
            Self::Unequal => PlanValue::Bool(left != right),
            Self::Less => PlanValue::Bool(left < right),
            Self::AtMost => PlanValue::Bool(left <= right),
            Self::Greater => PlanValue::Bool(left > right),
            Self::AtLeast => PlanValue::Bool(left >= right),
        })
    }

    fn on_floats(self, left: f32, right: f32) -> PlanValue {
        // Rhai takes floats that differ by a rounding error for equal.
        let excess = || (left - right) / if left * right == 0.0 { 1.0 } else { left.abs().max(right.abs()) };
        match self {
            Self::Add => PlanValue::Float(left + right),
            Self::Subtract => PlanValue::Float(left - right),
            Self::Multiply => PlanValue::Float(left * right),
            Self::Divide => PlanValue::Float(left / right),
            Self::Remainder => PlanValue::Float(left % right),
            Self::Equal => PlanValue::Bool(excess().abs() <= f32::EPSILON),
            Self::Unequal => PlanValue::Bool(excess().abs() > f32::EPSILON),
            Self::Less => PlanValue::Bool(excess() < -f32::EPSILON),
            Self::AtMost => PlanValue::Bool(excess() < f32::EPSILON),
            Self::Greater => PlanValue::Bool(excess() > f32::EPSILON),
            Self::AtLeast => PlanValue::Bool(excess() > -f32::EPSILON),
        }
    }

    fn on_vectors(self, left: &PlanValue, right: &PlanValue) -> Option<Vec2> {
        Some(match (self, left, right) {
            (Self::Add, PlanValue::Vec2(left), PlanValue::Vec2(right)) => left + right,
            (Self::Subtract, PlanValue::Vec2(left), PlanValue::Vec2(right)) => left - right,
            (Self::Multiply, PlanValue::Vec2(vector), factor) | (Self::Multiply, factor, PlanValue::Vec2(vector)) => {
                vector * factor.number()?
            }
            (Self::Divide, PlanValue::Vec2(vector), divisor) => vector / divisor.number()?,
            _ => return None,
        })
    }
}

fn are_equal(left: &PlanValue, right: &PlanValue) -> Option<bool> {
    match (left, right) {
        (PlanValue::Unit, _)
        | (_, PlanValue::Unit)
        | (PlanValue::Bool(_), PlanValue::Bool(_))
        | (PlanValue::Vec2(_), PlanValue::Vec2(_))
        | (PlanValue::Text(_), PlanValue::Text(_))
        | (PlanValue::Entity(_), PlanValue::Entity(_)) => Some(left == right),
        _ => None,
    }
}

/// A function that reads nothing but its arguments.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    Unary(UnaryFn),
    Binary(BinaryFn<f64>),
    Not,
    Negative,
    Abs,
    Min,
    Max,
    Clamp,
    Vec2,
    Length,
}

impl Formula {
    pub fn called(name: &str, arguments: usize) -> Option<Self> {
        Some(match (name, arguments) {
            ("!", 1) => Self::Not,
            ("-", 1) => Self::Negative,
            ("abs", 1) => Self::Abs,
            ("length", 1) => Self::Length,
            ("min", 2) => Self::Min,
            ("max", 2) => Self::Max,
            ("vec2", 2) => Self::Vec2,
            ("clamp", 3) => Self::Clamp,
            (_, 1) => Self::Unary(UNARY.iter().find(|(own, _)| *own == name)?.1),
            (_, 2) => Self::Binary(BINARY.iter().find(|(own, _)| *own == name)?.1),
            _ => return None,
        })
    }

    pub fn apply(self, arguments: &[PlanValue]) -> Option<PlanValue> {
        let number = |index: usize| arguments[index].number();
        Some(match (self, arguments) {
            (Self::Unary(unary), _) => PlanValue::Float(unary(number(0)?.into()) as f32),
            (Self::Binary(binary), _) => PlanValue::Float(binary(number(0)?.into(), number(1)?.into()) as f32),
            (Self::Not, [PlanValue::Bool(value)]) => PlanValue::Bool(!value),
            (Self::Negative, [PlanValue::Int(number)]) => PlanValue::Int(number.checked_neg()?),
            (Self::Negative, [PlanValue::Float(number)]) => PlanValue::Float(-number),
            (Self::Abs, [PlanValue::Int(number)]) => PlanValue::Int(number.checked_abs()?),
            (Self::Abs, [PlanValue::Float(number)]) => PlanValue::Float(number.abs()),
            (Self::Length, [PlanValue::Vec2(vector)]) if vector.is_finite() => PlanValue::Float(vector.length()),
            (Self::Min, [PlanValue::Int(one), PlanValue::Int(other)]) => PlanValue::Int(*one.min(other)),
            (Self::Max, [PlanValue::Int(one), PlanValue::Int(other)]) => PlanValue::Int(*one.max(other)),
            (Self::Min, _) => PlanValue::Float(number(if number(0)? <= number(1)? { 0 } else { 1 })?),
            (Self::Max, _) => PlanValue::Float(number(if number(0)? >= number(1)? { 0 } else { 1 })?),
            (Self::Clamp, [PlanValue::Int(number), PlanValue::Int(low), PlanValue::Int(high)]) => {
                PlanValue::Int(*number.max(low).min(high))
            }
            (Self::Clamp, _) => PlanValue::Float(number(0)?.max(number(1)?).min(number(2)?)),
            (Self::Vec2, _) => PlanValue::Vec2(Vec2::new(number(0)?, number(1)?)),
            _ => return None,
        })
    }
}
