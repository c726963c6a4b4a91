//! The comparisons that rules and playtests make between values.

use std::cmp::Ordering;

use weft_data::schema::{Color, Value};
use weft_data::template::compare_as_typed;
use weft_derive::Field;

/// How two values are compared, in rules and playtests.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    /// The same.
    #[field(name = "==")]
    Equal,
    /// Anything else.
    #[field(name = "!=")]
    NotEqual,
    /// Below.
    #[field(name = "<")]
    Less,
    /// Below or the same.
    #[field(name = "<=")]
    AtMost,
    /// Above.
    #[field(name = ">")]
    Greater,
    /// Above or the same.
    #[field(name = ">=")]
    AtLeast,
}

impl Comparison {
    /// Whether the comparison holds between `actual` and `written`, which may be in the plain form of files.
    pub fn holds(self, actual: &Value, written: &Value) -> bool {
        let order = match (actual, written) {
            (Value::Int(actual), Value::Int(written)) => Some(actual.cmp(written)),
            (Value::Text(actual), Value::Text(written)) => Some(compare_as_typed(actual, written)),
            (Value::Color(actual), Value::Text(written)) => {
                (Color::parse(written) == Some(*actual)).then_some(Ordering::Equal)
            }
            _ => match actual.as_number().zip(written.as_number()) {
                Some((actual, written)) => actual.partial_cmp(&written),
                None => {
                    // A live handle has no JSON form, so it would pass for null.
                    let is_handle = |value: &Value| matches!(value, Value::Entity(_));
                    let is_equal = actual == written
                        || !is_handle(actual) && !is_handle(written) && actual.to_json() == written.to_json();
                    is_equal.then_some(Ordering::Equal)
                }
            },
        };
        match self {
            Self::Equal => order == Some(Ordering::Equal),
            Self::NotEqual => order != Some(Ordering::Equal),
            Self::Less => order == Some(Ordering::Less),
            Self::AtMost => order.is_some_and(Ordering::is_le),
            Self::Greater => order == Some(Ordering::Greater),
            Self::AtLeast => order.is_some_and(Ordering::is_ge),
        }
    }
}
