//! What a table would change. The changes are worked out first, so that the warnings can be shown before they apply.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::fmt::Display;

use weft_engine::content::DecimalMarks;
use weft_engine::prelude::*;

use super::cells::{needs_formula_guard, parse_bool, parse_cell};
use super::column::MatrixColumn;
use crate::document::edits::{Draft, FieldEdit};
use crate::document::error::{Edited, TableError};
use crate::document::model::{EditScope, EditSubject, Model, Presence};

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
        let cells = if has_value(model, row, column, &value) { &mut self.unchanged } else { &mut self.writes };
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

    /// Makes the planned writes. Bases go before the types that extend them, and a cell that has come to its value by
    /// then is left alone, so that it keeps inheriting.
    pub fn apply(&self, draft: &mut Draft) -> Edited {
        let model = draft.model.clone();
        // The writes of one round cannot affect each other, so only rounds need the model to be resolved again.
        let mut rounds = BTreeMap::<_, Vec<_>>::new();
        for write @ (row, column, _) in &self.writes {
            let step = match column.field {
                // A component goes before its requirements, which it brings along and which cannot go while it stays.
                None => {
                    Some((Reverse(model.schemas.missing_requirements([&column.component]).len()), &column.component))
                }
                Some(_) => None,
            };
            rounds.entry((model.generation(row), column.field.is_some(), step, column.axis)).or_default().push(write);
        }
        let mut written_x = BTreeMap::new();
        for round in rounds.values() {
            draft.refresh();
            for (row, column, value) in round {
                // A draft does not hold edits of the running game, so a write of y must bring a new x along.
                let vector = (row, &column.component, &column.field);
                let edit = match (column.axis, value.as_number(), written_x.get(&vector)) {
                    (Some(1), Some(y), Some(x)) => FieldEdit::set(Value::Vec2(Vec2::new(*x, y as f32))),
                    _ => column.edit(value.clone()),
                };
                if let (Some(0), Some(x)) = (column.axis, value.as_number()) {
                    written_x.insert(vector, x as f32);
                }
                // An earlier round may have given the entity its first id.
                let is_readdressed = matches!(row.scope, EditScope::World(_)) && draft.model.spec(row).is_none();
                let row = &if is_readdressed { draft.ensure_id(row)? } else { row.clone() };
                match &column.field {
                    _ if has_value(&draft.model, row, column, value) => {}
                    Some(field) => draft.edit_field(row, &column.component, field, &edit)?,
                    None if *value == Value::Bool(true) => draft.add_component(row, &column.component)?,
                    None => draft.remove_component(row, &column.component)?,
                }
            }
        }
        Ok(())
    }
}

fn has_value(model: &Model, row: &EditSubject, column: &MatrixColumn, value: &Value) -> bool {
    model.spec(row).and_then(|spec| column.read(&spec)).is_some_and(|current| current.to_json() == value.to_json())
}
