//! Reads and writes the fields of a column whose row type is erased.

use std::any::TypeId;
use std::mem::ManuallyDrop;
use std::sync::Arc;

use super::column::{AnyColumn, Column};
use crate::schema::{Component, Record, Scalar, Schema, Value};

/// A column that content and tools reach by its schema's name.
#[derive(Clone)]
pub struct NamedColumn {
    pub schema: Arc<Schema>,
    pub column: usize,
    pub access: ColumnAccess,
}

/// How a component's column is made, and how its rows are converted to and from [`Value`]s.
#[derive(Clone, Copy)]
pub struct ColumnAccess(pub(in crate::ecs) Option<RustRows>);

/// The functions for the column of one Rust type.
#[derive(Clone, Copy)]
pub struct RustRows {
    pub row_type: TypeId,
    pub new_column: fn() -> Box<dyn AnyColumn>,
    get: fn(&dyn AnyColumn, u32, usize) -> Option<Value>,
    set: fn(&mut dyn AnyColumn, u32, usize, Value) -> Option<()>,
    get_scalar: fn(&dyn AnyColumn, u32, usize) -> Option<Scalar>,
    set_scalar: fn(&mut dyn AnyColumn, u32, usize, Scalar) -> Option<()>,
    insert: fn(&mut dyn AnyColumn, u32, &Record) -> Option<()>,
}

impl ColumnAccess {
    /// For a component that is defined in JSON, which gets a column for each field.
    pub const RECORDS: Self = Self(None);

    /// For a component that is written in Rust.
    pub fn of<C: Component>() -> Self {
        Self(Some(RustRows {
            row_type: TypeId::of::<C>(),
            new_column: || Box::new(Column::<C>::default()),
            get: |column, row, field| Some(column.typed::<C>()?.get(row)?.field(field)),
            set: |column, row, field, value| {
                column.typed_mut::<C>()?.get_mut(row).map(|row| row.set_field(field, &value))
            },
            // A scalar owns no memory, and with no drop its `Value` is optimised away.
            get_scalar: |column, row, field| ManuallyDrop::new(column.typed::<C>()?.get(row)?.field(field)).as_scalar(),
            set_scalar: |column, row, field, value| {
                column.typed_mut::<C>()?.get_mut(row).map(|row| row.set_field(field, &ManuallyDrop::new(value.into())))
            },
            insert: |column, row, record| column.typed_mut().map(|column| column.insert(row, C::from_record(record))),
        }))
    }

    #[inline]
    pub(in crate::ecs) fn get(&self, column: &dyn AnyColumn, row: u32, field: usize) -> Option<Value> {
        match &self.0 {
            Some(rust) => (rust.get)(column, row, field),
            None => column.record_field(row, field),
        }
    }

    #[inline]
    pub(in crate::ecs) fn set(&self, column: &mut dyn AnyColumn, row: u32, field: usize, value: Value) -> Option<()> {
        match &self.0 {
            Some(rust) => (rust.set)(column, row, field, value),
            None => column.set_record_field(row, field, value),
        }
    }

    #[inline]
    pub(in crate::ecs) fn get_scalar(&self, column: &dyn AnyColumn, row: u32, field: usize) -> Option<Scalar> {
        match &self.0 {
            Some(rust) => (rust.get_scalar)(column, row, field),
            None => column.record_scalar(row, field),
        }
    }

    #[inline]
    pub(in crate::ecs) fn set_scalar(
        &self,
        column: &mut dyn AnyColumn,
        row: u32,
        field: usize,
        value: Scalar,
    ) -> Option<()> {
        match &self.0 {
            Some(rust) => (rust.set_scalar)(column, row, field, value),
            None => column.set_record_scalar(row, field, value),
        }
    }

    pub(in crate::ecs) fn insert(&self, column: &mut dyn AnyColumn, row: u32, record: &Record) -> Option<()> {
        match &self.0 {
            Some(rust) => (rust.insert)(column, row, record),
            None => column.records_mut().map(|column| column.insert(row, record)),
        }
    }
}
