//! Which rows and columns the matrix has, and how wide each is.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::prelude::{FieldType, Name, Value};

use crate::document::{Column, Model, Scope, Subject, cell_text};
use crate::panels::gallery::Filter;
use crate::workspace::Workspace;

/// Enough for the widest letters of the interface's font, on average.
const LETTER_WIDTH: f32 = 6.6;

/// The designer's choices.
#[derive(Clone, Default, PartialEq)]
pub struct Shown {
    pub has_instances: bool,
    pub filter: Filter,
    pub tag: Option<Name>,
    pub hides_empty: bool,
    pub open: BTreeSet<Name>,
    pub sorting: Option<Sorting>,
}

/// The order is fixed when it is asked for, so that a row does not jump away while it is edited.
#[derive(Clone, PartialEq)]
pub struct Sorting {
    pub column: Column,
    pub is_falling: bool,
    ranks: Arc<BTreeMap<Subject, usize>>,
}

impl Sorting {
    pub fn new(model: &Model, rows: &[Subject], column: &Column, is_falling: bool) -> Self {
        let mut keyed: Vec<_> =
            rows.iter().map(|row| (model.spec(row).and_then(|spec| column.read(&spec)), row)).collect();
        let compare = |one: &Value, other: &Value| match one.as_number().zip(other.as_number()) {
            Some((one, other)) => one.total_cmp(&other),
            None => cell_text(one).to_lowercase().cmp(&cell_text(other).to_lowercase()),
        };
        keyed.sort_by(|(one, _), (other, _)| match (one, other) {
            (Some(one), Some(other)) => {
                if is_falling {
                    compare(other, one)
                } else {
                    compare(one, other)
                }
            }
            (None, None) => Ordering::Equal,
            _ => other.is_some().cmp(&one.is_some()),
        });
        Self {
            column: column.clone(),
            is_falling,
            ranks: Arc::new(keyed.into_iter().enumerate().map(|(rank, (_, row))| (row.clone(), rank)).collect()),
        }
    }
}

#[derive(Default)]
pub struct Sheet {
    pub rows: Vec<Subject>,
    /// How far each row is indented.
    pub depths: Vec<usize>,
    pub columns: Vec<Column>,
    /// The left edge of each column, and then the right edge of the last.
    pub edges: Vec<f32>,
    source: Option<(Arc<Model>, Scope, Shown)>,
}

/// Types do not change as a game runs, so their rows need not follow it.
fn source(workspace: &Workspace, shown: &Shown) -> Arc<Model> {
    if shown.has_instances { workspace.model() } else { workspace.project.model().clone() }
}

impl Sheet {
    pub fn is_current(&self, workspace: &Workspace, shown: &Shown) -> bool {
        self.source.as_ref().is_some_and(|(model, scope, known)| {
            Arc::ptr_eq(model, &source(workspace, shown)) && *scope == workspace.listed_scope() && known == shown
        })
    }

    pub fn new(workspace: &Workspace, shown: &Shown) -> Self {
        let (model, scope) = (source(workspace, shown), workspace.listed_scope());
        let (rows, depths): (Vec<_>, Vec<_>) = rows(&model, &scope, shown).into_iter().unzip();
        let specs: Vec<_> = rows.iter().filter(|_| shown.hides_empty).filter_map(|row| model.spec(row)).collect();
        let used: BTreeSet<_> = specs.iter().flat_map(|spec| &spec.components).map(|(name, _)| name).collect();
        let is_kept = |name: &Name| {
            !shown.hides_empty
                || used.contains(name)
                || workspace.inspected.as_ref().is_some_and(|symbol| symbol.name == *name)
        };
        let (mut columns, mut edges) = (Vec::new(), vec![0.0]);
        for schema in model
            .schemas
            .grouped()
            .into_iter()
            .flat_map(|(_, members)| members)
            .filter(|schema| !schema.is_abstract && is_kept(&schema.name))
        {
            for column in std::iter::once(Column::of_component(&schema.name))
                .chain(Column::of_fields(schema).filter(|_| shown.open.contains(&schema.name)))
            {
                edges.push(edges[edges.len() - 1] + width(&model, &column).round());
                columns.push(column);
            }
        }
        Self { rows, depths, columns, edges, source: Some((model, scope, shown.clone())) }
    }
}

/// What stands over a column.
pub fn heading(column: &Column) -> String {
    column
        .field
        .as_ref()
        .map_or(column.component.to_string(), |_| column.to_string().split_off(column.component.len() + 1))
}

fn width(model: &Model, column: &Column) -> f32 {
    let least = match column.schema(&model.schemas).map(|field| field.ty) {
        None | Some(FieldType::Bool) => 44.0,
        Some(FieldType::Int | FieldType::Float) => 56.0,
        Some(FieldType::Enum(_) | FieldType::Color) => 88.0,
        Some(_) => 128.0,
    };
    (heading(column).len() as f32 * LETTER_WIDTH + 27.0).max(least)
}

fn rows(model: &Model, scope: &Scope, shown: &Shown) -> Vec<(Subject, usize)> {
    let mut rows: Vec<_> = match shown.has_instances {
        true => model.specs(scope).keys().map(|id| (scope.subject(id), id.matches('/').count())).collect(),
        false => model.type_tree().into_iter().map(|(name, depth)| (Subject::of_type(name), depth)).collect(),
    };
    let wanted = shown.filter.text.to_lowercase();
    let fits = |row: &Subject| {
        let spec = model.spec(row).unwrap_or_default();
        let has_text = [model.label(row), spec.id.clone()]
            .iter()
            .chain(&spec.type_name)
            .any(|name| name.to_lowercase().contains(&wanted));
        has_text
            && spec.type_name.as_deref().unwrap_or_default().starts_with(&shown.filter.folder)
            && shown.tag.as_ref().is_none_or(|tag| spec.tags.contains(tag))
    };
    if shown.filter != Filter::default() || shown.tag.is_some() {
        rows.retain(|(row, _)| fits(row));
    }
    if let Some(sorting) = &shown.sorting {
        rows.iter_mut().for_each(|(_, depth)| *depth = 0);
        rows.sort_by_key(|(row, _)| sorting.ranks.get(row).copied().unwrap_or(usize::MAX));
    }
    rows
}
