//! Which rows the matrix has, and in which order.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::Value;

use crate::document::{EditScope, EditSubject, Model, preview};
use crate::workspace::{RowFilter, RowOrder};

/// A type or an instance that the matrix lists.
pub struct MatrixRow {
    pub subject: EditSubject,
    /// How far the row is indented.
    pub depth: usize,
    pub spec: Arc<EntitySpec>,
}

/// The rows that pass `filter`: each type under the type that it extends, or the entities of `scope`.
pub fn list_rows(model: &Model, scope: &EditScope, filter: &RowFilter) -> Vec<MatrixRow> {
    let mut rows: Vec<_> = if filter.has_instances {
        let row = |spec: &Arc<EntitySpec>| MatrixRow {
            subject: scope.subject(&spec.id),
            depth: spec.id.matches('/').count(),
            spec: spec.clone(),
        };
        model.specs(scope).values().map(row).collect()
    } else {
        let types = model.type_tree().into_iter().map(|(name, depth)| (EditSubject::of_type(name), depth));
        let row = |(subject, depth)| MatrixRow { spec: model.spec(&subject).unwrap_or_default(), subject, depth };
        types.map(row).collect()
    };
    // A row is indented only under those of its ancestors that pass too, or it would seem to extend a stranger.
    let mut listed_depths = Vec::new();
    rows.retain_mut(|row| {
        listed_depths.retain(|depth| *depth < row.depth);
        let is_listed = passes(model, filter, &row.subject, &row.spec);
        if is_listed {
            let depth = std::mem::replace(&mut row.depth, listed_depths.len());
            listed_depths.push(depth);
        }
        is_listed
    });
    rows
}

/// The row that [`list_rows`] gives one entity, if it passes `filter`.
pub fn instance_row(model: &Model, scope: &EditScope, filter: &RowFilter, spec: &Arc<EntitySpec>) -> Option<MatrixRow> {
    let holders = spec.id.match_indices('/').map(|(end, _)| scope.subject(&spec.id[..end]));
    let depth =
        holders.filter(|holder| model.spec(holder).is_some_and(|it| passes(model, filter, holder, &it))).count();
    let subject = scope.subject(&spec.id);
    passes(model, filter, &subject, spec).then(|| MatrixRow { subject, depth, spec: spec.clone() })
}

/// Whether a type or an entity gets a row under `filter`.
pub fn passes(model: &Model, filter: &RowFilter, subject: &EditSubject, spec: &EntitySpec) -> bool {
    let has_text = || {
        let (wanted, names) = (filter.path.text.to_lowercase(), [model.label(subject), spec.id.clone()]);
        names.iter().chain(&spec.type_name).any(|name| name.to_lowercase().contains(&wanted))
    };
    let component = filter.component.as_ref().filter(|name| model.schemas.get_full(name).is_some());
    (filter.path.text.is_empty() || has_text())
        && spec.type_name.as_deref().unwrap_or_default().starts_with(&filter.path.folder)
        && filter.tag.as_ref().is_none_or(|tag| spec.tags.contains(tag))
        && component.is_none_or(|name| spec.component_as(name, &model.schemas).is_some())
}

/// The place of each row in an order. It is fixed when the order is chosen, so that no row jumps away while it is edited.
pub struct RowRanks {
    pub order: RowOrder,
    ranks: BTreeMap<EditSubject, usize>,
}

impl RowRanks {
    /// Ranks `rows` by their values. Rows with no value come last.
    pub fn new(rows: &[MatrixRow], order: &RowOrder) -> Self {
        let mut keyed: Vec<_> = rows.iter().map(|row| (order.column.read(&row.spec), &row.subject)).collect();
        let compare = |one: &Value, other: &Value| match (one.as_number(), other.as_number()) {
            (Some(one), Some(other)) => one.total_cmp(&other),
            (None, None) => preview(one).to_lowercase().cmp(&preview(other).to_lowercase()),
            (one, other) => other.is_some().cmp(&one.is_some()),
        };
        keyed.sort_by(|(one, _), (other, _)| match (one, other) {
            (Some(one), Some(other)) if order.is_descending => compare(other, one),
            (Some(one), Some(other)) => compare(one, other),
            (None, None) => Ordering::Equal,
            _ => other.is_some().cmp(&one.is_some()),
        });
        let ranks = keyed.into_iter().enumerate().map(|(rank, (_, row))| (row.clone(), rank)).collect();
        Self { order: order.clone(), ranks }
    }

    /// Puts `rows` in order, with no indents. Rows that are new since the ranking come last.
    pub fn sort(&self, rows: &mut [MatrixRow]) {
        rows.sort_by_cached_key(|row| self.ranks.get(&row.subject).copied().unwrap_or(usize::MAX));
        for row in rows {
            row.depth = 0;
        }
    }
}
