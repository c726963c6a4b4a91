//! The conditions of rules and animators.

use weft_content::{Check, Comparison};
use weft_data::schema::{Computed, Field, FieldSchema, FieldType, Name, Value, is_valid_name};
use weft_derive::Field;

use super::scope::{FieldScope, FormulaError, check_path, check_sources};

/// A criterion that may also ask for any of several others.
#[derive(Clone, Default)]
pub struct Condition {
    own: Criterion,
    any: Vec<Criterion>,
}

/// It holds if each part that is filled in does.
#[derive(Field, Clone)]
struct Criterion {
    /// The field to compare: `component.field`, perhaps after `game.`, `other.` or `parent.`, or `msg.field`.
    #[field(hint = Field)]
    field: Name,
    /// How to compare.
    is: Comparison,
    /// What the field is compared with.
    #[field(hint = Operand)]
    value: Computed<Value>,
    /// An expression that must give true.
    #[field(hint = Expression)]
    expr: Name,
    /// An input action that must be down.
    #[field(hint = Action)]
    held: Name,
    /// A tag that this entity must have.
    #[field(hint = Tag)]
    has_tag: Name,
    /// How likely it is to hold, from 0 to 1.
    #[field(default = Computed::Plain(1.0), min = 0.0, max = 1.0)]
    chance: Computed<f32>,
    /// Turns the answer round.
    not: bool,
}

/// A criterion's members and `any`, side by side. A schema cannot contain itself, so `any` has one level.
impl Field for Condition {
    fn field_type() -> FieldType {
        let FieldType::Record(mut members) = Criterion::field_type() else { return FieldType::Any };
        let any = FieldSchema::new("any", Vec::<Criterion>::field_type());
        members.push(FieldSchema { doc: "At least one of these must hold.".into(), ..any });
        FieldType::Record(members)
    }

    fn to_value(&self) -> Value {
        let mut value = self.own.to_value();
        if let Value::Record(record) = &mut value {
            record.set("any", self.any.to_value());
        }
        value
    }

    fn from_value(value: &Value) -> Option<Self> {
        Some(Self {
            own: Criterion::from_value(value)?,
            any: value.get("any").and_then(Vec::from_value).unwrap_or_default(),
        })
    }
}

impl Condition {
    /// Whether it asks for a held action, or has an expression, which could.
    pub(crate) fn may_read_input(&self) -> bool {
        self.any.iter().chain([&self.own]).any(|criterion| !criterion.held.is_empty() || !criterion.expr.is_empty())
    }
}

impl FieldScope<'_, '_> {
    /// The index of the first condition that does not hold. An error comes with the index of its condition.
    pub fn first_unmet(&mut self, conditions: &[Condition]) -> Result<Option<usize>, (usize, FormulaError)> {
        for (index, condition) in conditions.iter().enumerate() {
            if !self.holds(&condition.own, &condition.any).map_err(|cause| (index, cause))? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn holds(&mut self, criterion: &Criterion, any: &[Criterion]) -> Result<bool, FormulaError> {
        let Criterion { field, expr, held, has_tag, .. } = criterion;
        // Chance comes last, so that no random number is drawn in vain.
        let holds = (field.is_empty() && !criterion.has_operand() || self.compares(criterion)?)
            && (held.is_empty() || self.context.input_of(self.entity).held(held))
            && (has_tag.is_empty() || self.context.world.has_tag(self.entity, has_tag))
            && (expr.is_empty() || self.is_true(expr)?)
            && (any.is_empty() || self.holds_any(any)?)
            && self.is_lucky(&criterion.chance)?;
        Ok(holds != criterion.not)
    }

    /// A missing field fails every comparison.
    fn compares(&mut self, criterion: &Criterion) -> Result<bool, FormulaError> {
        let Some(mut actual) = self.read(&criterion.field) else { return Ok(false) };
        let mut wanted = match self.evaluate(&criterion.value) {
            Err(FormulaError::MissingSource(_)) => return Ok(false),
            result => result?,
        };
        self.context.world.unbind(&mut actual);
        self.context.world.unbind(&mut wanted);
        Ok(criterion.is.holds(&actual, &wanted))
    }

    fn is_true(&mut self, expression: &Name) -> Result<bool, FormulaError> {
        match self.expression(expression)? {
            Value::Bool(answer) => Ok(answer),
            value => Err(FormulaError::NotBool { expression: expression.clone(), value }),
        }
    }

    fn holds_any(&mut self, criteria: &[Criterion]) -> Result<bool, FormulaError> {
        for criterion in criteria {
            if self.holds(criterion, &[])? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn is_lucky(&mut self, chance: &Computed<f32>) -> Result<bool, FormulaError> {
        let chance = self.typed("chance", chance)?;
        Ok(chance >= 1.0 || self.context.random.unit() < chance)
    }
}

impl Criterion {
    fn has_operand(&self) -> bool {
        self.value != Computed::Plain(Value::Null)
    }

    fn check(&self, location: &str, check: &mut Check<'_>) {
        if (!self.field.is_empty() || self.has_operand())
            && let Some(field) = check_path(&self.field, &format!("{location}.field"), check)
            && let Some(wanted) = self.value.plain().and_then(|value| wanted_instead(&field.ty, value))
        {
            let key = if self.has_operand() { ".value" } else { "" };
            check
                .warning(&format!("{location}{key}"), format!("to compare `{}`, `value` must be {wanted}", self.field));
        }
        check_sources(&self.to_value(), location, check);
    }
}

/// What a field of this type must be compared with, if it can never equal `value`.
fn wanted_instead(ty: &FieldType, value: &Value) -> Option<String> {
    match (ty, value) {
        (FieldType::Bool, Value::Bool(_)) | (FieldType::Text, Value::Text(_)) => None,
        (FieldType::Bool, _) => Some("true or false".into()),
        (FieldType::Text, _) => Some("text".into()),
        (FieldType::Int | FieldType::Float, _) if value.as_number().is_none() => Some("a number".into()),
        (FieldType::Enum(cases), _) if !cases.iter().any(|case| value.as_text() == Some(case)) => {
            Some(format!("one of `{}`", cases.join("`, `")))
        }
        _ => None,
    }
}

pub(crate) fn check_conditions(conditions: &[Condition], location: &str, check: &mut Check<'_>) {
    for (index, condition) in conditions.iter().enumerate() {
        condition.own.check(&format!("{location}.{index}"), check);
        for (inner, criterion) in condition.any.iter().enumerate() {
            criterion.check(&format!("{location}.{index}.any.{inner}"), check);
        }
    }
}

pub(crate) fn check_message_name(name: &str, location: &str, check: &mut Check<'_>) {
    if !name.is_empty() && !is_valid_name(name) {
        check.error(
            location,
            format!("`{name}` cannot name a message: use small letters, digits and `_`, and start with a letter"),
        );
    }
}
