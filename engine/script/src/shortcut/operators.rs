//! Operators and maths, to the bit as Rhai does them. `None` leaves a case to Rhai, as for an overflow.

use glam::Vec2;
use rhai::Token;

use super::item::Item;
use crate::maths::{BINARY, Binary, UNARY, Unary};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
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

impl Operator {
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

    pub fn apply(self, left: &Item, right: &Item) -> Option<Item> {
        match (self, left, right) {
            (_, Item::Int(left), Item::Int(right)) => self.on_ints(*left, *right),
            (_, Item::Int(_) | Item::Float(_), Item::Int(_) | Item::Float(_)) => {
                Some(self.on_floats(left.number()?, right.number()?))
            }
            (Self::Equal | Self::Unequal, ..) => {
                are_equal(left, right).map(|are| Item::Bool(are == (self == Self::Equal)))
            }
            _ => self.on_vectors(left, right).map(Item::Vec2),
        }
    }

    fn on_ints(self, left: i64, right: i64) -> Option<Item> {
        Some(match self {
            Self::Add => Item::Int(left.checked_add(right)?),
            Self::Subtract => Item::Int(left.checked_sub(right)?),
            Self::Multiply => Item::Int(left.checked_mul(right)?),
            Self::Divide => Item::Int(left.checked_div(right)?),
            Self::Remainder => Item::Int(left.checked_rem(right)?),
            Self::Equal => Item::Bool(left == right),
            Self::Unequal => Item::Bool(left != right),
            Self::Less => Item::Bool(left < right),
            Self::AtMost => Item::Bool(left <= right),
            Self::Greater => Item::Bool(left > right),
            Self::AtLeast => Item::Bool(left >= right),
        })
    }

    fn on_floats(self, left: f32, right: f32) -> Item {
        // Rhai takes floats that differ by a rounding error for equal.
        let excess = || (left - right) / if left * right == 0.0 { 1.0 } else { left.abs().max(right.abs()) };
        match self {
            Self::Add => Item::Float(left + right),
            Self::Subtract => Item::Float(left - right),
            Self::Multiply => Item::Float(left * right),
            Self::Divide => Item::Float(left / right),
            Self::Remainder => Item::Float(left % right),
            Self::Equal => Item::Bool(excess().abs() <= f32::EPSILON),
            Self::Unequal => Item::Bool(excess().abs() > f32::EPSILON),
            Self::Less => Item::Bool(excess() < -f32::EPSILON),
            Self::AtMost => Item::Bool(excess() < f32::EPSILON),
            Self::Greater => Item::Bool(excess() > f32::EPSILON),
            Self::AtLeast => Item::Bool(excess() > -f32::EPSILON),
        }
    }

    fn on_vectors(self, left: &Item, right: &Item) -> Option<Vec2> {
        Some(match (self, left, right) {
            (Self::Add, Item::Vec2(left), Item::Vec2(right)) => left + right,
            (Self::Subtract, Item::Vec2(left), Item::Vec2(right)) => left - right,
            (Self::Multiply, Item::Vec2(vector), factor) | (Self::Multiply, factor, Item::Vec2(vector)) => {
                vector * factor.number()?
            }
            (Self::Divide, Item::Vec2(vector), divisor) => vector / divisor.number()?,
            _ => return None,
        })
    }
}

fn are_equal(left: &Item, right: &Item) -> Option<bool> {
    match (left, right) {
        (Item::Unit, _)
        | (_, Item::Unit)
        | (Item::Bool(_), Item::Bool(_))
        | (Item::Vec2(_), Item::Vec2(_))
        | (Item::Text(_), Item::Text(_))
        | (Item::Entity(_), Item::Entity(_)) => Some(left == right),
        _ => None,
    }
}

/// A function that reads nothing but its arguments.
#[derive(Clone, Copy)]
pub(super) enum Formula {
    Unary(Unary),
    Binary(Binary<f64>),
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

    pub fn apply(self, arguments: &[Item]) -> Option<Item> {
        let number = |place: usize| arguments[place].number();
        Some(match (self, arguments) {
            (Self::Unary(unary), _) => Item::Float(unary(number(0)?.into()) as f32),
            (Self::Binary(binary), _) => Item::Float(binary(number(0)?.into(), number(1)?.into()) as f32),
            (Self::Not, [Item::Bool(value)]) => Item::Bool(!value),
            (Self::Negative, [Item::Int(number)]) => Item::Int(number.checked_neg()?),
            (Self::Negative, [Item::Float(number)]) => Item::Float(-number),
            (Self::Abs, [Item::Int(number)]) => Item::Int(number.checked_abs()?),
            (Self::Abs, [Item::Float(number)]) => Item::Float(number.abs()),
            (Self::Length, [Item::Vec2(vector)]) if vector.is_finite() => Item::Float(vector.length()),
            (Self::Min, [Item::Int(one), Item::Int(other)]) => Item::Int(*one.min(other)),
            (Self::Max, [Item::Int(one), Item::Int(other)]) => Item::Int(*one.max(other)),
            (Self::Min, _) => Item::Float(number(if number(0)? <= number(1)? { 0 } else { 1 })?),
            (Self::Max, _) => Item::Float(number(if number(0)? >= number(1)? { 0 } else { 1 })?),
            (Self::Clamp, [Item::Int(number), Item::Int(low), Item::Int(high)]) => {
                Item::Int(*number.max(low).min(high))
            }
            (Self::Clamp, _) => Item::Float(number(0)?.max(number(1)?).min(number(2)?)),
            (Self::Vec2, _) => Item::Vec2(Vec2::new(number(0)?, number(1)?)),
            _ => return None,
        })
    }
}
