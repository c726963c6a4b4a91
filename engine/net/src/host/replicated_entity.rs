//! One entity of the host's snapshot, and the part of it that each guest may see.

use std::sync::Arc;

use glam::Vec2;
use weft_data::ecs::World;
use weft_data::schema::{Entity, FlatValue, Name, Record, Replication, Schema, Value};
use weft_features::physics::controlling_guest;
use weft_features::screen_origin;
use weft_sim::{EntitySource, Origin, Program, SourceCache, is_setting};

use crate::protocol::messages::{ComponentDelta, FullEntity};
use crate::protocol::policy::{authored_values, is_local, is_movement, shows_values};

pub(super) struct ReplicatedEntity {
    layout: EntityLayout,
    source: EntitySource,
    components: Vec<ReplicatedComponent>,
}

/// Everything about an entity but its fields' values. When any of it changes, the entity is sent again in full.
#[derive(PartialEq)]
struct EntityLayout {
    entity: Entity,
    id: Name,
    parent: Option<Entity>,
    tags: Vec<Name>,
    seat: u8,
    /// Whether a guest has authority over the entity's movement.
    is_predicted: bool,
    /// Whether it is on a screen that only its seat sees.
    is_on_own_screen: bool,
    components: Vec<Name>,
}

struct ReplicatedComponent {
    schema: Arc<Schema>,
    schema_index: u32,
    /// Whether only the guest at the entity's seat gets this component.
    is_owner_only: bool,
    authored: Record,
    fields: Vec<ReplicatedField>,
}

struct ReplicatedField {
    value: Value,
    /// The update in which the value last changed, or 0 if it has not since the layout did.
    changed_in: u64,
}

impl ReplicatedEntity {
    pub fn new(world: &World, entity: Entity, program: &Program, sources: &mut SourceCache<'_>) -> Self {
        let layout = EntityLayout::of(world, entity);
        let source = world.get::<Origin>(entity).map(|origin| origin.source.clone()).unwrap_or_default();
        let (_, authored) = sources.find(&source, &layout.id).unwrap_or_default();
        let mut components = Vec::with_capacity(layout.components.len());
        for (schema_index, schema) in layout.components.iter().filter_map(|name| program.schemas.get_full(name)) {
            let mut component = ReplicatedComponent {
                schema: schema.clone(),
                schema_index: schema_index as u32,
                is_owner_only: schema.sync == Replication::Owner
                    || is_movement(schema)
                    || layout.is_on_own_screen && shows_values(schema),
                authored: authored_values(&authored, schema),
                fields: Vec::new(),
            };
            component.fields = (0..schema.fields.len())
                .map(|field| ReplicatedField { value: component.read_field(world, entity, field), changed_in: 0 })
                .collect();
            components.push(component);
        }
        Self { layout, source, components }
    }

    pub fn entity(&self) -> Entity {
        self.layout.entity
    }

    pub fn has_layout_of(&self, world: &World, entity: Entity) -> bool {
        self.layout == EntityLayout::of(world, entity)
    }

    /// Reads every field from the world, and returns whether any has changed.
    pub fn capture_fields(&mut self, world: &World, sequence: u64) -> bool {
        let mut has_changed = false;
        for component in &mut self.components {
            for field in 0..component.fields.len() {
                let value = component.read_field(world, self.layout.entity, field);
                if value != component.fields[field].value {
                    component.fields[field] = ReplicatedField { value, changed_in: sequence };
                    has_changed = true;
                }
            }
        }
        has_changed
    }

    /// The entity for a guest that has only its authored values.
    pub fn full_state(&self, seat: u8) -> FullEntity {
        let EntityLayout { entity, id, parent, tags, .. } = &self.layout;
        FullEntity {
            generation: entity.generation,
            id: id.clone(),
            parent: parent.map(|parent| parent.index),
            source: self.source.clone(),
            tags: tags.clone(),
            components: self.component_deltas(seat, |field, authored| field.value != *authored).collect(),
        }
    }

    /// The fields that changed after the update `baseline`.
    pub fn delta(&self, baseline: u64, seat: u8) -> Vec<ComponentDelta> {
        let deltas = self.component_deltas(seat, |field, _| field.changed_in > baseline);
        deltas.filter(|delta| !delta.fields.is_empty()).collect()
    }

    /// The only way by which a field's value leaves the host, so the only check of `is_owner_only`.
    /// `is_dirty` gets each field with its authored value.
    fn component_deltas(
        &self,
        seat: u8,
        is_dirty: impl Fn(&ReplicatedField, &Value) -> bool,
    ) -> impl Iterator<Item = ComponentDelta> {
        let is_owner = self.layout.seat == seat;
        self.components.iter().filter(move |component| is_owner || !component.is_owner_only).map(move |component| {
            let fields = (0..)
                .zip(component.fields.iter().zip(component.authored.values()))
                .filter(|(_, (field, authored))| is_dirty(field, authored))
                .map(|(index, (field, authored))| (index, FlatValue::new(&field.value, authored)));
            ComponentDelta { schema_index: component.schema_index, fields: fields.collect() }
        })
    }
}

impl EntityLayout {
    fn of(world: &World, entity: Entity) -> Self {
        let is_predicted = controlling_guest(world, entity).is_some();
        let id = world.id(entity).unwrap_or_default();
        let is_replicated = |schema: &&Arc<Schema>| {
            !is_setting(&id, schema)
                && if is_movement(schema) { is_predicted } else { schema.sync != Replication::None }
        };
        Self {
            entity,
            parent: world.parent(entity),
            tags: world.tags(entity).cloned().collect(),
            seat: world.seat_of(entity),
            is_predicted,
            is_on_own_screen: world.seat_above(entity).is_some_and(|seat| !seat.everyone)
                && screen_origin(world, entity, Vec2::ZERO).is_some(),
            components: world.schemas_of(entity).filter(is_replicated).map(|schema| schema.name.clone()).collect(),
            id,
        }
    }
}

impl ReplicatedComponent {
    /// A field's value as it is sent. Entity handles become ids, and a local field keeps its authored value, so that it
    /// is never dirty.
    fn read_field(&self, world: &World, entity: Entity, field: usize) -> Value {
        let value = if is_local(&self.schema, &self.schema.fields[field]) {
            self.authored.at(field).cloned()
        } else {
            world.field_at(entity, &self.schema.name, field)
        };
        let mut value = value.unwrap_or_default();
        value.visit_references(&mut |reference| world.unbind(reference));
        value
    }
}
