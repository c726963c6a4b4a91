//! The rows of the outline. They follow the changes of a scope, so an edit costs nothing for the other entities.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::collections::{Rank, RankMap};

use crate::document::{EditScope, EditSubject, Model, ScopeSpecs};

/// An entity in the list.
pub(super) struct OutlineRow {
    pub subject: EditSubject,
    pub depth: usize,
    /// `None` if the entity has no children.
    pub is_open: Option<bool>,
}

/// Siblings in consecutive rows. Only the last of them can be unfolded.
struct SiblingRun {
    first_row: usize,
    parent: Option<Rank>,
    /// The index of the first among the parent's children.
    first_child: usize,
    depth: usize,
}

/// The entities that the designer has folded or unfolded. Otherwise instances are folded, and all else is unfolded.
pub(super) type Folds = BTreeMap<EditSubject, bool>;

/// The tree of one scope, or with a filter the flat list of what fits it.
pub(super) struct OutlineRows {
    scope: EditScope,
    /// In lower case.
    filter: String,
    specs: ScopeSpecs,
    parents: RankMap<Option<Rank>>,
    children: BTreeMap<Option<Rank>, RankMap<()>>,
    /// Each unfolded entity that has children, after its parent.
    open: BTreeSet<(Option<Rank>, Rank)>,
    runs: Vec<SiblingRun>,
    len: usize,
}

impl OutlineRows {
    /// Rows that list nothing until they follow a model.
    pub fn new(scope: &EditScope, filter: &str) -> Self {
        Self {
            scope: scope.clone(),
            filter: filter.to_lowercase(),
            specs: ScopeSpecs::default(),
            parents: RankMap::default(),
            children: BTreeMap::new(),
            open: BTreeSet::new(),
            runs: Vec::new(),
            len: 0,
        }
    }

    pub fn is_of(&self, scope: &EditScope, filter: &str) -> bool {
        self.scope == *scope && self.filter == filter.to_lowercase()
    }

    pub fn len(&self) -> usize {
        self.len
    }

    pub fn get(&self, row: usize) -> Option<OutlineRow> {
        let run = &self.runs[self.runs.partition_point(|run| run.first_row <= row).checked_sub(1)?];
        let (rank, ()) = self.children.get(&run.parent)?.at(run.first_child + row - run.first_row)?;
        let is_open = self.children.contains_key(&Some(rank)).then(|| self.open.contains(&(run.parent, rank)));
        Some(OutlineRow { subject: self.scope.subject(&self.specs.at(rank)?.id), depth: run.depth, is_open })
    }

    /// The row of an entity, unless it is folded away or does not fit the filter.
    pub fn index_of(&self, subject: &EditSubject) -> Option<usize> {
        let rank = self.specs.rank_of(&subject.id).filter(|_| subject.scope == self.scope)?;
        let parent = *self.parents.get(rank)?;
        let child = self.children.get(&parent)?.index_of(rank)?;
        let run = self.runs.iter().rfind(|run| run.parent == parent && run.first_child <= child)?;
        Some(run.first_row + child - run.first_child)
    }

