//! Who an entity is, and the tree of parents and children. No walk recurses, so depth cannot overflow the stack.

use std::sync::Arc;

use super::{Indices, World};
use crate::schema::{Entity, Name};

/// What every entity has.
#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub(crate) struct Node {
    /// An entity made at run time has only its number.
    pub(super) id: Option<Name>,
    number: u64,
    parent: Option<Entity>,
    children: Vec<Entity>,
    /// Rises along its parent's children, so that a few of them can be put in order without a look at the rest.
    rank: u64,
}

/// These two mark the entities that are linked in the tree, so that the others can be passed over by the word.
#[derive(Clone, Default)]
struct HasParent;
#[derive(Clone, Default)]
struct HasChildren;

/// Marks an entity that a system derives from its parent. It can be linked to, but no list of entities shows it.
#[derive(Clone, Default)]
pub(super) struct Generated;

impl Node {
    pub(super) fn numbered(number: u64) -> Self {
        Self { number, ..Self::default() }
    }

    pub(super) fn is_alone(&self) -> bool {
        self.parent.is_none() && self.children.is_empty()
    }

    pub(crate) fn rank(&self) -> u64 {
        self.rank
    }

    /// Zero for an authored entity; otherwise it rises with each spawn.
    pub(crate) fn number(&self) -> u64 {
        self.number
    }
}

impl World {
    /// Makes an entity with a given id, in place of any that has it.
    pub(crate) fn spawn_as(&mut self, id: Name) -> Entity {
        if let Some(&namesake) = self.ids.get(&id) {
            self.despawn(namesake);
        }
        let number = id.strip_prefix('~').and_then(|rest| rest.split('/').next()?.parse().ok()).unwrap_or(0);
        let entity = self.spawn_node(Node { id: Some(id.clone()), number, ..Node::default() });
        Arc::make_mut(&mut self.ids).insert(id, entity);
        entity
    }

    /// The entity's id: the authored one, or `~` and a number.
    pub fn id(&self, entity: Entity) -> Option<Name> {
        let node = self.get::<Node>(entity)?;
        Some(node.id.clone().unwrap_or_else(|| smol_str::format_smolstr!("~{}", node.number)))
    }

    /// The entity with this id.
    pub fn find(&self, id: &str) -> Option<Entity> {
        self.ids.get(id).copied().or_else(|| {
            let number: u64 = id.strip_prefix('~')?.parse().ok()?;
            self.iter::<&Node>().find(|(_, node)| node.id.is_none() && node.number == number).map(|(entity, _)| entity)
        })
    }

    /// Learns anew which entity has which id.
    pub(super) fn index_ids(&mut self) {
        self.ids =
            Arc::new(self.iter::<&Node>().filter_map(|(entity, node)| Some((node.id.clone()?, entity))).collect());
    }

    /// The entity's parent.
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Node>(entity)?.parent
    }

    /// The entity's children, in the order in which they were attached.
    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.get::<Node>(entity).map_or(&[], |node| &node.children)
    }

    /// The entity, then its parent, and so on up.
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let nodes = self.column::<Node>().filter(|_| self.contains(entity));
        std::iter::successors(Some(entity), move |entity| nodes?.get(entity.index)?.parent)
    }

    /// The entity and its descendants, each parent before its children.
    pub fn subtree(&self, entity: Entity) -> Vec<Entity> {
        let mut found = Vec::from_iter(self.contains(entity).then_some(entity));
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            found.extend_from_slice(self.children(parent));
            next += 1;
        }
        found
    }

    /// Whether the entity has no more than so many descendants. It looks at no more than that.
    pub(crate) fn has_at_most_below(&self, entity: Entity, mut most: usize) -> bool {
        let mut pending = vec![entity];
        while let Some(children) = pending.pop().map(|parent| self.children(parent)) {
            let Some(left) = most.checked_sub(children.len()) else { return false };
            most = left;
            pending.extend(children);
        }
        true
    }

    /// Moves the entity in the tree. Returns false, and changes nothing, if either is gone or a cycle would form.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> bool {
        // A leaf cannot close a cycle, which spares building a long chain a walk for each link.
        let is_leaf = self.children(entity).is_empty();
        let closes_cycle = |parent| parent == entity || !is_leaf && self.lineage(parent).any(|above| above == entity);
        if !self.contains(entity) || parent.is_some_and(|parent| !self.contains(parent) || closes_cycle(parent)) {
            return false;
        }
        let former = self.parent(entity);
        if former == parent {
            return true;
        }
        let last = parent.and_then(|parent| self.get::<Node>(*self.children(parent).last()?));
        let rank = last.map_or(0, |last| last.rank.saturating_add(1));
        if let Some(former) = former.and_then(|former| self.get_mut::<Node>(former)) {
            former.children.retain(|&child| child != entity);
        }
        if let Some(parent) = parent.and_then(|parent| self.get_mut::<Node>(parent)) {
            parent.children.push(entity);
        }
        if let Some(node) = self.get_mut::<Node>(entity) {
            (node.parent, node.rank) = (parent, rank);
        }
        self.mark_parent(entity);
        [parent, former].into_iter().flatten().for_each(|changed| self.mark_children(changed));
        true
    }

    /// Puts the children that `order` lists in that order, after any others.
    pub(crate) fn order_children(&mut self, parent: Entity, order: &[Entity]) {
        let mut children = self.children(parent).to_vec();
        let positions: std::collections::BTreeMap<_, _> = order.iter().zip(0usize..).collect();
        children.sort_by_key(|child| positions.get(child));
        for (rank, &child) in (0..).zip(&children) {
            if let Some(node) = self.get_mut::<Node>(child) {
                node.rank = rank;
            }
        }
        if let Some(node) = self.get_mut::<Node>(parent) {
            node.children = children;
        }
    }

    pub(super) fn mark_parent(&mut self, entity: Entity) {
        if self.parent(entity).is_some() {
            self.insert(entity, HasParent)
        } else {
            _ = self.remove::<HasParent>(entity)
        }
    }

    pub(super) fn mark_children(&mut self, entity: Entity) {
        if self.children(entity).is_empty() {
            _ = self.remove::<HasChildren>(entity)
        } else {
            self.insert(entity, HasChildren)
        }
    }

    pub(crate) fn mark_generated(&mut self, entity: Entity) {
        self.insert(entity, Generated);
    }

    pub(crate) fn is_generated(&self, entity: Entity) -> bool {
        self.has::<Generated>(entity)
    }

    pub(crate) fn with_children(&self) -> Indices {
        self.holders_of::<HasChildren>()
    }

    pub(crate) fn with_parents(&self) -> Indices {
        self.holders_of::<HasParent>()
    }

    /// Those that have got another parent, or lost theirs, since this was last called.
    pub(crate) fn take_reparented(&mut self) -> Indices {
        self.take_written::<HasParent>()
    }

    /// These, and all that lies below them.
    pub(crate) fn with_descendants(&self, mut indices: Indices) -> Indices {
        let mut pending: Vec<_> = indices
            .clone()
            .and(&self.holders_of::<HasChildren>())
            .iter()
            .filter_map(|index| self.entity_at(index))
            .collect();
        while let Some(parent) = pending.pop() {
            pending.extend(self.children(parent).iter().filter(|child| indices.insert(child.index)));
        }
        indices
    }
}
