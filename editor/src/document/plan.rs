//! What a table would change, worked out first so that all that is unsure about it can be shown.

use std::collections::BTreeMap;

use weft_engine::prelude::*;

use super::cells::{needs_guard, parse_bool, parse_cell};
use super::numbers::Marks;
use super::{Column, Draft, Edited, Model, Presence, Subject};

/// What would be written, and what is left out and why.
#[derive(Clone, Default)]
pub struct Plan {
    pub writes: Vec<(Subject, Column, Value)>,
    pub doubts: Vec<String>,
    /// Cells that inherit a value which is written, while the text gives them the old one. Each is among the doubts.
    pub held_back: Vec<(Subject, Column, Value)>,
    unchanged: Vec<(Subject, Column, Value)>,
}

impl Plan {
    pub(super) fn add(&mut self, model: &Model, row: &Subject, column: &Column, value: Edited<Value>) {
        match value {
            // What a cell holds already is left alone, or a round trip would turn inherited values into overrides.
            Ok(value)
                if model
                    .spec(row)
                    .and_then(|spec| column.read(&spec))
                    .is_some_and(|present| present.to_json() == value.to_json()) =>
            {
                self.unchanged.push((row.clone(), column.clone(), value))
            }
            Ok(value) => self.writes.push((row.clone(), column.clone(), value)),
            Err(cause) => self.doubts.push(format!("{}, {column}: {cause}", model.label(row))),
        }
    }

    pub(super) fn add_text(&mut self, model: &Model, row: &Subject, column: &Column, text: &str, marks: Marks) {
        let text = text.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(text);
        let has_it = model.spec(row).is_some_and(|spec| spec.component(&column.component).is_some());
        let can_be_empty =
            |field: &FieldSchema| has_it && (field.ty == FieldType::Text || field.ty.zero() == Value::Null);
        match column.schema(&model.schemas) {
            field if text.trim().is_empty() && !field.as_ref().is_some_and(can_be_empty) => {}
            Some(_)
                if model
                    .schemas
                    .get(&column.component)
                    .is_some_and(|schema| matches!(model.layers(row).presence(schema), Presence::Removed(_))) =>
            {
                self.add(
                    model,
                    row,
                    column,
                    Err(format!("this row removes `{}`; bring that back first", column.component)),
                );
            }
            Some(field) => self.add(model, row, column, parse_cell(model, &row.scope, &field, text, marks)),
            None => self.add(model, row, column, parse_bool(text).map(Value::Bool)),
        }
    }

    /// Names the cells that would follow a type to another value than the text has for them.
    pub(super) fn with_heirs_named(mut self, model: &Model) -> Self {
        let written: BTreeMap<_, _> = self.writes.iter().map(|(row, column, value)| ((row, column), value)).collect();
        for (row, column, value) in std::mem::take(&mut self.unchanged) {
            let (layers, schema, field) =
                (model.layers(&row), model.schemas.get(&column.component), column.schema(&model.schemas));
            let Some(source) = schema.zip(field).map(|(schema, field)| layers.source(schema, &field)) else { continue };
            let reach =
                layers.all.iter().position(|layer| Some(&layer.owner) == source).map_or(layers.all.len(), |at| at + 1);
            if let Some((giver, new)) = layers.all[..reach]
                .iter()
                .find_map(|layer| Some((&layer.owner, written.get(&(&layer.owner, &column))?)))
            {
                self.doubts.push(format!(
                    "{}, {column}: it would follow {giver} to {new}, but the text has {value}",
                    model.label(&row)
                ));
                self.held_back.push((row, column, value));
            }
        }
        self
    }

    pub fn apply(&self, draft: &mut Draft) -> Edited {
        let (mut presences, fields): (Vec<_>, Vec<_>) =
            self.writes.iter().partition(|(_, column, _)| column.field.is_none());
        // From the right, since a component stands after those that it needs.
        presences.reverse();
        let mut last = None;
        for (row, column, value) in presences.into_iter().chain(fields) {
            // A second write to one field, or to which components a row has, must see the first.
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
