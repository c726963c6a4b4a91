//! A field's value on the wire.

use glam::{IVec2, Vec2};
use serde::{Deserialize, Serialize};
use weft_data::schema::{Cells, Color, Name, Tile, Value};

const MAX_DEPTH: usize = 128;

/// A value, outside in.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct WireValue(Vec<ValueToken>);

#[derive(Clone, Serialize, Deserialize)]
enum ValueToken {
    Null,
    Bool(bool),
    Int(i64),
    Float(f32),
    Text(Name),
    Vec2(Vec2),
    Color([u8; 4]),
    Link(Name),
    /// So many values follow.
    List(usize),
    /// A value follows for each.
    Record(Vec<Name>),
    /// Those that differ from the authored ones.
    Cells(Vec<(IVec2, Option<u32>)>),
}

fn cells_of(authored: &Value) -> Cells {
    if let Value::Cells(cells) = authored { cells.clone() } else { Cells::default() }
}

impl WireValue {
    pub fn new(value: &Value, authored: &Value) -> Self {
        let (mut tokens, mut pending) = (Vec::with_capacity(1), vec![value]);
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
                    pending.extend(Vec::from_iter(record.values()).into_iter().rev());
                    ValueToken::Record(record.iter().map(|(name, _)| name.clone()).collect())
                }
                Value::Cells(cells) => {
                    let changed = cells.differences(&cells_of(authored)).into_iter();
                    ValueToken::Cells(changed.map(|cell| (cell, cells.get(cell).map(Tile::bits))).collect())
                }
            });
        }
        Self(tokens)
    }

    /// `None` if it is cut short or too deep.
    pub fn to_value(&self, authored: &Value) -> Option<Value> {
        read(&mut self.0.iter(), authored, MAX_DEPTH)
    }
}

fn read(tokens: &mut std::slice::Iter<'_, ValueToken>, authored: &Value, depth_left: usize) -> Option<Value> {
    let token = tokens.next()?;
    let mut inner = || read(tokens, authored, depth_left.checked_sub(1)?);
    Some(match token {
        ValueToken::Null => Value::Null,
        ValueToken::Bool(value) => Value::Bool(*value),
        ValueToken::Int(number) => Value::Int(*number),
        ValueToken::Float(number) => Value::Float(*number),
        ValueToken::Text(text) => Value::Text(text.clone()),
        ValueToken::Vec2(vector) => Value::Vec2(*vector),
        ValueToken::Color(color) => Value::Color(Color(*color)),
        ValueToken::Link(id) => Value::Link(id.clone()),
        ValueToken::List(length) => Value::List((0..*length).map(|_| inner()).collect::<Option<_>>()?),
        ValueToken::Record(names) => {
            Value::Record(names.iter().map(|name| Some((name.clone(), inner()?))).collect::<Option<_>>()?)
        }
        ValueToken::Cells(changed) => {
            let mut cells = cells_of(authored);
            changed
                .iter()
                .filter(|(cell, _)| Cells::reaches(*cell))
                .for_each(|(cell, tile)| cells.set(*cell, tile.map(Tile::pack)));
            Value::Cells(cells)
        }
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::protocol::codec::{decode, encode};
    use weft_data::schema::Record;

    #[test]
    fn a_nested_value_comes_back_and_an_endless_one_is_refused() {
        let list = Value::List([Value::Link("a".into()), Value::Vec2(Vec2::X), Value::Null].into_iter().collect());
        let value = Value::Record(Record::from([("list", list), ("after", Value::Int(-3))]));
        let flat: WireValue = decode(&encode(&WireValue::new(&value, &Value::Null))).unwrap();
        assert_eq!(flat.to_value(&Value::Null), Some(value));
        assert_eq!(WireValue(vec![ValueToken::List(1); 1_000_000]).to_value(&Value::Null), None);
        assert_eq!(WireValue(vec![ValueToken::List(usize::MAX)]).to_value(&Value::Null), None);
    }
}