    /// Takes in what has changed in the scope since the last call.
    pub fn follow(&mut self, model: &Model, folds: &Folds) {
        let old = std::mem::replace(&mut self.specs, model.specs(&self.scope));
        let mut pending = self.specs.changed_ranks(&old);
        let is_replaced = |rank: &Rank| old.at(*rank).map(|it| &it.id) != self.specs.at(*rank).map(|it| &it.id);
        // The children of an entity that got another rank are unchanged, yet their parent's rank is another.
        let families = pending.iter().filter_map(|rank| self.children.get(&Some(*rank)).filter(|_| is_replaced(rank)));
        let orphans: Vec<_> = families.flat_map(RankMap::ranks).collect();
        pending.extend(orphans);
        // A number in a label changes when an earlier namesake comes or goes.
        if self.filter.contains(|letter: char| letter.is_ascii_digit()) && pending.iter().any(is_replaced) {
            pending.extend(self.specs.changed_ranks(&ScopeSpecs::default()));
        }
        let mut touched = BTreeSet::new();
        let mut has_changed = false;
        for rank in pending {
            let parent = match self.filter.is_empty() {
                true => self.specs.parent_rank(rank),
                false => self.fits(model, rank).then_some(None),
            };
            let former = self.parents.get(rank).copied();
            if former != parent {
                self.set_parent(rank, parent);
                touched.extend([former, parent].into_iter().flatten().flatten());
                has_changed = true;
            }
            touched.extend(Some(rank).filter(|rank| self.children.contains_key(&Some(*rank))));
        }
        for rank in touched {
            has_changed |= self.update_fold(rank, folds);
        }
        if has_changed {
            self.find_runs();
        }
    }

    /// Takes in that the designer has folded or unfolded `subjects`.
    pub fn refold<'a>(&mut self, subjects: impl IntoIterator<Item = &'a EditSubject>, folds: &Folds) {
        let mut has_changed = false;
        for subject in subjects {
            has_changed |= self.specs.rank_of(&subject.id).is_some_and(|rank| self.update_fold(rank, folds));
        }
        if has_changed {
            self.find_runs();
        }
    }

    fn fits(&self, model: &Model, rank: Rank) -> bool {
        self.specs.at(rank).is_some_and(|spec| {
            let own = [model.label(&self.scope.subject(&spec.id)), spec.id.clone()];
            own.iter().chain(&spec.type_name).chain(&spec.tags).any(|name| name.to_lowercase().contains(&self.filter))
        })
    }

    /// Moves an entity under `parent`, or with `None` removes it.
    fn set_parent(&mut self, rank: Rank, parent: Option<Option<Rank>>) {
        if let Some(former) = self.parents.remove(rank)
            && let Some(siblings) = self.children.get_mut(&former)
        {
            siblings.remove(rank);
            if siblings.is_empty() {
                self.children.remove(&former);
            }
            self.open.remove(&(former, rank));
        }
        if let Some(parent) = parent {
            self.parents.insert(rank, parent);
            self.children.entry(parent).or_default().insert(rank, ());
        }
    }

    /// Returns whether the entity has become folded or unfolded.
    fn update_fold(&mut self, rank: Rank, folds: &Folds) -> bool {
        let Some((&parent, spec)) = self.parents.get(rank).zip(self.specs.at(rank)) else { return false };
        let is_open = self.children.get(&Some(rank)).is_some_and(|children| {
            let is_placed = |child| self.specs.at(child).is_some_and(|child| !child.id.contains('/'));
            let by_default = || self.scope.root().is_some() || children.ranks().any(is_placed);
            folds.get(&self.scope.subject(&spec.id)).copied().unwrap_or_else(by_default)
        });
        if is_open { self.open.insert((parent, rank)) } else { self.open.remove(&(parent, rank)) }
    }

    fn find_runs(&mut self) {
        self.runs.clear();
        self.len = 0;
        // Each parent whose children are being listed, with the next child's index and the least rank it can have.
        let mut stack = vec![(None, 0, 0)];
        while let Some((parent, first_child, least)) = stack.pop() {
            let Some(children) = self.children.get(&parent) else { continue };
            let open = self.open.range((parent, least)..=(parent, Rank::MAX)).next().map(|(_, rank)| *rank);
            let end = open.and_then(|rank| children.index_of(rank)).map_or(children.len(), |index| index + 1);
            if end > first_child {
                self.runs.push(SiblingRun { first_row: self.len, parent, first_child, depth: stack.len() });
                self.len += end - first_child;
            }
            if let Some(rank) = open {
                stack.extend([(parent, end, rank + 1), (Some(rank), 0, 0)]);
            }
        }
    }
}
