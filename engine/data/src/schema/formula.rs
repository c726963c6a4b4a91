//! Values that are worked out while the game runs. This file only recognises them; rules evaluate them.

use super::{Field, FieldType, Value};

/// What stands in place of a value in a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Formula<'a> {
    /// `{ "from": PATH }`: the value of a field.
    From(&'a str),
    /// `{ "expr": TEXT }`: an expression in the language of scripts.
    Expr(&'a str),
}

impl<'a> Formula<'a> {
    /// The formula that `value` spells, if it is one.
    pub fn of(value: &'a Value) -> Option<Self> {
        let record = value.as_record()?;
        match record.get("from") {
            Some(path) => path.as_text().map(Self::From),
            None => record.get("expr").filter(|_| record.len() == 1)?.as_text().map(Self::Expr),
        }
    }

    /// Whether `value` is an expression, which unlike a `from` may also be an item of a list.
    pub fn is_expression(value: &Value) -> bool {
        matches!(Formula::of(value), Some(Formula::Expr(_)))
    }

    /// Whether `value` is a formula, or a list with an expression among its items.
    pub fn stands_in(value: &Value) -> bool {
        Formula::of(value).is_some() || value.as_list().is_some_and(|items| items.iter().any(Self::is_expression))
    }
}

/// A field for which content may write a [`Formula`] in place of a `T`.
#[derive(Clone, Debug, PartialEq)]
pub enum Computed<T> {
    /// A value as written.
    Plain(T),
    /// A formula, or a link that no world has resolved yet.
    Deferred(Value),
}

impl<T> Computed<T> {
    /// The value, if it is written as it is.
    pub fn plain(&self) -> Option<&T> {
        if let Self::Plain(value) = self { Some(value) } else { None }
    }
}

impl<T: Default> Default for Computed<T> {
    fn default() -> Self {
        Self::Plain(T::default())
    }
}

impl<T: Field> Field for Computed<T> {
    const IS_COMPUTED: bool = true;

    fn field_type() -> FieldType {
        T::field_type()
    }

    fn to_value(&self) -> Value {
        match self {
            Self::Plain(value) => value.to_value(),
            Self::Deferred(value) => value.clone(),
        }
    }

    fn from_value(value: &Value) -> Option<Self> {
        if matches!(value, Value::Link(_)) || Formula::stands_in(value) {
            Some(Self::Deferred(value.clone()))
        } else {
            T::from_value(value).map(Self::Plain)
        }
    }
}
