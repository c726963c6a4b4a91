//! Arithmetic that a designer types to change a number from its present value.

use std::fmt;

use weft_engine::content::{DecimalMarks, NumberError, parse_number};

#[derive(Clone, Copy, Debug, PartialEq)]
enum AdjustmentOperator {
    Multiply,
    Divide,
    Add,
    Subtract,
}

/// A relative value: `*1.1`, `/2`, `+5` or `-=5`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct NumberAdjustment {
    operator: AdjustmentOperator,
    operand: f64,
}

impl AdjustmentOperator {
    const ALL: [Self; 4] = [Self::Multiply, Self::Divide, Self::Add, Self::Subtract];

    /// A plain minus starts a negative number.
    fn sign(self) -> &'static str {
        ["*", "/", "+", "-="][self as usize]
    }
}

impl NumberAdjustment {
    /// `None` if the text does not start with an operator.
    pub fn parse(text: &str) -> Result<Option<Self>, NumberError> {
        for operator in AdjustmentOperator::ALL {
            if let Some(operand) = text.trim().strip_prefix(operator.sign()) {
                let operand = parse_number(operand.trim_start_matches('='), DecimalMarks::default())?;
                return Ok(Some(Self { operator, operand }));
            }
        }
        Ok(None)
    }

    /// What becomes of `number`. `None` if no field could hold that.
    pub fn apply(self, number: f64) -> Option<f64> {
        let result = match self.operator {
            AdjustmentOperator::Multiply => number * self.operand,
            AdjustmentOperator::Divide => number / self.operand,
            AdjustmentOperator::Add => number + self.operand,
            AdjustmentOperator::Subtract => number - self.operand,
        };
        (result as f32).is_finite().then_some(result)
    }
}

impl fmt::Display for NumberAdjustment {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}{}", self.operator.sign(), self.operand)
    }
}
