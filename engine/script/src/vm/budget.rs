//! The limits of one call. They are counted, not timed, so that a script fails alike on every machine.
//!
//! An instruction is one operation, and other work costs in proportion to its time. Each 4 bytes that a call allocates
//! are an operation too, so the one limit bounds both time and memory.

use std::sync::Arc;

use super::error::{Failure, ScriptResult};
use super::kind::ValueKind;
use super::types::ScriptCall;
use crate::value::{ScriptArray, ScriptMap, ScriptValue};

pub(crate) const MAX_OPERATIONS: i64 = 100_000_000;
/// For a message that comes in every tick, where an endless loop would cost the limit sixty times a second.
pub(crate) const MAX_OPERATIONS_EACH_TICK: i64 = 10_000_000;
pub(crate) const MAX_CALL_DEPTH: usize = 200;
pub(crate) const MAX_ITEMS: usize = 1_000_000;
pub(crate) const MAX_TEXT_BYTES: usize = 4 << 20;
/// How deep a value may nest to be compared or printed.
pub(crate) const MAX_VALUE_DEPTH: usize = 128;

/// Allocating a text, an array or a closure.
pub(crate) const ALLOCATION_COST: usize = 14;
pub(crate) const ITEM_COST: usize = 4;
/// A map's first node holds eleven members.
pub(crate) const MAP_COST: usize = 100;
pub(crate) const MEMBER_COST: usize = 16;
pub(crate) const TEXT_BYTES_PER_OPERATION: usize = 4;

impl ScriptCall<'_, '_> {
    /// Counts work toward the call's limit. A function whose time grows with its arguments calls this first.
    #[inline]
    pub fn spend(&mut self, operations: usize) -> ScriptResult<()> {
        self.fuel -= operations.min(i32::MAX as usize) as i64;
        if self.fuel < 0 { Err(Failure::OutOfFuel.into()) } else { Ok(()) }
    }

    /// Pays for `added` more items in an array that has `len`.
    #[inline]
    pub(crate) fn grow_items(&mut self, len: usize, added: usize) -> ScriptResult<()> {
        if len.saturating_add(added) > MAX_ITEMS {
            return Err(Failure::TooManyItems(MAX_ITEMS).into());
        }
        self.spend(added * ITEM_COST)
    }

    /// Pays for `added` more members in a map that has `len`.
    pub(crate) fn grow_members(&mut self, len: usize, added: usize) -> ScriptResult<()> {
        self.grow_items(len, added)?;
        self.spend(added * MEMBER_COST)
    }

    /// Pays for `added` more bytes in a text that has `len`.
    pub(crate) fn grow_text(&mut self, len: usize, added: usize) -> ScriptResult<()> {
        if len.saturating_add(added) > MAX_TEXT_BYTES {
            return Err(Failure::TextTooLong(MAX_TEXT_BYTES).into());
        }
        self.spend(added / TEXT_BYTES_PER_OPERATION)
    }

    /// Pays for a value, if it is new. Its items are not counted, since they are shared or paid for already.
    #[inline(always)]
    pub(crate) fn pay_for(&mut self, value: ScriptValue) -> ScriptResult {
        if !value.is_inline() {
            self.pay_for_memory(&value)?;
        }
        Ok(value)
    }

    fn pay_for_memory(&mut self, value: &ScriptValue) -> ScriptResult<()> {
        match value {
            ScriptValue::Text(text) if Arc::strong_count(text) == 1 => {
                self.grow_text(0, text.len())?;
                self.spend(ALLOCATION_COST)?;
            }
            ScriptValue::Array(items) if Arc::strong_count(items) == 1 => {
                self.grow_items(0, items.len())?;
                self.spend(ALLOCATION_COST)?;
            }
            ScriptValue::Map(members) if Arc::strong_count(members) == 1 => {
                self.grow_members(0, members.len())?;
                self.spend(MAP_COST)?;
            }
            ScriptValue::Range(_) | ScriptValue::Function(_) => self.spend(ALLOCATION_COST)?,
            _ => {}
        }
        Ok(())
    }

    /// The items of an array. One that the game stores is converted.
    pub fn items(&mut self, array: &ScriptValue) -> ScriptResult<Arc<ScriptArray>> {
        match array {
            ScriptValue::Array(items) => Ok(items.clone()),
            ScriptValue::List(list) => {
                self.spend(ALLOCATION_COST + list.len() * ITEM_COST)?;
                let items = list.iter().map(|item| self.load_copy(item)).collect::<ScriptResult<_>>()?;
                Ok(Arc::new(ScriptArray(items)))
            }
            other => Err(Failure::Expected { expected: ValueKind::Array.describe(), found: other.describe() }.into()),
        }
    }

    /// The members of a map. One that the game stores is converted.
    pub fn members(&mut self, map: &ScriptValue) -> ScriptResult<Arc<ScriptMap>> {
        match map {
            ScriptValue::Map(members) => Ok(members.clone()),
            ScriptValue::Record(record) => {
                self.spend(MAP_COST + record.len() * MEMBER_COST)?;
                let members = record.iter().map(|(name, value)| Ok((name.clone(), self.load_copy(value)?)));
                Ok(Arc::new(ScriptMap(members.collect::<ScriptResult<_>>()?)))
            }
            other => Err(Failure::Expected { expected: ValueKind::Map.describe(), found: other.describe() }.into()),
        }
    }

    /// The items of an array, to change. They are copied if another value shares them.
    #[inline]
    pub(crate) fn items_mut<'v>(&mut self, array: &'v mut ScriptValue) -> ScriptResult<&'v mut Vec<ScriptValue>> {
        match array {
            ScriptValue::Array(items) => {
                if Arc::strong_count(items) > 1 {
                    self.spend(ALLOCATION_COST + items.len() * ITEM_COST)?;
                }
                Ok(&mut Arc::make_mut(items).0)
            }
            _ => self.convert_items(array),
        }
    }

    #[cold]
    fn convert_items<'v>(&mut self, array: &'v mut ScriptValue) -> ScriptResult<&'v mut Vec<ScriptValue>> {
        *array = ScriptValue::Array(self.items(array)?);
        self.items_mut(array)
    }

    /// The members of a map, to change. They are copied if another value shares them.
    pub(crate) fn members_mut<'v>(&mut self, map: &'v mut ScriptValue) -> ScriptResult<&'v mut ScriptMap> {
        match map {
            ScriptValue::Map(members) => {
                if Arc::strong_count(members) > 1 {
                    self.spend(MAP_COST + members.len() * MEMBER_COST)?;
                }
                Ok(Arc::make_mut(members))
            }
            _ => {
                *map = ScriptValue::Map(self.members(map)?);
                self.members_mut(map)
            }
        }
    }
}
