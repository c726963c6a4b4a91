//! Which rows and columns the matrix has, and how wide each is.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::prelude::{FieldType, Name, Value};

use crate::document::{EditScope, EditSubject, MatrixColumn, Model, preview};
use crate::widgets::PathFilter;
use crate::workspace::Workspace;

/// A generous average of the width of a letter in the interface's font, in points.
const LETTER_WIDTH: f32 = 6.6;

/// Which rows and columns the designer has asked for.
#[derive(Clone, Default, PartialEq)]
pub struct MatrixOptions {
    pub has_instances: bool,
    pub filter: PathFilter,
    pub tag: Option<Name>,
    pub hides_empty: bool,
    pub open: BTreeSet<Name>,
    pub sorting: Option<Sorting>,
}

/// An order of rows. It is fixed at the click, so that a row does not jump away while it is edited.
#[derive(Clone, PartialEq)]
pub struct Sorting {
    pub column: MatrixColumn,
    pub is_descending: bool,
    ranks: Arc<BTreeMap<EditSubject, usize>>,
}

impl Sorting {
    /// Ranks `rows` by their values in `column`. Rows with no value come last.
    pub fn new(model: &Model, rows: &[EditSubject], column: &MatrixColumn, is_descending: bool) -> Self {
        let mut keyed: Vec<_> =
            rows.iter().map(|row| (model.spec(row).and_then(|spec| column.read(&spec)), row)).collect();
        let compare = |one: &Value, other: &Value| match one.as_number().zip(other.as_number()) {
            Some((one, other)) => one.total_cmp(&other),
            None => preview(one).to_lowercase().cmp(&preview(other).to_lowercase()),
        };
        keyed.sort_by(|(one, _), (other, _)| match (one, other) {
            (Some(one), Some(other)) => {
                if is_descending {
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
            is_descending,
            ranks: Arc::new(keyed.into_iter().enumerate().map(|(rank, (_, row))| (row.clone(), rank)).collect()),
        }
    }
}

/// The rows and columns for one model and one set of options.
#[derive(Default)]
pub struct MatrixLayout {
    pub rows: Vec<EditSubject>,
    /// How far each row is indented.
    pub depths: Vec<usize>,
    pub columns: Vec<MatrixColumn>,
    /// The left edge of each column, and then the right edge of the last.
    pub edges: Vec<f32>,
    source: Option<(Arc<Model>, EditScope, MatrixOptions)>,
}

/// The model that the rows come from. Types do not change as a game runs, so type rows skip the live model.
fn source(workspace: &Workspace, options: &MatrixOptions) -> Arc<Model> {
    if options.has_instances { workspace.model() } else { workspace.project().model().clone() }
}

impl MatrixLayout {
    /// Whether the layout was made from the present model, scope and options.
    pub fn is_current(&self, workspace: &Workspace, options: &MatrixOptions) -> bool {
        self.source.as_ref().is_some_and(|(model, scope, known)| {
            Arc::ptr_eq(model, &source(workspace, options)) && *scope == workspace.listed_scope() && known == options
        })
    }

    /// Lists the rows and columns, and measures the columns.
    pub fn new(workspace: &Workspace, options: &MatrixOptions) -> Self {
        let model = source(workspace, options);
        let scope = workspace.listed_scope();
        let (rows, depths): (Vec<_>, Vec<_>) = rows(&model, &scope, options).into_iter().unzip();
        let specs: Vec<_> =
            if options.hides_empty { rows.iter().filter_map(|row| model.spec(row)).collect() } else { Vec::new() };
        let used: BTreeSet<_> = specs.iter().flat_map(|spec| &spec.components).map(|(name, _)| name).collect();
        let is_kept = |name: &Name| {
            !options.hides_empty
                || used.contains(name)
                || workspace.selection().inspected().is_some_and(|symbol| symbol.name == *name)
        };
        let mut columns = Vec::new();
        let mut edges = vec![0.0];
        for schema in model
            .schemas
            .grouped()
            .into_iter()
            .flat_map(|(_, members)| members)
            .filter(|schema| !schema.is_abstract && is_kept(&schema.name))
        {
            let mut of_schema = vec![MatrixColumn::of_component(&schema.name)];
            if options.open.contains(&schema.name) {
                of_schema.extend(MatrixColumn::of_fields(schema));
            }
            for column in of_schema {
                edges.push(edges[edges.len() - 1] + width(&model, &column).round());
                columns.push(column);
            }
        }
        Self { rows, depths, columns, edges, source: Some((model, scope, options.clone())) }
    }
}

/// A column's heading: its component, or its field without the component.
pub fn heading(column: &MatrixColumn) -> String {
    column
        .field
        .as_ref()
        .map_or(column.component.to_string(), |_| column.to_string().split_off(column.component.len() + 1))
}

fn width(model: &Model, column: &MatrixColumn) -> f32 {
    let min_width = match column.schema(&model.schemas).map(|field| field.ty) {
        None | Some(FieldType::Bool) => 44.0,
        Some(FieldType::Int | FieldType::Float) => 56.0,
        Some(FieldType::Enum(_) | FieldType::Color) => 88.0,
        Some(_) => 128.0,
    };
    (heading(column).len() as f32 * LETTER_WIDTH + 27.0).max(min_width)
}

fn rows(model: &Model, scope: &EditScope, options: &MatrixOptions) -> Vec<(EditSubject, usize)> {
    let mut rows: Vec<_> = match options.has_instances {
        true => model.specs(scope).keys().map(|id| (scope.subject(id), id.matches('/').count())).collect(),
        false => model.type_tree().into_iter().map(|(name, depth)| (EditSubject::of_type(name), depth)).collect(),
    };
    let wanted = options.filter.text.to_lowercase();
    let fits = |row: &EditSubject| {
        let spec = model.spec(row).unwrap_or_default();
        let has_text = [model.label(row), spec.id.clone()]
            .iter()
            .chain(&spec.type_name)
            .any(|name| name.to_lowercase().contains(&wanted));
        has_text
            && spec.type_name.as_deref().unwrap_or_default().starts_with(&options.filter.folder)
            && options.tag.as_ref().is_none_or(|tag| spec.tags.contains(tag))
    };
    if options.filter != PathFilter::default() || options.tag.is_some() {
        rows.retain(|(row, _)| fits(row));
    }
    if let Some(sorting) = &options.sorting {
        for (_, depth) in &mut rows {
            *depth = 0;
        }
        rows.sort_by_key(|(row, _)| sorting.ranks.get(row).copied().unwrap_or(usize::MAX));
    }
    rows
}
