//! The rows of a component that is defined in JSON: one column for each field, with small values unboxed.

use std::any::Any;

use glam::Vec2;

use super::column::{AnyColumn, Column};
use super::{BitSet, ChangeReader};
use crate::schema::{Color, Entity, FieldType, Record, Schema, Value};

#[derive(Clone)]
pub struct RecordColumn {
    /// Which entities have the component, and which of them changed.
    rows: Column<()>,
    /// In the schema's order. Each holds the same entities as `rows`.
    fields: Vec<FieldColumn>,
}

#[derive(Clone)]
enum FieldColumn {
    Bool(Column<bool>),
    Int(Column<i64>),
    Float(Column<f32>),
    Vec2(Column<Vec2>),
    Color(Column<[u8; 4]>),
    Entity(Column<Option<Entity>>),
    Boxed(Column<Value>),
}

/// Evaluates `$body` with `$column` bound to the typed column, whichever that is.
macro_rules! with_column {
    ($field:expr, $column:ident => $body:expr) => {
        match $field {
            FieldColumn::Bool($column) => $body,
            FieldColumn::Int($column) => $body,
            FieldColumn::Float($column) => $body,
            FieldColumn::Vec2($column) => $body,
            FieldColumn::Color($column) => $body,
            FieldColumn::Entity($column) => $body,
            FieldColumn::Boxed($column) => $body,
        }
    };
}

impl RecordColumn {
    pub fn new(schema: &Schema) -> Self {
        Self {
            rows: Column::default(),
            fields: schema.fields.iter().map(|field| FieldColumn::new(&field.ty)).collect(),
        }
    }

    /// A member that `record` lacks is stored as null.
    pub fn insert(&mut self, index: u32, record: &Record) {
        self.rows.insert(index, ());
        for (position, field) in self.fields.iter_mut().enumerate() {
            field.insert(index, record.at(position).cloned().unwrap_or_default());
        }
    }

    /// The field's value where it lies, unless the field is stored unboxed.
    #[inline]
    pub fn boxed_field_mut(&mut self, index: u32, field: usize) -> Option<&mut Value> {
        let FieldColumn::Boxed(column) = self.fields.get_mut(field)? else { return None };
        self.rows.mark_dirty(index);
        column.get_mut(index)
    }
}

impl FieldColumn {
    fn new(ty: &FieldType) -> Self {
        match ty {
            FieldType::Bool => Self::Bool(Column::default()),
            FieldType::Int => Self::Int(Column::default()),
            FieldType::Float => Self::Float(Column::default()),
            FieldType::Vec2 => Self::Vec2(Column::default()),
            FieldType::Color => Self::Color(Column::default()),
            FieldType::Entity => Self::Entity(Column::default()),
            _ => Self::Boxed(Column::default()),
        }
    }

    #[inline]
    fn get(&self, index: u32) -> Option<Value> {
        Some(match self {
            Self::Bool(column) => Value::Bool(*column.get(index)?),
            Self::Int(column) => Value::Int(*column.get(index)?),
            Self::Float(column) => Value::Float(*column.get(index)?),
            Self::Vec2(column) => Value::Vec2(*column.get(index)?),
            Self::Color(column) => Value::Color(Color(*column.get(index)?)),
            Self::Entity(column) => column.get(index)?.map_or(Value::Null, Value::Entity),
            Self::Boxed(column) => column.get(index)?.clone(),
        })
    }

    #[inline]
    fn insert(&mut self, index: u32, value: Value) {
        match (&mut *self, value) {
            (Self::Bool(column), Value::Bool(value)) => column.insert(index, value),
            (Self::Int(column), Value::Int(number)) => column.insert(index, number),
            (Self::Float(column), Value::Float(number)) => column.insert(index, number),
            (Self::Vec2(column), Value::Vec2(vector)) => column.insert(index, vector),
            (Self::Color(column), Value::Color(color)) => column.insert(index, color.0),
            (Self::Entity(column), Value::Entity(entity)) => column.insert(index, Some(entity)),
            (Self::Entity(column), Value::Null) => column.insert(index, None),
            (Self::Boxed(column), value) => column.insert(index, value),
            (_, value) => self.box_and_insert(index, value),
        }
    }

