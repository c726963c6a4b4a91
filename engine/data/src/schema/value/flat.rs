//! The binary form of a [`Value`]: a flat list of tokens. No type here is recursive, so no input can exhaust the stack
//! of the deserializer.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};

use super::{Cells, Color, Tile, Value};
use crate::schema::Name;

const MAX_DEPTH: usize = 128;

/// A value as tokens in pre-order. Tile cells are stored as a delta against a base value that both sides know.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct FlatValue(Vec<ValueToken>);

#[derive(Clone, Debug, Serialize, Deserialize)]
enum ValueToken {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(Name),
    Vec2(Vec2),
    Color([u8; 4]),
    Link(Name),
    /// The number of items that follow.
    List(usize),
    /// One value follows for each key.
    Record(Vec<Name>),
    /// The cells that differ from the base, with the bits of their tiles.
    Cells(Vec<(IVec2, Option<u32>)>),
}

impl FlatValue {
    /// Flattens `value`. `base` matters only if it holds cells. A live entity handle becomes null.
    pub fn new(value: &Value, base: &Value) -> Self {
        let mut tokens = Vec::with_capacity(1);
        let mut pending = vec![value];
        while let Some(value) = pending.pop() {
            tokens.push(match value {
                Value::Null | Value::Entity(_) => ValueToken::Null,
                Value::Bool(value) => ValueToken::Bool(*value),
                Value::Int(number) => ValueToken::Int(*number),
                Value::Float(number) => ValueToken::Float(*number),
                Value::Text(text) => ValueToken::Text(text.clone()),
                Value::Vec2(vector) => ValueToken::Vec2(*vector),
                Value::Color(color) => ValueToken::Color(color.0),
                Value::Link(id) => ValueToken::Link(id.clone()),
                Value::List(items) => {
                    pending.extend(items.iter().rev());
                    ValueToken::List(items.len())
                }
                Value::Record(record) => {
                    let first = pending.len();
                    pending.extend(record.values());
                    pending[first..].reverse();
                    ValueToken::Record(record.iter().map(|(name, _)| name.clone()).collect())
                }
                Value::Cells(cells) => {
                    let changed = cells.differences(&cells_of(base)).into_iter();
                    ValueToken::Cells(changed.map(|cell| (cell, cells.get(cell).map(Tile::bits))).collect())
                }
            });
        }
        Self(tokens)
    }

    /// Rebuilds the value over the `base` that it was flattened against. `None` if it is truncated or nests too deep.
    pub fn to_value(&self, base: &Value) -> Option<Value> {
        read_value(&mut self.0.iter(), base, MAX_DEPTH)
    }
}

fn cells_of(base: &Value) -> Cells {
    if let Value::Cells(cells) = base { cells.clone() } else { Cells::default() }
}

fn read_value(tokens: &mut std::slice::Iter<'_, ValueToken>, base: &Value, depth_left: usize) -> Option<Value> {
    let token = tokens.next()?;
    let mut read_child = || read_value(tokens, base, depth_left.checked_sub(1)?);
    Some(match token {
        ValueToken::Null => Value::Null,
        ValueToken::Bool(value) => Value::Bool(*value),
        ValueToken::Int(number) => Value::Int(*number),
        ValueToken::Float(number) => Value::Float(*number),
        ValueToken::Text(text) => Value::Text(text.clone()),
        ValueToken::Vec2(vector) => Value::Vec2(*vector),
        ValueToken::Color(color) => Value::Color(Color(*color)),
        ValueToken::Link(id) => Value::Link(id.clone()),
        ValueToken::List(length) => Value::List((0..*length).map(|_| read_child()).collect::<Option<_>>()?),
        ValueToken::Record(names) => {
            Value::Record(names.iter().map(|name| Some((name.clone(), read_child()?))).collect::<Option<_>>()?)
        }
        ValueToken::Cells(changed) => {
            let mut cells = cells_of(base);
            // `set` ignores a cell that is out of range.
            for (cell, bits) in changed {
                cells.set(*cell, bits.map(Tile::from_bits));
            }
            Value::Cells(cells)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::schema::Record;

    #[test]
    fn a_nested_value_comes_back_and_an_endless_one_is_refused() {
        let list = Value::List([Value::Link("a".into()), Value::Vec2(Vec2::X), Value::Null].into_iter().collect());
        let value = Value::Record(Record::from([("list", list), ("after", Value::Int(-3))]));
        assert_eq!(FlatValue::new(&value, &Value::Null).to_value(&Value::Null), Some(value));
        assert_eq!(FlatValue(vec![ValueToken::List(1); 1_000_000]).to_value(&Value::Null), None);
        assert_eq!(FlatValue(vec![ValueToken::List(usize::MAX)]).to_value(&Value::Null), None);
    }
}
