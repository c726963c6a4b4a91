//! A set of entities with typed access to their data and tags.

use std::any::TypeId;
use std::collections::BTreeMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Arc;

use super::storage::{AnyColumn, BitSet, ChangeReader, Column, Generated, NamedColumn, Node, Slots, Storable};
use crate::collections::ShardedMap;
use crate::schema::{Entity, Name, NameMap};

#[expect(clippy::disallowed_types, reason = "this map is only looked up, never iterated, so its order reaches nothing")]
type LookupMap<K, V, S> = std::collections::HashMap<K, V, S>;

/// Entities, their components, tags and tree. A clone is a cheap snapshot.
#[derive(Clone, Default)]
pub struct World {
    pub(super) slots: Slots,
    pub(super) columns: Vec<Box<dyn AnyColumn>>,
    by_type: Arc<LookupMap<TypeId, usize, BuildHasherDefault<TypeIdHasher>>>,
    /// In alphabetical order.
    pub(super) named: Arc<NameMap<NamedColumn>>,
    pub(super) ids: ShardedMap<Entity>,
    pub(super) tags: BTreeMap<Name, Column<()>>,
    /// The last number that an entity got in place of an authored id. A game carries it from world to world, so that
    /// no id is used twice.
    pub spawn_count: u64,
    /// See [`World::insertion_count`].
    pub(super) insertion_count: u64,
    pub(super) cursors: Vec<(ChangeReader, u64)>,
    pub(super) running_system: Option<usize>,
}

impl World {
    /// Makes an entity at once. Inside a query, use [`Commands::spawn`](super::Commands::spawn).
    #[inline]
    pub fn spawn(&mut self) -> Entity {
        self.spawn_count += 1;
        self.spawn_node(Node { spawn_number: self.spawn_count, ..Node::default() })
    }

    pub(super) fn spawn_node(&mut self, node: Node) -> Entity {
        let entity = self.slots.allocate();
        self.insert(entity, node);
        entity
    }

    /// Removes an entity and its descendants.
    pub fn despawn(&mut self, entity: Entity) {
        match self.get::<Node>(entity) {
            Some(node) if node.is_unlinked() => self.discard(entity, node.id.clone()),
            _ => {
                self.set_parent(entity, None);
                for member in self.subtree(entity) {
                    self.discard(member, self.get::<Node>(member).and_then(|node| node.id.clone()));
                }
            }
        }
    }

    #[inline]
    fn discard(&mut self, entity: Entity, id: Option<Name>) {
        if let Some(id) = id {
            self.ids.remove(&id);
        }
        for column in &mut self.columns {
            column.discard(entity.index);
        }
        for column in self.tags.values_mut() {
            column.remove(entity.index);
        }
        self.slots.free(entity);
    }

    /// Whether the entity is alive.
    #[inline]
    pub fn contains(&self, entity: Entity) -> bool {
        self.slots.contains(entity)
    }

    /// All entities, by ascending index. [Generated](World::mark_generated) entities, such as a tile layer's surfaces, are left out.
    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.without_generated(self.slots.iter())
    }

    fn without_generated(&self, entities: impl Iterator<Item = Entity>) -> impl Iterator<Item = Entity> {
        let generated = self.column::<Generated>();
        entities.filter(move |entity| generated.is_none_or(|generated| !generated.contains(entity.index)))
    }

    /// How many entities are alive.
    pub fn entity_count(&self) -> usize {
        self.slots.len()
    }

    /// The living entity at an index, such as one from a [`BitSet`].
    #[inline]
    pub fn entity_at(&self, index: u32) -> Option<Entity> {
        self.slots.at(index)
    }

    /// Adds or replaces the entity's `T`. Does nothing to an entity that is gone.
    #[inline]
    pub fn insert<T: Storable>(&mut self, entity: Entity, value: T) {
        if self.contains(entity) {
            self.insertion_count += 1;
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
        let row = self.column()?.get(entity.index)?;
        self.contains(entity).then_some(row)
    }

    /// The entity's `T`, to change.
    #[inline]
    pub fn get_mut<T: Storable>(&mut self, entity: Entity) -> Option<&mut T> {
        if self.contains(entity) { self.column_mut()?.get_mut(entity.index) } else { None }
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
        if self.contains(entity)
            && let Some(column) = self.tags.get_mut(tag)
        {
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
        self.without_generated(
            self.tags.get(tag).into_iter().flat_map(Column::indices).filter_map(|index| self.slots.at(index)),
        )
    }

    /// The indices of the entities with the tag, generated entities included.
    pub fn holders_of_tag(&self, tag: &str) -> BitSet {
        self.tags.get(tag).map(AnyColumn::holders).unwrap_or_default()
    }

    /// The indices of all entities, generated entities included.
    pub fn all_indices(&self) -> BitSet {
        self.slots.alive()
    }

    /// The indices of the entities that have a `T`.
    pub fn holders_of<T: Storable>(&self) -> BitSet {
        self.column::<T>().map(AnyColumn::holders).unwrap_or_default()
    }

    /// A snapshot that holds only `T`, so that writes to other columns copy nothing.
    pub fn snapshot_of<T: Storable>(&self) -> Self {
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
        self.column_index::<T>()
            .unwrap_or_else(|| self.ensure_column_of(TypeId::of::<T>(), || Box::new(Column::<T>::default())))
    }

    #[cold]
    pub(super) fn ensure_column_of(&mut self, row_type: TypeId, new_column: fn() -> Box<dyn AnyColumn>) -> usize {
        *Arc::make_mut(&mut self.by_type).entry(row_type).or_insert_with(|| {
            self.columns.push(new_column());
            self.columns.len() - 1
        })
    }

    /// The column of `T`, if any entity has ever had one.
    #[inline]
    pub fn column<T: Storable>(&self) -> Option<&Column<T>> {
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