    /// A plugin may insert a record that does not follow the schema, and must read back what it wrote.
    #[cold]
    fn box_and_insert(&mut self, index: u32, value: Value) {
        let mut boxed = Column::default();
        for held in self.erased().holders().iter() {
            boxed.insert(held, self.get(held).unwrap_or_default());
        }
        boxed.insert(index, value);
        *self = Self::Boxed(boxed);
    }

    fn erased(&self) -> &dyn AnyColumn {
        with_column!(self, column => column)
    }

    fn erased_mut(&mut self) -> &mut dyn AnyColumn {
        with_column!(self, column => column)
    }

    fn packed(&mut self) -> Self {
        match self {
            Self::Bool(column) => Self::Bool(column.packed()),
            Self::Int(column) => Self::Int(column.packed()),
            Self::Float(column) => Self::Float(column.packed()),
            Self::Vec2(column) => Self::Vec2(column.packed()),
            Self::Color(column) => Self::Color(column.packed()),
            Self::Entity(column) => Self::Entity(column.packed()),
            Self::Boxed(column) => Self::Boxed(column.packed()),
        }
    }
}

impl AnyColumn for RecordColumn {
    fn boxed_clone(&self) -> Box<dyn AnyColumn> {
        Box::new(self.clone())
    }

    fn holds(&self, index: u32) -> bool {
        self.rows.contains(index)
    }

    fn discard(&mut self, index: u32) -> bool {
        if !self.rows.remove(index) {
            return false;
        }
        for field in &mut self.fields {
            with_column!(field, column => column.remove(index));
        }
        true
    }

    fn holders(&self) -> BitSet {
        self.rows.holders()
    }

    fn holders_in_word(&self, word: usize) -> usize {
        self.rows.mask_word(word)
    }

    fn take_changed(&mut self, reader: ChangeReader) -> BitSet {
        self.rows.take_changed(reader)
    }

    fn pack(&mut self) -> Box<dyn AnyColumn> {
        Box::new(Self { rows: self.rows.packed(), fields: self.fields.iter_mut().map(FieldColumn::packed).collect() })
    }

    fn unpack(&mut self, recycled: Option<&mut dyn AnyColumn>) {
        let mut recycled = recycled.and_then(<dyn AnyColumn>::records_mut).into_iter().flat_map(|old| &mut old.fields);
        self.rows.unpack(None);
        for field in &mut self.fields {
            field.erased_mut().unpack(recycled.next().map(FieldColumn::erased_mut));
        }
    }

    fn unshared_bytes(&self, earlier: Option<&dyn AnyColumn>) -> usize {
        let earlier = earlier.and_then(|earlier| (earlier as &dyn Any).downcast_ref::<Self>());
        let mut earlier_fields = earlier.into_iter().flat_map(|earlier| &earlier.fields).map(FieldColumn::erased);
        let fields = self.fields.iter().map(|field| field.erased().unshared_bytes(earlier_fields.next()));
        self.rows.unshared_bytes(None) + fields.sum::<usize>()
    }

    fn record_field(&self, index: u32, field: usize) -> Option<Value> {
        self.fields.get(field)?.get(index)
    }

    fn set_record_field(&mut self, index: u32, field: usize, value: Value) -> Option<()> {
        let field = self.fields.get_mut(field)?;
        self.rows.mark_dirty(index).then(|| field.insert(index, value))
    }
}

impl dyn AnyColumn {
    #[inline]
    pub(in crate::ecs) fn records_mut(&mut self) -> Option<&mut RecordColumn> {
        (self as &mut dyn Any).downcast_mut()
    }
}
