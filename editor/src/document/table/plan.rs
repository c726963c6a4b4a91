//! What a table would change. The changes are worked out first, so that the warnings can be shown before they apply.

use std::collections::BTreeMap;
use std::fmt::Display;

use weft_engine::content::DecimalMarks;
use weft_engine::prelude::*;

use super::cells::{needs_formula_guard, parse_bool, parse_cell};
use super::column::MatrixColumn;
use crate::document::edits::Draft;
use crate::document::error::{Edited, TableError};
use crate::document::model::{EditSubject, Model, Presence};

/// The cells that would be written, and warnings about the cells that are left out.
#[derive(Clone, Default)]
pub struct TablePlan {
    /// The cells that change, each with its new value.
    pub writes: Vec<(EditSubject, MatrixColumn, Value)>,
    /// What is left out or ambiguous, in words for a designer.
    pub warnings: Vec<String>,
    /// Cells that would inherit a written value although the text gives them their old value. Each has a warning.
    pub inheriting_cells: Vec<(EditSubject, MatrixColumn, Value)>,
    unchanged: Vec<(EditSubject, MatrixColumn, Value)>,
}

impl TablePlan {
    /// Plans to write a parsed value to a cell, or warns of the error.
    pub(super) fn add(
        &mut self,
        model: &Model,
        row: &EditSubject,
        column: &MatrixColumn,
        value: Result<Value, impl Display>,
    ) {
        match value {
            Ok(value) => self.add_value(model, row, column, value),
            Err(cause) => self.warnings.push(format!("{}, {column}: {cause}", model.label(row))),
        }
    }

    /// Plans to write a value to a cell.
    pub(super) fn add_value(&mut self, model: &Model, row: &EditSubject, column: &MatrixColumn, value: Value) {
        // A cell that has the value already is left alone, or a round trip would turn inherited values into overrides.
        let current = model.spec(row).and_then(|spec| column.read(&spec));
        let is_unchanged = current.is_some_and(|current| current.to_json() == value.to_json());
        let cells = if is_unchanged { &mut self.unchanged } else { &mut self.writes };
        cells.push((row.clone(), column.clone(), value));
    }

    /// Plans to write a text to a cell. An empty text is skipped, unless the field can be empty.
    pub(super) fn add_text(
        &mut self,
        model: &Model,
        row: &EditSubject,
        column: &MatrixColumn,
        text: &str,
        marks: DecimalMarks,
    ) {
        let text = text.strip_prefix('\'').filter(|rest| needs_formula_guard(rest)).unwrap_or(text);
        let has_component = model.spec(row).is_some_and(|spec| spec.component(&column.component).is_some());
        let can_be_empty =
            |field: &FieldSchema| has_component && (field.ty == FieldType::Text || field.ty.zero() == Value::Null);
        match column.schema(&model.schemas) {
            field if text.trim().is_empty() && !field.as_ref().is_some_and(can_be_empty) => {}
            Some(_)
                if model
                    .schemas
                    .get(&column.component)
                    .is_some_and(|schema| matches!(model.layers(row).presence(schema), Presence::Removed(_))) =>
            {
                self.add(model, row, column, Err(TableError::ComponentRemoved(column.component.clone())));
            }
            Some(field) => self.add(model, row, column, parse_cell(model, &row.scope, &field, text, marks)),
            None => self.add(model, row, column, parse_bool(text).map(Value::Bool)),
        }
    }

    /// Warns of each cell that would inherit another value than the text gives it.
    pub(super) fn with_inheritance_warnings(mut self, model: &Model) -> Self {
        let written: BTreeMap<_, _> = self.writes.iter().map(|(row, column, value)| ((row, column), value)).collect();
        for (row, column, value) in std::mem::take(&mut self.unchanged) {
            let layers = model.layers(&row);
            let schema = model.schemas.get(&column.component);
            let field = column.schema(&model.schemas);
            let Some(source) = schema.zip(field).map(|(schema, field)| layers.source(schema, &field)) else { continue };
            let layer_count = layers
                .all
                .iter()
                .position(|layer| Some(&layer.owner) == source)
                .map_or(layers.all.len(), |index| index + 1);
            if let Some((provider, new)) = layers.all[..layer_count]
                .iter()
                .find_map(|layer| Some((&layer.owner, written.get(&(&layer.owner, &column))?)))
            {
                self.warnings.push(format!(
                    "{}, {column}: it would follow {provider} to {new}, but the text has {value}",
                    model.label(&row)
                ));
                self.inheriting_cells.push((row, column, value));
            }
        }
        self
    }

    /// Makes the planned writes.
    pub fn apply(&self, draft: &mut Draft) -> Edited {
        let (mut presences, fields): (Vec<_>, Vec<_>) =
            self.writes.iter().partition(|(_, column, _)| column.field.is_none());
        // Components go from the right, since a component's column follows the columns of its requirements.
        presences.reverse();
        let mut last = None;
        for (row, column, value) in presences.into_iter().chain(fields) {
            // A second write to one field, or to a row's set of components, must see the first write.
            if last.replace((row, &column.component, &column.field)).is_some_and(|(before, component, field)| {
                before == row && (field.is_none() || (component, field) == (&column.component, &column.field))
            }) {
                draft.refresh();
            }
            match &column.field {
                Some(field) => draft.edit_field(row, &column.component, field, &column.edit(value.clone()))?,
                None if *value == Value::Bool(true) => draft.add_component(row, &column.component)?,
                None => draft.remove_component(row, &column.component)?,
            }
        }
        Ok(())
    }
}
