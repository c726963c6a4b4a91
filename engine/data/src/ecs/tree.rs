//! Entity ids, and the tree of parents and children. No walk recurses, so depth cannot overflow the stack.

use super::storage::{Generated, HasChildren, HasParent, Node};
use super::{BitSet, World};
use crate::schema::{Entity, Name};

impl World {
    /// Makes an entity with a given id, and despawns any other with that id.
    pub fn spawn_as(&mut self, id: Name) -> Entity {
        if let Some(&existing) = self.ids.get(&id) {
            self.despawn(existing);
        }
        let spawn_number = id.strip_prefix('~').and_then(|rest| rest.split('/').next()?.parse().ok()).unwrap_or(0);
        let entity = self.spawn_node(Node { id: Some(id.clone()), spawn_number, ..Node::default() });
        self.ids.insert(id, entity);
        entity
    }

    /// The entity's id: the authored one, or `~` and a number.
    pub fn id(&self, entity: Entity) -> Option<Name> {
        let node = self.get::<Node>(entity)?;
        Some(node.id.clone().unwrap_or_else(|| smol_str::format_smolstr!("~{}", node.spawn_number)))
    }

    /// The entity with this id.
    pub fn find(&self, id: &str) -> Option<Entity> {
        self.ids.get(id).copied().or_else(|| {
            let number: u64 = id.strip_prefix('~')?.parse().ok()?;
            self.iter::<&Node>()
                .find(|(_, node)| node.id.is_none() && node.spawn_number == number)
                .map(|(entity, _)| entity)
        })
    }

    /// Rebuilds the map from ids to entities.
    pub(super) fn rebuild_id_map(&mut self) {
        self.ids = self.iter::<&Node>().filter_map(|(entity, node)| Some((node.id.clone()?, entity))).collect();
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(&self, entity: Entity) -> Option<Entity> {
        self.get::<Node>(entity)?.parent
    }

    /// The entity's children, in the order in which they were attached.
    #[inline]
    pub fn children(&self, entity: Entity) -> &[Entity] {
        self.get::<Node>(entity).map_or(&[], |node| &node.children)
    }

    /// The entity, then its parent, and so on up.
    #[inline]
    pub fn lineage(&self, entity: Entity) -> impl Iterator<Item = Entity> {
        let nodes = if self.contains(entity) { self.column::<Node>() } else { None };
        std::iter::successors(Some(entity), move |entity| nodes?.get(entity.index)?.parent)
    }

    /// The entity and its descendants, each parent before its children.
    pub fn subtree(&self, entity: Entity) -> Vec<Entity> {
        let mut found = if self.contains(entity) { vec![entity] } else { Vec::new() };
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            found.extend_from_slice(self.children(parent));
            next += 1;
        }
        found
    }

    /// Whether the entity has at most `limit` descendants. The search stops at the limit.
    pub fn has_at_most_descendants(&self, entity: Entity, mut limit: usize) -> bool {
        let mut pending = vec![entity];
        while let Some(children) = pending.pop().map(|parent| self.children(parent)) {
            let Some(left) = limit.checked_sub(children.len()) else { return false };
            limit = left;
            pending.extend(children);
        }
        true
    }

    /// Moves the entity in the tree. Returns false, and changes nothing, if either is gone or a cycle would form.
    pub fn set_parent(&mut self, entity: Entity, parent: Option<Entity>) -> bool {
        // A leaf cannot close a cycle, which spares building a long chain a walk for each link.
        let is_leaf = self.children(entity).is_empty();
        let closes_cycle =
            |parent| parent == entity || !is_leaf && self.lineage(parent).any(|ancestor| ancestor == entity);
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
            node.parent = parent;
            node.rank = rank;
        }
        self.update_has_parent(entity);
        for changed in [parent, former].into_iter().flatten() {
            self.update_has_children(changed);
        }
        true
    }

    /// Puts the children that `order` lists in that order, after any others.
    pub fn order_children(&mut self, parent: Entity, order: &[Entity]) {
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

    pub(super) fn update_has_parent(&mut self, entity: Entity) {
        if self.parent(entity).is_some() {
            self.insert(entity, HasParent);
        } else {
            self.remove::<HasParent>(entity);
        }
    }

    pub(super) fn update_has_children(&mut self, entity: Entity) {
        if self.children(entity).is_empty() {
            self.remove::<HasChildren>(entity);
        } else {
            self.insert(entity, HasChildren);
        }
    }

    /// Marks an entity that a system derives from its parent. Links can name it, but [`World::entities`] leaves it out.
    pub fn mark_generated(&mut self, entity: Entity) {
        self.insert(entity, Generated);
    }

    /// Whether [`World::mark_generated`] has marked the entity.
    pub fn is_generated(&self, entity: Entity) -> bool {
        self.has::<Generated>(entity)
    }

    /// The indices of the entities that have children.
    pub fn with_children(&self) -> BitSet {
        self.holders_of::<HasChildren>()
    }

    /// The indices of the entities that have a parent.
    pub fn with_parents(&self) -> BitSet {
        self.holders_of::<HasParent>()
    }

    /// Adds the descendants of each entity in `indices`.
    pub fn with_descendants(&self, mut indices: BitSet) -> BitSet {
        let mut pending: Vec<_> =
            self.with_children().and(&indices).iter().filter_map(|index| self.entity_at(index)).collect();
        while let Some(parent) = pending.pop() {
            pending.extend(self.children(parent).iter().filter(|child| indices.insert(child.index)));
        }
        indices
    }
}
