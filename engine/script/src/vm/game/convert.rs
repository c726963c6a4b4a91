//! Converts between a script's values and those that the game stores.

use weft_data::schema::{Name, Record, Value};

use crate::value::ScriptValue;
use crate::vm::budget::{ALLOCATION_COST, MAX_ITEMS, TEXT_BYTES_PER_OPERATION};
use crate::vm::error::{Failure, ScriptResult};
use crate::vm::types::ScriptCall;

/// Saved games and the network carry values of this depth.
pub(super) const MAX_STORED_DEPTH: usize = 32;
const STORED_ITEM_COST: usize = 6;

impl ScriptCall<'_, '_> {
    /// A value of the game as the script sees it. A list or a record is not copied.
    pub(crate) fn load(&mut self, value: Value) -> ScriptResult {
        match &value {
            Value::Text(text) => self.spend(ALLOCATION_COST + text.len() / TEXT_BYTES_PER_OPERATION)?,
            Value::Color(_) | Value::Link(_) => self.spend(3 * ALLOCATION_COST)?,
            Value::Cells(cells) => self.spend(8 * cells.iter().count())?,
            _ => {}
        }
        Ok(ScriptValue::from_stored(value, self.world()))
    }

    /// Like [`Self::load`], for a value that stays where it is.
    #[inline(always)]
    pub(crate) fn load_copy(&mut self, value: &Value) -> ScriptResult {
        match value.as_scalar() {
            Some(scalar) => Ok(scalar.into()),
            None => self.load(value.clone()),
        }
    }

    /// A copy of a script's value that the game can keep. It fails for a function, and for a number that is not finite.
    #[inline]
    pub fn stored_value(&mut self, value: &ScriptValue) -> ScriptResult<Value> {
        self.stored_part(value, 0)
    }

    /// Like [`Self::stored_value`], for a part that lies `depth` deep in a stored value.
    #[inline]
    pub(super) fn stored_part(&mut self, value: &ScriptValue, depth: usize) -> ScriptResult<Value> {
        self.store(value, depth, &mut 0)
    }

    fn store(&mut self, value: &ScriptValue, depth: usize, item_count: &mut usize) -> ScriptResult<Value> {
        *item_count += usize::from(depth > 0);
        if depth > MAX_STORED_DEPTH {
            return Err(Failure::TooDeep(MAX_STORED_DEPTH).into());
        } else if *item_count > MAX_ITEMS {
            return Err(Failure::TooManyItems(MAX_ITEMS).into());
        }
        self.spend(STORED_ITEM_COST)?;
        Ok(match value {
            ScriptValue::Unit => Value::Null,
            ScriptValue::Bool(value) => Value::Bool(value.get()),
            ScriptValue::Int(number) => Value::Int(*number),
            ScriptValue::Float(number) if number.get().is_finite() => Value::Float(number.get()),
            ScriptValue::Vec2(vector) if vector.get().is_finite() => Value::Vec2(vector.get()),
            ScriptValue::Float(_) | ScriptValue::Vec2(_) => return Err(Failure::NotFinite.into()),
            ScriptValue::Char(letter) => Value::from(&*letter.get().encode_utf8(&mut [0; 4])),
            ScriptValue::Entity(entity) => Value::Entity(entity.get()),
            ScriptValue::Text(text) => {
                self.spend(text.len() / TEXT_BYTES_PER_OPERATION)?;
                Value::from(&***text)
            }
            ScriptValue::Type(blueprint) => blueprint.type_name.clone().map_or(Value::Null, Value::Text),
            ScriptValue::Component(..) | ScriptValue::TypeComponent(..) => {
                let record = self.component_record(value);
                self.spend(record.as_ref().map_or(0, |record| 8 * size(&Value::Record(record.clone()))))?;
                record.map_or(Value::Null, Value::Record)
            }
            ScriptValue::Array(_) | ScriptValue::List(_) => {
                self.spend(ALLOCATION_COST)?;
                let items = self.items(value)?;
                Value::List(
                    items.iter().map(|item| self.store(item, depth + 1, item_count)).collect::<ScriptResult<_>>()?,
                )
            }
            ScriptValue::Map(_) | ScriptValue::Record(_) => {
                self.spend(ALLOCATION_COST)?;
                let members = self.members(value)?;
                let member = |(name, value): (&Name, _)| Ok((name.clone(), self.store(value, depth + 1, item_count)?));
                Value::Record(members.iter().map(member).collect::<ScriptResult<_>>()?)
            }
            _ => return Err(Failure::NotStorable.into()),
        })
    }

    /// The data of a message or component: a map, or `()` for none.
    pub fn stored_record(&mut self, value: &ScriptValue) -> ScriptResult<Record> {
        match self.stored_value(value)? {
            Value::Record(record) => Ok(record),
            Value::Null => Ok(Record::default()),
            _ => Err(Failure::Expected { expected: "a map such as #{ amount: 1 }", found: value.describe() }.into()),
        }
    }
}

/// The number of values in `value`, with itself.
pub(super) fn size(value: &Value) -> usize {
    1 + match value {
        Value::List(items) => items.iter().map(size).sum(),
        Value::Record(record) => record.values().map(size).sum(),
        _ => 0,
    }
}
