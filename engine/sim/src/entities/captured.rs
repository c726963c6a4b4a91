//! Copies entities and values out of a world and back. Outside a world, a link holds its target's id instead of a
//! handle.

use weft_content::EntitySpec;
use weft_data::collections::Rank;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Field, Value};

use super::origin::{EntitySource, Origin};
use super::spawn::apply_spec;

/// A copy of a live entity that is valid outside its world.
#[derive(Clone, Debug)]
pub(crate) struct CapturedEntity {
    pub spec: EntitySpec,
    pub source: EntitySource,
    /// The entity's rank in its source.
    pub rank: Rank,
}

impl CapturedEntity {
    pub fn new(world: &World, entity: Entity) -> Self {
        let origin = world.get::<Origin>(entity).cloned().unwrap_or_default();
        let components = world.schemas_of(entity).filter_map(|schema| {
            let mut record = world.stored_component(entity, &schema.name)?;
            record.visit_references(&mut |reference| world.unbind(reference));
            Some((schema.name.clone(), record))
        });
        let spec = EntitySpec {
            id: world.id(entity).unwrap_or_default(),
            parent: world.parent(entity).and_then(|parent| world.id(parent)),
            type_name: origin.type_name,
            name: None,
            order: origin.order,
            tags: world.tags(entity).cloned().collect(),
            components: components.collect(),
        };
        Self { spec, source: origin.source, rank: origin.rank }
    }

    /// The form that `spawn_specs` takes.
    pub fn parts(&self) -> (&EntitySpec, &EntitySource, Rank) {
        (&self.spec, &self.source, self.rank)
    }
}

/// Writes a captured entity into the live entity that has its id, if there is one.
pub(crate) fn apply_captured(world: &mut World, captured: &CapturedEntity) {
    if let Some(entity) = world.find(&captured.spec.id) {
        apply_spec(world, entity, &captured.spec);
        world.insert(entity, Origin::new(&captured.spec, &captured.source, captured.rank));
    }
}

/// `value` with its entity handles replaced by ids, so that it keeps its meaning outside `world`.
pub(crate) fn to_unbound(world: &World, value: &impl Field) -> Value {
    let mut value = value.to_value();
    value.visit_references(&mut |reference| world.unbind(reference));
    value
}

/// The reverse of [`to_unbound`], possibly in another world.
pub(crate) fn from_unbound<T: Field>(world: &World, value: &Value) -> Option<T> {
    let mut value = value.clone();
    value.visit_references(&mut |reference| world.bind(reference));
    T::from_value(&value)
}
