//! Keeps track of the references between a world's entities, which are parents and links in fields, and checks those
//! that an update can have changed.

use std::collections::BTreeSet;
use std::sync::Arc;

use indexmap::IndexSet;
use weft_data::collections::{Rank, RankMap};
use weft_data::schema::{Name, Value};

use super::WorldSpec;
use super::item::ItemProblem;
use crate::diagnostic::{Diagnostic, PathSegment, suggestion};
use crate::json::MemberPart;
use crate::resolve::entities::EntitySpec;
use crate::resolve::settings::GameSettings;

/// Calls `visit` with the component, the field and the target of each link.
fn visit_links(spec: &EntitySpec, mut visit: impl FnMut(&Name, &Name, &Name)) {
    for (component, record) in &spec.components {
        for (field, value) in record.iter() {
            value.any_reference(&mut |link| {
                if let Value::Link(target) = link {
                    visit(component, field, target);
                }
                false
            });
        }
    }
}

fn visit_targets(spec: &EntitySpec, mut visit: impl FnMut(&Name)) {
    if let Some(parent) = &spec.parent {
        visit(parent);
    }
    visit_links(spec, |_, _, target| visit(target));
}

impl WorldSpec {
    /// The entities that name `id` as their parent or in a link, with their ranks, in order.
    pub fn referrers_of(&self, id: &str) -> impl Iterator<Item = (Rank, &Arc<EntitySpec>)> + use<'_> {
        let ranks = self.referrers.get(id).into_iter().flat_map(RankMap::ranks);
        ranks.filter_map(|rank| Some((rank, self.entities.ranked().get(rank)?)))
    }

    /// Adds the descendants of the entities at `ranks`.
    pub fn add_descendants(&self, ranks: &mut BTreeSet<Rank>) {
        let mut pending: Vec<_> = ranks.iter().filter_map(|rank| self.entities.ranked().get(*rank)).collect();
        while let Some(parent) = pending.pop() {
            let children = self.referrers_of(&parent.id).filter(|(_, spec)| spec.parent.as_ref() == Some(&parent.id));
            pending.extend(children.filter(|(rank, _)| ranks.insert(*rank)).map(|(_, spec)| spec));
        }
    }

    /// The entities whose parent this is.
    pub fn children_of<'a>(&'a self, parent: &'a EntitySpec) -> impl Iterator<Item = &'a EntitySpec> {
        let referrers = self.referrers_of(&parent.id).map(|(_, spec)| &**spec);
        referrers.filter(|spec| spec.parent.as_ref() == Some(&parent.id))
    }

    /// Returns whether the entity has any.
    pub(super) fn note_references(&mut self, rank: Rank, spec: &EntitySpec) -> bool {
        let mut has_any = false;
        visit_targets(spec, |target| {
            has_any = true;
            let mut ranks = self.referrers.remove(target).unwrap_or_default();
            ranks.insert(rank, ());
            self.referrers.insert(target.clone(), ranks);
        });
        has_any
    }

    pub(super) fn forget_references(&mut self, rank: Rank, spec: &EntitySpec) {
        visit_targets(spec, |target| {
            if let Some(mut ranks) = self.referrers.remove(target) {
                ranks.remove(rank);
                if !ranks.is_empty() {
                    self.referrers.insert(target.clone(), ranks);
                }
            }
        });
        self.reference_problems.remove(rank);
    }

    /// Checks the `doubtful` entities, and those that have named an id before it came or went.
    pub(super) fn check_references(&mut self, mut doubtful: BTreeSet<Rank>, previous: &Self, game: &GameSettings) {
        if !previous.entities.is_empty() {
            for change in self.entities.changes_since(&previous.entities) {
                let come = change.new.filter(|spec| !previous.entities.contains_key(&spec.id));
                let gone = change.old.filter(|spec| !self.entities.contains_key(&spec.id));
                let referrers = come.into_iter().chain(gone).flat_map(|spec| self.referrers_of(&spec.id));
                doubtful.extend(referrers.map(|(rank, _)| rank));
            }
        }
        doubtful.extend(std::mem::take(&mut self.cut_cycles));
        doubtful.retain(|rank| self.restore_as_written(*rank).is_some());
        self.check_parents(&doubtful, game);
        for rank in doubtful {
            self.check_links(rank, game);
        }
    }

    /// Forgets the problems of an entity's references, and gives it back a parent that a check has removed.
    fn restore_as_written(&mut self, rank: Rank) -> Option<()> {
        let id = &self.entities.ranked().get(rank)?.id;
        let entry = self.entry(id)?;
        let written = entry.specs[(rank - entry.rank()) as usize].clone();
        if self.reference_problems.remove(rank).is_some() {
            self.entities.insert(rank, written);
        }
        Some(())
    }

    /// Reports an error at `path` inside an entity, in the last layer that writes the entity.
    fn report(&mut self, rank: Rank, id: &str, path: &[&str], text: String) {
        let Some(item) = self.entry(id).and_then(|entry| entry.written.last()).map(|layer| layer.item) else { return };
        let children = id.split('/').skip(1).flat_map(|child| ["children", child]);
        let path = children.chain(path.iter().copied()).map(PathSegment::from).collect();
        let diagnostic = Diagnostic { path, ..Diagnostic::error("", text) };
        let mut problems = self.reference_problems.remove(rank).unwrap_or_default();
        problems.push(ItemProblem { item, diagnostic, part: MemberPart::Value });
        self.reference_problems.insert(rank, problems);
    }

    /// Reports and removes each parent that is missing or that closes a cycle.
    fn check_parents(&mut self, doubtful: &BTreeSet<Rank>, game: &GameSettings) {
        let mut checked = BTreeSet::new();
        for &start in doubtful {
            let mut ancestry = IndexSet::new();
            let mut current = start;
            while !checked.contains(&current)
                && let Some(parent) = self.entities.ranked().get(current).and_then(|spec| spec.parent.clone())
            {
                ancestry.insert(current);
                let Some(next) = self.entities.rank_of(&parent) else {
                    let near = || suggestion(&parent, self.entities.keys());
                    let text = match game.entities.contains_key(&parent) {
                        true => "only game.json can give `game` children".to_owned(),
                        false => format!("there is no entity `{parent}` to be the parent{}", near()),
                    };
                    self.remove_parent(current, |_, _| text);
                    break;
                };
                if let Some(first) = ancestry.get_index_of(&next) {
                    self.cut_cycle(ancestry[first..].iter().copied());
                    break;
                }
                current = next;
            }
            checked.extend(ancestry);
        }
    }

    /// Cuts at the cycle's last instance, whichever entity the check began from.
    fn cut_cycle(&mut self, cycle: impl Iterator<Item = Rank>) {
        let is_instance = |rank: &Rank| self.entries.get(*rank).is_some();
        if let Some(last) = cycle.filter(is_instance).max() {
            self.remove_parent(last, |id, parent| format!("`{id}` is its own ancestor, through `{parent}`"));
            self.cut_cycles.push(last);
        }
    }

    /// `describe` makes the error from the entity's id and its parent's.
    fn remove_parent(&mut self, rank: Rank, describe: impl FnOnce(&Name, &Name) -> String) {
        let Some(mut spec) = self.entities.ranked().get(rank).map(|spec| EntitySpec::clone(spec)) else { return };
        let parent = spec.parent.take().unwrap_or_default();
        self.report(rank, &spec.id, &["parent"], describe(&spec.id, &parent));
        self.entities.insert(rank, Arc::new(spec));
    }

    /// Reports each link of an entity whose target is neither in this world nor in `game.json`.
    fn check_links(&mut self, rank: Rank, game: &GameSettings) {
        let Some(spec) = self.entities.ranked().get(rank).cloned() else { return };
        visit_links(&spec, |component, field, target| {
            if !self.entities.contains_key(target) && !game.entities.contains_key(target) {
                let near = suggestion(target, self.entities.keys());
                let text = format!(
                    "`{component}.{field}` of `{}` points at `{target}`, which this world does not have{near}",
                    spec.id
                );
                self.report(rank, &spec.id, &["components", component, field], text);
            }
        });
    }
}
