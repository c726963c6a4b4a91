//! Which rows and columns the matrix shows, and the views that the designer has saved by name.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use weft_engine::content::{NameKind, RenameEntry};
use weft_engine::prelude::{Name, Schemas};

use crate::document::{MatrixColumn, Model};
use crate::widgets::PathFilter;

/// Which rows the matrix has.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct RowFilter {
    pub has_instances: bool,
    pub path: PathFilter,
    pub tag: Option<Name>,
    /// Only rows with this component.
    pub component: Option<Name>,
}

impl RowFilter {
    /// The same kind of rows, with none left out.
    pub fn cleared(&self) -> Self {
        Self { has_instances: self.has_instances, ..Self::default() }
    }
}

/// An order of rows.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct RowOrder {
    pub column: MatrixColumn,
    pub is_descending: bool,
}

/// One way to look at the matrix. A name that the project lacks has no effect, and stays in case it comes back.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct MatrixView {
    pub rows: RowFilter,
    pub order: Option<RowOrder>,
    pub shows_all_columns: bool,
    pub is_shaded: bool,
    /// The components that show their fields.
    pub open: BTreeSet<Name>,
    /// Fields that stand side by side at the right, in this order.
    pub pinned: Vec<MatrixColumn>,
    pub hidden: BTreeSet<MatrixColumn>,
}

impl MatrixView {
    /// Opens a component's fields, or closes them.
    pub fn toggle_open(&mut self, component: &Name) {
        if !self.open.remove(component) {
            self.open.insert(component.clone());
        }
    }

    /// Pins a field, or unpins it.
    pub fn toggle_pin(&mut self, column: &MatrixColumn) {
        if self.pinned.contains(column) {
            self.pinned.retain(|pinned| pinned != column);
        } else {
            self.hidden.remove(column);
            self.pinned.push(column.clone());
        }
    }

    /// Hides a field or a component.
    pub fn hide(&mut self, column: &MatrixColumn) {
        self.pinned.retain(|pinned| pinned != column);
        self.hidden.insert(column.clone());
    }

    fn rename(&mut self, rename: &FollowedRename, schemas: &Schemas) {
        let follow = |name: &mut Name| {
            if *name == rename.from {
                name.clone_from(&rename.to);
            }
        };
        let follow_column = |mut column: MatrixColumn| {
            let declares = |owner: &Name| {
                column.component == *owner
                    || schemas.get(&column.component).is_some_and(|schema| schema.ancestors.contains(owner))
            };
            match (&rename.of, &mut column.field) {
                (RenamedKind::Component, _) => follow(&mut column.component),
                (RenamedKind::Field(owner), Some(field)) if declares(owner) => follow(field),
                _ => {}
            }
            column
        };
        self.pinned = std::mem::take(&mut self.pinned).into_iter().map(follow_column).collect();
        self.hidden = std::mem::take(&mut self.hidden).into_iter().map(follow_column).collect();
        self.order = self.order.take().map(|order| RowOrder { column: follow_column(order.column), ..order });
        let filter = match rename.of {
            RenamedKind::Component => &mut self.rows.component,
            RenamedKind::Tag => &mut self.rows.tag,
            RenamedKind::Field(_) => return,
        };
        if let Some(name) = filter {
            follow(name);
        }
        if rename.of == RenamedKind::Component && self.open.remove(&rename.from) {
            self.open.insert(rename.to.clone());
        }
    }
}

#[derive(Clone, PartialEq, Serialize, Deserialize)]
enum RenamedKind {
    Component,
    /// A field, with the component that declares it.
    Field(Name),
    Tag,
}

/// An entry of the project's log of renames that can matter to a view.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct FollowedRename {
    of: RenamedKind,
    from: Name,
    to: Name,
}

impl FollowedRename {
    fn new(entry: &RenameEntry) -> Option<Self> {
        let of = match entry.kind {
            NameKind::Component => RenamedKind::Component,
            NameKind::Field => RenamedKind::Field(entry.of.clone()),
            NameKind::Tag => RenamedKind::Tag,
            _ => return None,
        };
        Some(Self { of, from: entry.from.clone(), to: entry.to.clone() })
    }

    fn reversed(&self) -> Self {
        Self { of: self.of.clone(), from: self.to.clone(), to: self.from.clone() }
    }
}

/// The view that the matrix shows, and the saved ones.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MatrixViews {
    pub current: MatrixView,
    saved: BTreeMap<String, MatrixView>,
    /// The saved view that `current` was last taken from or saved as.
    chosen: Option<String>,
    /// The renames that the names in all views reflect.
    followed: Vec<FollowedRename>,
}

impl MatrixViews {
    /// The saved views by name.
    pub fn saved(&self) -> &BTreeMap<String, MatrixView> {
        &self.saved
    }

    /// The name of the saved view in use.
    pub fn chosen(&self) -> Option<&str> {
        self.chosen.as_deref()
    }

    /// Whether the matrix differs from the saved view in use.
    pub fn has_changes(&self) -> bool {
        self.chosen().is_some_and(|name| self.saved.get(name) != Some(&self.current))
    }

    /// Shows a saved view, or with `None` the default view.
    pub fn choose(&mut self, name: Option<&str>) {
        self.current = name.and_then(|name| self.saved.get(name)).cloned().unwrap_or_default();
        self.chosen = name.map(str::to_owned);
    }

    /// Saves the current view, in place of any view with that name.
    pub fn save_as(&mut self, name: &str) {
        self.saved.insert(name.into(), self.current.clone());
        self.chosen = Some(name.into());
    }

    /// Gives the view in use another name.
    pub fn rename_chosen(&mut self, name: &str) {
        if let Some(view) = self.chosen.take().and_then(|old| self.saved.remove(&old)) {
            self.saved.insert(name.into(), view);
            self.chosen = Some(name.into());
        }
    }

    /// Deletes the view in use. The matrix stays as it is.
    pub fn delete_chosen(&mut self) {
        if let Some(name) = self.chosen.take() {
            self.saved.remove(&name);
        }
    }

    /// Brings every view in line with the log of renames, which also shrinks on an undo and changes on the disk.
    pub fn follow_renames(&mut self, model: &Model) {
        let log: Vec<_> = model.renames.iter().filter_map(FollowedRename::new).collect();
        let shared = log.iter().zip(&self.followed).take_while(|(one, other)| one == other).count();
        let undone = self.followed[shared..].iter().rev().map(FollowedRename::reversed);
        for rename in undone.chain(log[shared..].iter().cloned()) {
            for view in self.saved.values_mut().chain([&mut self.current]) {
                view.rename(&rename, &model.schemas);
            }
        }
        self.followed = log;
    }
}
