//! A set of entities with typed access to their data and tags.

use std::any::TypeId;
use std::collections::{BTreeMap, HashMap};
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use super::Indices;
use super::column::{AnyColumn, Column, Reader, Storable};
use super::named::NamedColumns;
use super::slots::Slots;
use super::tree::{Generated, Node};
use crate::schema::{Entity, Name};

/// Entities, their components, tags and tree. A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub struct World {
    pub(super) slots: Slots,
    pub(super) columns: Vec<Box<dyn AnyColumn>>,
    /// Like `ids` it is only looked up, never walked, so its order cannot reach the simulation.
    by_type: Arc<HashMap<TypeId, usize, BuildHasherDefault<TypeIdHasher>>>,
    pub(super) named: Arc<NamedColumns>,
    pub(super) ids: Arc<HashMap<Name, Entity, foldhash::fast::FixedState>>,
    pub(super) tags: BTreeMap<Name, Column<()>>,
    /// How many entities were given a number in place of an authored id.
    pub(crate) numbered: u64,
    /// The mark of whoever last took its news.
    pub(crate) followed: u64,
}

impl World {
    /// Makes an entity at once. Inside a query, use [`Commands::spawn`](super::Commands::spawn).
    #[inline]
    pub fn spawn(&mut self) -> Entity {
        self.numbered += 1;
        self.spawn_node(Node::numbered(self.numbered))
    }

    pub(super) fn spawn_node(&mut self, node: Node) -> Entity {
        let entity = self.slots.allocate();
        self.insert(entity, node);
        entity
    }

