//! The types of arithmetic and of joined texts, and the int divisions that end up in floats.

use super::inference::Inference;
use super::inferred::{Inferred, IntDivision, IntFacts, TextOrigin};
use super::report::NamePattern;
use crate::syntax::{BinaryOp, CompareOp, Expr, ExprKind, Literal, SourcePosition, UnaryOp};

impl<'a> Inference<'a> {
    pub(super) fn sign(&mut self, op: UnaryOp, operand: &'a Expr) -> Inferred<'a> {
        match self.infer(operand).plain() {
            Inferred::Int(facts) if op == UnaryOp::Negate => {
                Inferred::Int(IntFacts { value: facts.value.and_then(i64::checked_neg), ..facts })
            }
            Inferred::Float(value) if op == UnaryOp::Negate => Inferred::Float(value.map(|number| -number)),
            value => value,
        }
    }

    pub(super) fn binary(
        &mut self,
        op: BinaryOp,
        left: &'a Expr,
        right: &'a Expr,
        position: SourcePosition,
    ) -> Inferred<'a> {
        let is_unit = |side: &Expr| matches!(side.kind, ExprKind::Literal(Literal::Unit));
        let one = self.infer_as_probe(left, is_unit(right));
        let other = self.infer_as_probe(right, is_unit(left));
        if matches!(op, BinaryOp::Compare(CompareOp::Equal | CompareOp::NotEqual)) {
            self.compare(&one, &other);
        }
        if op == BinaryOp::Divide
            && let (Inferred::Int(dividend), Inferred::Int(divisor)) = (&one, &other)
        {
            let is_exact = divisor.value.is_some_and(|divisor| dividend.factor.is_multiple_of(divisor.unsigned_abs()));
            let value = dividend.value.zip(divisor.value).and_then(|(dividend, divisor)| dividend.checked_div(divisor));
            let division = IntDivision {
                position,
                is_in_call: false,
                has_constant_divisor: divisor.value.is_some(),
                has_constant_result: value.is_some(),
            };
            let division = Some(division).filter(|_| !is_exact && !self.survey.takes_remainder(left, right));
            return Inferred::Int(IntFacts { division, ..value.map_or(IntFacts::ANY, IntFacts::exactly) });
        }
        self.operate(op, &one, &other, position)
    }

    pub(super) fn operate(
        &mut self,
        op: BinaryOp,
        one: &Inferred<'a>,
        other: &Inferred<'a>,
        position: SourcePosition,
    ) -> Inferred<'a> {
        use BinaryOp::{Add, Compare, Multiply, Range, RangeInclusive};
        use Inferred::{Array, Bool, Char, Float, Int, Never, Number, Text, Unknown, Vec2};
        let (one, other) = (one.plain(), other.plain());
        self.check_operands(op, &one, &other, position);
        match (op, &one, &other) {
            (Compare(_), ..) => Bool,
            (Range | RangeInclusive, ..) => Inferred::Range,
            (_, Never, _) | (_, _, Never) => Never,
            (Add, Array(first), Array(second)) => Inferred::array_of(first.join(second)).not_renamable(),
            (Add, Array(_), _) => Inferred::array_of(Unknown),
            (Add, Text(_), _) | (Add, _, Text(_)) | (Add, Char, Char) => concatenate(&one, &other, position),
            (_, Int(one), Int(other)) => Int(int_result(op, *one, *other)),
            (_, Int(_) | Float(_) | Number | Vec2, Int(_) | Float(_) | Number | Vec2) => {
                let has = |is_wanted: fn(&Inferred<'_>) -> bool| is_wanted(&one) || is_wanted(&other);
                if !has(|side| matches!(side, Float(_) | Vec2)) {
                    return Number;
                }
                for (side, factor) in [(&one, &other), (&other, &one)] {
                    if op != Multiply || !snaps_to_grid(side, factor) {
                        self.use_as_float(side);
                    }
                }
                if has(|side| matches!(side, Vec2)) { Vec2 } else { Float(None) }
            }
            // Whatever the other factor is, nobody writes `x * (1 / 3)` for zero.
            (Multiply, zero @ Int(IntFacts { value: Some(0), .. }), _)
            | (Multiply, _, zero @ Int(IntFacts { value: Some(0), .. })) => {
                self.use_as_float(zero);
                Unknown
            }
            _ => Unknown,
        }
    }

    pub(super) fn template(&mut self, parts: &'a [Expr], position: SourcePosition) -> Inferred<'a> {
        let mut text = Inferred::of_literal(&Literal::Text("".into()), position, false);
        for part in parts {
            let part = self.infer(part).plain();
            text = concatenate(&text, &part, position);
        }
        text
    }

    /// Warns if `value` is an int that a division has cut short.
    pub(super) fn use_as_float(&mut self, value: &Inferred<'a>) {
        if let Inferred::Int(IntFacts { division: Some(division), .. }) = value {
            self.warn(division.position, || {
                let subject = if division.is_in_call {
                    "a division of two ints in this function"
                } else {
                    "this division of two ints"
                };
                format!(
                    "{subject} drops the fraction, but its result is used as a float; make one side a float, as in \
                     `a / 2.0` or `a.to_float() / b`, or write `floor(a / b)` if that is meant"
                )
            });
        }
    }
}

/// Whether a product is like `(i / 8) * 16.0`, which counts whole cells, rather than like `(hp / max) * 100.0`.
fn snaps_to_grid(side: &Inferred<'_>, factor: &Inferred<'_>) -> bool {
    let Inferred::Int(IntFacts { division: Some(division), .. }) = side else { return false };
    let is_whole = matches!(factor, Inferred::Float(Some(size)) if *size > 1.0 && size.fract() == 0.0);
    is_whole && division.has_constant_divisor && !division.has_constant_result
}

fn int_result(op: BinaryOp, one: IntFacts, other: IntFacts) -> IntFacts {
    let fold = |operate: fn(i64, i64) -> Option<i64>, otherwise: IntFacts| {
        one.value.zip(other.value).and_then(|(one, other)| operate(one, other)).map_or(otherwise, IntFacts::exactly)
    };
    let division = one.division.or(other.division);
    let sum = IntFacts { value: None, ..one.join(other) };
    match op {
        BinaryOp::Add => IntFacts { division, ..fold(i64::checked_add, sum) },
        BinaryOp::Subtract => IntFacts { division, ..fold(i64::checked_sub, sum) },
        BinaryOp::Multiply => {
            let product = IntFacts { factor: one.factor.checked_mul(other.factor).unwrap_or(1), ..IntFacts::ANY };
            // `(i / 8) * 16` is grid maths, but `x * (1 / 3)` is not.
            IntFacts { division: division.filter(|found| found.has_constant_result), ..fold(i64::checked_mul, product) }
        }
        _ => IntFacts::ANY,
    }
}

fn concatenate<'a>(first: &Inferred<'a>, second: &Inferred<'a>, position: SourcePosition) -> Inferred<'a> {
    let patterns = |part: &Inferred<'_>| match part {
        Inferred::Text(origins) if !origins.is_empty() => origins.iter().map(|origin| origin.pattern.clone()).collect(),
        _ => vec![NamePattern::any()],
    };
    let (starts, mut ends) = (patterns(first), patterns(second));
    // Two choices may go together, so not each pair of their values need occur.
    if starts.len() > 1 && ends.len() > 1 {
        ends = vec![NamePattern::any()];
    }
    let pairs = starts.iter().flat_map(|start| ends.iter().map(|end| start.followed_by(end)));
    Inferred::Text(pairs.map(|pattern| TextOrigin { pattern, position, is_renamable: false }).collect())
}
