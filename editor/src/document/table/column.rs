//! The columns of the matrix, and how each reads and edits an entity.

use std::fmt;

use serde::{Deserialize, Serialize};
use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use crate::document::edits::{Draft, FieldChange, FieldEdit};
use crate::document::error::Edited;
use crate::document::model::EditSubject;

/// A column of the matrix: a component, one of its fields, or one axis of a vector.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct MatrixColumn {
    pub component: Name,
    pub field: Option<Name>,
    pub axis: Option<usize>,
}

impl fmt::Display for MatrixColumn {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.component)?;
        if let Some(field) = &self.field {
            write!(out, ".{field}")?;
        }
        if let Some(axis) = self.axis {
            out.write_str([".x", ".y"][axis])?;
        }
        Ok(())
    }
}

impl MatrixColumn {
    /// The column that shows whether each row has a component.
    pub fn of_component(name: &Name) -> Self {
        Self { component: name.clone(), field: None, axis: None }
    }

    /// The columns that a component expands into.
    pub fn of_fields(schema: &Schema) -> impl Iterator<Item = Self> {
        schema.fields.iter().filter(|field| !field.runtime).flat_map(|field| {
            let axes: &[_] = if field.ty == FieldType::Vec2 { &[Some(0), Some(1)] } else { &[None] };
            axes.iter().map(|axis| Self {
                component: schema.name.clone(),
                field: Some(field.name.clone()),
                axis: *axis,
            })
        })
    }

    /// Whether `schemas` have this column under these very names.
    pub fn exists(&self, schemas: &Schemas) -> bool {
        schemas.get_full(&self.component).is_some_and(|(_, schema)| {
            *self == Self::of_component(&schema.name) || Self::of_fields(schema).any(|column| column == *self)
        })
    }

    /// The schema of the column's cells. An axis is a float with its vector's bounds. `None` for a component's column.
    pub fn schema(&self, schemas: &Schemas) -> Option<FieldSchema> {
        let mut field = schemas.get(&self.component)?.field(self.field.as_ref()?)?.1.clone();
        if self.axis.is_some() {
            field.ty = FieldType::Float;
        }
        Some(field)
    }

    /// The value of a field or an axis. For a component's column, whether the entity has the component.
    pub fn read(&self, spec: &EntitySpec) -> Option<Value> {
        let Some(field) = &self.field else { return Some(Value::Bool(spec.component(&self.component).is_some())) };
        let whole = spec.component(&self.component)?.get(field)?;
        self.axis.map_or_else(|| Some(whole.clone()), |axis| whole.part(["x", "y"][axis]))
    }

    /// The edit that sets a cell of this column to `value`.
    pub fn edit(&self, value: Value) -> FieldEdit {
        FieldEdit { path: self.axis.map(Into::into).into_iter().collect(), change: FieldChange::Set(value) }
    }
}

impl Draft {
    /// Gives one axis of a vector its inherited value. The whole override goes if the other axis is as inherited too.
    pub fn revert_axis(&mut self, subject: &EditSubject, column: &MatrixColumn) -> Edited {
        let (Some(field), Some(before)) = (&column.field, self.model.spec(subject)) else { return Ok(()) };
        self.revert_field(subject, &column.component, field)?;
        self.refresh();
        let other_axis = MatrixColumn { axis: column.axis.map(|axis| 1 - axis), ..column.clone() };
        let inherited = self.model.spec(subject).and_then(|reverted| other_axis.read(&reverted));
        if let Some(kept) = other_axis.read(&before)
            && inherited.as_ref() != Some(&kept)
        {
            self.edit_field(subject, &column.component, field, &other_axis.edit(kept))?;
        }
        Ok(())
    }
}