    /// Removes an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) {
        match self.get::<Node>(entity) {
            Some(node) if node.is_alone() => self.discard(entity, node.id.clone()),
            _ => {
                self.set_parent(entity, None);
                self.subtree(entity)
                    .into_iter()
                    .for_each(|doomed| self.discard(doomed, self.get::<Node>(doomed).and_then(|node| node.id.clone())));
            }
        }
    }

    #[inline]
    fn discard(&mut self, entity: Entity, id: Option<Name>) {
        id.into_iter().for_each(|id| _ = Arc::make_mut(&mut self.ids).remove(&id));
        self.columns.iter_mut().for_each(|column| _ = column.discard(entity.index));
        self.tags.values_mut().for_each(|column| _ = column.remove(entity.index));
        self.slots.free(entity);
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.contains(entity)
    }

    /// All entities, by ascending index. Those that stand for a layer's tiles are left out.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.listed(self.slots.iter())
    }

    fn listed(&self, entities: impl Iterator<Item = Entity>) -> impl Iterator<Item = Entity> {
        let generated = self.column::<Generated>();
        entities.filter(move |entity| generated.is_none_or(|generated| !generated.contains(entity.index)))
    }

    /// How many entities are alive.
    pub fn entity_count(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn entity_at(&self, index: u32) -> Option<Entity> {
        self.slots.at(index)
    }

    /// Adds or replaces the entity's `T`. Does nothing to an entity that is gone.
    #[inline]
    pub fn insert<T: Storable>(&mut self, entity: Entity, value: T) {
        if self.contains(entity) {
            let index = self.ensure_column::<T>();
            if let Some(column) = self.columns[index].typed_mut() {
                column.insert(entity.index, value);
            }
        }
    }

    /// Takes the entity's `T` away, and tells whether it had one.
    #[inline]
    pub fn remove<T: Storable>(&mut self, entity: Entity) -> bool {
        self.contains(entity) && self.column_mut::<T>().is_some_and(|column| column.remove(entity.index))
    }

    /// The entity's `T`.
    #[inline]
    pub fn get<T: Storable>(&self, entity: Entity) -> Option<&T> {
        self.column()?.get(entity.index).filter(|_| self.contains(entity))
    }

    /// The entity's `T`, to change.
    #[inline]
    pub fn get_mut<T: Storable>(&mut self, entity: Entity) -> Option<&mut T> {
        self.contains(entity).then(|| self.column_mut()?.get_mut(entity.index))?
    }

    /// Whether the entity has a `T`.
    #[inline]
    pub fn has<T: Storable>(&self, entity: Entity) -> bool {
        self.get::<T>(entity).is_some()
    }

    /// Gives the entity a tag.
    pub fn tag(&mut self, entity: Entity, tag: &str) {
        if self.contains(entity) {
            self.tags.entry(tag.into()).or_default().insert(entity.index, ());
        }
    }

    /// Takes a tag away.
    pub fn untag(&mut self, entity: Entity, tag: &str) {
        if let Some(column) = self.tags.get_mut(tag).filter(|_| self.slots.contains(entity)) {
            column.remove(entity.index);
        }
    }

    /// Whether the entity has the tag.
    pub fn has_tag(&self, entity: Entity, tag: &str) -> bool {
        self.contains(entity) && self.tags.get(tag).is_some_and(|column| column.contains(entity.index))
    }

    /// The entity's tags, in alphabetical order.
    pub fn tags(&self, entity: Entity) -> impl Iterator<Item = &Name> {
        let held = self.tags.iter().filter(move |(_, column)| column.contains(entity.index) && self.contains(entity));
        held.map(|(tag, _)| tag)
    }

    /// The entities with the tag, by ascending index.
    pub fn tagged(&self, tag: &str) -> impl Iterator<Item = Entity> + use<'_> {
        self.listed(self.tags.get(tag).into_iter().flat_map(Column::indices).filter_map(|index| self.slots.at(index)))
    }

    /// Generated entities included.
    pub(crate) fn holders_of_tag(&self, tag: &str) -> Indices {
        self.tags.get(tag).map(|column| column.with_held(Indices::default())).unwrap_or_default()
    }

    /// Where a `T` was written, added or removed since this was last called. So each type can have one such reader.
    pub(crate) fn take_written<T: Storable>(&mut self) -> Indices {
        self.column_mut::<T>().map(|column| column.take_written(Reader::System)).unwrap_or_default()
    }

    pub(crate) fn holders_of<T: Storable>(&self) -> Indices {
        self.column::<T>().map(|column| column.with_held(Indices::default())).unwrap_or_default()
    }

    /// A snapshot that holds only `T`, so that writes to other columns copy nothing.
    pub(crate) fn snapshot_of<T: Storable>(&self) -> Self {
        let mut snapshot = Self { slots: self.slots.clone(), ..Self::default() };
        let index = snapshot.ensure_column::<T>();
        snapshot.columns[index] = Box::new(self.column::<T>().cloned().unwrap_or_default());
        snapshot
    }

    #[inline]
    pub(super) fn column_index<T: Storable>(&self) -> Option<usize> {
        self.by_type.get(&TypeId::of::<T>()).copied()
    }

    #[inline]
    pub(super) fn ensure_column<T: Storable>(&mut self) -> usize {
        self.column_index::<T>().unwrap_or_else(|| {
            Arc::make_mut(&mut self.by_type).insert(TypeId::of::<T>(), self.columns.len());
            self.columns.push(Box::new(Column::<T>::default()));
            self.columns.len() - 1
        })
    }

    #[inline]
    pub(crate) fn column<T: Storable>(&self) -> Option<&Column<T>> {
        self.columns[self.column_index::<T>()?].typed()
    }

    #[inline]
    pub(super) fn column_mut<T: Storable>(&mut self) -> Option<&mut Column<T>> {
        let index = self.column_index::<T>()?;
        self.columns[index].typed_mut()
    }
}

/// A `TypeId` is a hash already, and every component access looks one up.
#[derive(Default)]
struct TypeIdHasher(u64);

impl Hasher for TypeIdHasher {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = bytes.iter().fold(self.0, |hash, &byte| hash.rotate_left(8) ^ u64::from(byte));
    }

    #[inline]
    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    #[inline]
    fn finish(&self) -> u64 {
        self.0
    }
}
