//! Reads and writes the fields of a column whose row type is erased.

use std::any::TypeId;
use std::sync::Arc;

use super::column::{AnyColumn, Column};
use crate::schema::{Component, Record, Schema, Value};

/// A column that content and tools reach by its schema's name.
#[derive(Clone)]
pub struct NamedColumn {
    pub schema: Arc<Schema>,
    pub column: usize,
    pub access: ColumnAccess,
}

/// The functions that make a component's column and convert its rows to and from [`Value`]s.
#[derive(Clone, Copy)]
pub struct ColumnAccess {
    /// `None` for records, where each component has a column of its own although the row type is the same.
    pub(in crate::ecs) row_type: Option<TypeId>,
    pub(in crate::ecs) new_column: fn() -> Box<dyn AnyColumn>,
    pub(in crate::ecs) get: fn(&dyn AnyColumn, u32, usize) -> Option<Value>,
    pub(in crate::ecs) set: fn(&mut dyn AnyColumn, u32, usize, Value) -> Option<()>,
    pub(in crate::ecs) insert: fn(&mut dyn AnyColumn, u32, &Record) -> Option<()>,
}

impl ColumnAccess {
    /// For a component that is defined in JSON, whose rows are [`Record`]s.
    pub const RECORDS: Self = Self {
        row_type: None,
        new_column: || Box::new(Column::<Record>::default()),
        get: |column, row, field| column.typed::<Record>()?.get(row)?.at(field).cloned(),
        set: |column, row, field, value| {
            column.typed_mut::<Record>()?.get_mut(row)?.at_mut(field).map(|slot| *slot = value)
        },
        insert: |column, row, record| column.typed_mut().map(|column| column.insert(row, record.clone())),
    };

    /// For a component that is written in Rust.
    pub fn of<C: Component>() -> Self {
        Self {
            row_type: Some(TypeId::of::<C>()),
            new_column: || Box::new(Column::<C>::default()),
            get: |column, row, field| Some(column.typed::<C>()?.get(row)?.field(field)),
            set: |column, row, field, value| {
                column.typed_mut::<C>()?.get_mut(row).map(|row| row.set_field(field, &value))
            },
            insert: |column, row, record| column.typed_mut().map(|column| column.insert(row, C::from_record(record))),
        }
    }
}
