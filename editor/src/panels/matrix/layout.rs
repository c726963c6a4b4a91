//! The rows and columns that a view gives. A column that has been shown stays until the rows are filtered anew, so
//! that nothing moves under the pointer when its last cell is cleared.

use std::cell::OnceCell;
use std::collections::BTreeSet;
use std::ops::RangeInclusive;
use std::sync::Arc;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::{FieldSchema, Name, Schema};

use super::rows::{MatrixRow, RowRanks, instance_row, list_rows};
use crate::document::{EditScope, EditSubject, MatrixColumn, Model};
use crate::workspace::{MatrixView, RowFilter, Workspace};

/// What a column's cells are drawn from.
pub struct ColumnFacts {
    pub schema: Arc<Schema>,
    pub field: Option<FieldSchema>,
    /// The smallest and the largest number, found when the column is first shaded.
    span: OnceCell<Option<RangeInclusive<f64>>>,
}

/// The rows and columns for one model and one view.
#[derive(Default)]
pub struct MatrixLayout {
    pub rows: Vec<EditSubject>,
    /// How far each row is indented.
    pub depths: Vec<usize>,
    pub columns: Vec<MatrixColumn>,
    /// One for each column.
    pub facts: Vec<ColumnFacts>,
    /// The index of the first pinned column. They come last.
    pub first_pinned: usize,
    ranks: Option<RowRanks>,
    /// The components that have a column unless they are hidden.
    kept: BTreeSet<Name>,
    /// The components that were made while the project has been open.
    made: BTreeSet<Name>,
    has_new_columns: bool,
    source: Option<(Arc<Model>, EditScope, MatrixView)>,
}

/// The model that the rows come from. Types do not change as a game runs, so type rows skip the live model.
fn source(workspace: &Workspace, filter: &RowFilter) -> Arc<Model> {
    if filter.has_instances { workspace.model() } else { workspace.project().model().clone() }
}

/// Whether both have the very same types and components, as after an edit of a world.
fn have_same_types(one: &Model, other: &Model) -> bool {
    Arc::ptr_eq(&one.schemas, &other.schemas)
        && one.types.len() == other.types.len()
        && one.types.values().zip(other.types.values()).all(|(one, other)| Arc::ptr_eq(one, other))
}

impl MatrixLayout {
    /// Whether the layout is what the present model, scope and view would give.
    pub fn is_current(&self, workspace: &Workspace) -> bool {
        let view = &workspace.views().matrix.current;
        let Some((known_model, scope, known_view)) = &self.source else { return false };
        let model = source(workspace, &view.rows);
        let has_same_rows = if view.rows.has_instances {
            Arc::ptr_eq(known_model, &model) && *scope == workspace.listed_scope()
        } else {
            Arc::ptr_eq(known_model, &model) || have_same_types(known_model, &model)
        };
        has_same_rows && known_view == view && !self.has_new_columns
    }

    /// Takes over the changes of a world's instances, without listing the others anew. `None` if they have to be.
    pub fn follow_instances(&mut self, workspace: &Workspace) -> Option<()> {
        /// Each row that comes or goes moves all later rows, so beyond this many a new list is cheaper.
        const MAX_SHIFTS: usize = 64;
        let model = workspace.model();
        let (known, scope, view) = self.source.as_ref().filter(|(known, scope, view)| {
            view.rows.has_instances && *scope == workspace.listed_scope() && Arc::ptr_eq(&known.schemas, &model.schemas)
        })?;
        // A running entity's tags and components change unnoticed.
        let is_blind = *scope == EditScope::Live && (view.rows.tag.is_some() || view.rows.component.is_some());
        if Arc::ptr_eq(known, &model) || is_blind {
            return None;
        }
        let (old, new) = (known.specs(scope), model.specs(scope));
        let row_in = |model, spec: Option<&Arc<_>>| instance_row(model, scope, &view.rows, spec?);
        let mut shifts = Vec::new();
        for rank in new.changed_ranks(&old) {
            let [before, after] = [row_in(known, old.at(rank)), row_in(&model, new.at(rank))];
            let mut components = after.iter().flat_map(|row| &row.spec.components);
            let [was, is] = [&before, &after].map(|row| row.as_ref().map(|row| (&row.subject, row.depth)));
            // An order or a search of the numbered labels can make one change move any row.
            let is_local =
                was == is || self.ranks.is_none() && view.rows.path.text.is_empty() && shifts.len() < MAX_SHIFTS;
            if !is_local || !components.all(|(name, _)| self.kept.contains(name)) {
                return None;
            } else if was != is {
                shifts.push((rank, before.is_some(), after));
            }
        }
        // From the end, so that the rows before each change are still those of the old version.
        let mut end = self.rows.len();
        for (rank, had_row, after) in shifts.into_iter().rev() {
            end = self.rows[..end].partition_point(|row| old.rank_of(&row.id) < Some(rank));
            let replaced = end..end + usize::from(had_row);
            self.depths.splice(replaced.clone(), after.as_ref().map(|row| row.depth));
            self.rows.splice(replaced, after.map(|row| row.subject));
        }
        for facts in &mut self.facts {
            facts.span.take();
        }
        self.source.as_mut().map(|(known, ..)| *known = model)
    }

    /// Whether a type has come since this layout was made.
    pub fn lacks_type(&self, name: &str) -> bool {
        self.source.as_ref().is_some_and(|(model, ..)| !model.types.contains_key(name))
    }

