//! Values of the wrong type for an operator, an index or the cases of a `switch`.

use crate::check::flow::first_position;
use crate::check::inference::Inference;
use crate::check::inferred::{Inferred, MessageFamily};
use crate::syntax::{BinaryOp, CasePattern, CompareOp, Expr, ExprKind, Literal, SourcePosition, SwitchCase};

impl<'a> Inference<'a> {
    /// Checks the plain operands of an operator.
    pub fn check_operands(&mut self, op: BinaryOp, one: &Inferred<'a>, other: &Inferred<'a>, position: SourcePosition) {
        use BinaryOp::{Add, Compare, Divide, Multiply, Power, Remainder, Subtract};
        let is_equality = matches!(op, Compare(CompareOp::Equal | CompareOp::NotEqual));
        let is_order = matches!(op, Compare(_)) && !is_equality;
        // `+` also joins anything to a text or an array.
        let needs_numbers = matches!(op, Subtract | Multiply | Divide | Remainder | Power);
        let symbol = op.symbol();
        for (side, opposite) in [(one, other), (other, one)] {
            let is_with_number = matches!(opposite, Inferred::Int(_) | Inferred::Float(_) | Inferred::Number);
            let is_sum = op == Add && (is_with_number || *opposite == Inferred::Vec2);
            match side {
                Inferred::Text(_) if is_with_number && (is_order || needs_numbers) => self.warn(position, || {
                    let outcome = if is_order { "is always false" } else { "fails" };
                    format!(
                        "`{symbol}` {outcome} for text and a number; use `parse_float`, or if the text is from a \
                         table, mend the cells of its column that are no numbers"
                    )
                }),
                Inferred::Message(family) if is_order || needs_numbers || is_sum => {
                    let name = self.message_parameter();
                    let member = if *family == MessageFamily::Tick { "dt" } else { "FIELD" };
                    self.warn(position, || {
                        format!("`{symbol}` cannot take a handler's whole message; write `{name}.{member}`")
                    });
                }
                Inferred::Int(facts) if is_order || is_equality => {
                    // Grid maths tests whole floats for equality, as in `floor(y) == i / 8`.
                    let is_with_float = matches!(opposite, Inferred::Float(_)) && (is_order || facts.value.is_some());
                    if is_with_float || facts.value == Some(0) && *opposite == Inferred::Unknown {
                        self.use_as_float(side);
                    }
                }
                _ => {}
            }
        }
    }

    /// What the handler that is being walked calls its message.
    fn message_parameter(&self) -> &'a str {
        let tree = self.tree;
        let handler = self.function.map(|index| &tree.functions[index]).filter(|own| own.handled_message().is_some());
        handler.and_then(|handler| handler.params.first()).map_or("msg", |name| name.as_str())
    }

    /// No value takes a float as its index.
    pub fn check_index(&mut self, value: &Inferred<'a>, index: &Expr) {
        if matches!(value.plain(), Inferred::Float(_)) {
            self.warn(first_position(index), || "an index cannot be a float, even a whole one; use `to_int`".into());
        }
    }

    /// Warns of a case whose type is not that of the subject.
    pub fn check_case_types(&mut self, value: &Inferred<'a>, subject: &Expr, cases: &[SwitchCase]) {
        let mut literals = cases.iter().filter_map(|case| match &case.pattern {
            CasePattern::Value(Expr { kind: ExprKind::Literal(literal), .. }) => Some(literal),
            _ => None,
        });
        let value = value.plain();
        let advice = literals.find_map(|literal| match (&value, literal) {
            (Inferred::Char, Literal::Text(text)) => Some(format!(
                "a character, so the text {:?} never matches; write the case in single quotes, or switch on \
                 `to_string(..)`",
                text.as_str()
            )),
            (Inferred::Float(_), Literal::Int(number)) => Some(format!(
                "a float, so the int {number} never matches; switch on `to_int(..)`, or write the case as `{number}.0`"
            )),
            (Inferred::Int(_) | Inferred::Float(_) | Inferred::Number, Literal::Text(text)) => {
                Some(format!("a number, so the text {:?} never matches", text.as_str()))
            }
            (Inferred::Text(_), Literal::Int(number)) => {
                Some(format!("text, so the int {number} never matches; write the case in quotes"))
            }
            (Inferred::Text(_), Literal::Char(letter)) => {
                Some(format!("text, so the character {letter:?} never matches; write the case in double quotes"))
            }
            _ => None,
        });
        if let Some(advice) = advice {
            self.warn(first_position(subject), || format!("a `switch` goes by type, and this is {advice}"));
        }
    }
}