    /// Whether a component has a column, unless that is hidden.
    pub fn has_column(&self, component: &str) -> bool {
        self.kept.contains(component) || self.source.as_ref().is_some_and(|(.., view)| view.shows_all_columns)
    }

    /// Gives a component a column from the next layout on, though no row may have it.
    pub fn keep(&mut self, component: &Name) {
        self.has_new_columns |= self.kept.insert(component.clone());
    }

    /// The layout that follows this one.
    pub fn next(&mut self, workspace: &Workspace) -> Self {
        let view = workspace.views().matrix.current.clone();
        let model = source(workspace, &view.rows);
        let scope = workspace.listed_scope();
        let mut next = Self { made: std::mem::take(&mut self.made), ..Self::default() };
        if let Some((old_model, old_scope, old_view)) = &self.source {
            let names = model.schemas.iter().map(|schema| &schema.name);
            next.made.extend(names.filter(|name| old_model.schemas.get_full(name).is_none()).cloned());
            let has_same_filter = old_view.rows == view.rows && (!view.rows.has_instances || *old_scope == scope);
            if has_same_filter && old_view.shows_all_columns == view.shows_all_columns {
                next.kept = std::mem::take(&mut self.kept);
                next.ranks = self.ranks.take();
            }
        }
        let mut rows = list_rows(&model, &scope, &view.rows);
        next.keep_used(&model, &rows, &view.rows);
        next.list_columns(&model, &view);
        let order = view.order.as_ref().filter(|order| next.columns.contains(&order.column));
        let ranks = next.ranks.take().filter(|ranks| Some(&ranks.order) == order);
        next.ranks = ranks.or_else(|| Some(RowRanks::new(&rows, order?)));
        if let Some(ranks) = &next.ranks {
            ranks.sort(&mut rows);
        }
        for MatrixRow { subject, depth, .. } in rows {
            next.rows.push(subject);
            next.depths.push(depth);
        }
        next.source = Some((model, scope, view));
        next
    }

    fn keep_used(&mut self, model: &Model, rows: &[MatrixRow], filter: &RowFilter) {
        let mut last: &[_] = &[];
        for components in rows.iter().map(|row| &row.spec.components) {
            // Most instances stand in runs of one type.
            if !components.iter().map(|(name, _)| name).eq(last.iter().map(|(name, _): &(Name, _)| name)) {
                self.kept.extend(components.iter().map(|(name, _)| name.clone()));
                last = components;
            }
        }
        self.kept.extend(self.made.iter().cloned());
        if *filter == RowFilter::default() {
            let names = model.schemas.iter().map(|schema| &schema.name);
            self.kept.extend(names.filter(|name| model.component_file(name).is_some()).cloned());
        }
        // A click on a cell also adds these, and must not push the cell aside.
        let required = model.schemas.missing_requirements(&self.kept);
        self.kept.extend(required.into_iter().map(|schema| schema.name.clone()));
    }

    fn list_columns(&mut self, model: &Model, view: &MatrixView) {
        for schema in model.schemas.grouped().into_iter().flat_map(|(_, members)| members) {
            let own = MatrixColumn::of_component(&schema.name);
            let is_wanted = view.shows_all_columns || self.kept.contains(&schema.name);
            if schema.is_abstract || !is_wanted || view.hidden.contains(&own) {
                continue;
            }
            self.push_column(model, own);
            if view.open.contains(&schema.name) {
                let is_in_place =
                    |column: &MatrixColumn| !view.hidden.contains(column) && !view.pinned.contains(column);
                for column in MatrixColumn::of_fields(schema).filter(is_in_place) {
                    self.push_column(model, column);
                }
            }
        }
        self.first_pinned = self.columns.len();
        for column in view.pinned.iter().filter(|column| column.field.is_some() && column.exists(&model.schemas)) {
            if !self.columns.contains(column) {
                self.push_column(model, column.clone());
            }
        }
    }

    fn push_column(&mut self, model: &Model, column: MatrixColumn) {
        if let Some(schema) = model.schemas.get(&column.component).cloned() {
            self.facts.push(ColumnFacts { schema, field: column.schema(&model.schemas), span: OnceCell::new() });
            self.columns.push(column);
        }
    }

    fn specs(&self) -> impl Iterator<Item = Arc<EntitySpec>> {
        self.source.iter().flat_map(|(model, ..)| self.rows.iter().filter_map(|row| model.spec(row)))
    }

    /// Whether any row has a component.
    pub fn is_used(&self, component: &str) -> bool {
        self.specs().any(|spec| spec.component(component).is_some())
    }

    /// Where a number lies between the smallest of its column, at 0, and the largest, at 1. `None` if all are equal.
    pub fn share(&self, column: usize, number: f64) -> Option<f32> {
        let span = self.facts[column].span.get_or_init(|| {
            let numbers = self.specs().filter_map(|spec| self.columns[column].read(&spec)?.as_number());
            let (min, max) =
                numbers.fold((f64::MAX, f64::MIN), |(min, max), number| (min.min(number), max.max(number)));
            (min < max).then_some(min..=max)
        });
        span.as_ref().map(|span| ((number - span.start()) / (span.end() - span.start())).clamp(0.0, 1.0) as f32)
    }
}

/// A column's heading: its component, or its field without the component.
pub fn heading(column: &MatrixColumn) -> String {
    column
        .field
        .as_ref()
        .map_or(column.component.to_string(), |_| column.to_string().split_off(column.component.len() + 1))
}
