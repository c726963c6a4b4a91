//! Turns resolved entities into live ones and back, and remembers where each was authored.

use std::sync::Arc;

use weft_content::{Content, EntitySpec};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name, NameMap, Value};

pub(crate) type Specs = NameMap<Arc<EntitySpec>>;

/// Where an entity's authored values are found.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Home {
    /// Code made it from nothing.
    #[default]
    Nowhere,
    Game,
    World(Name),
    /// It is an instance made at run time, or part of one.
    Type(Name),
}

impl Home {
    /// The authored entities among which one with this `id` is found.
    pub(crate) fn specs(&self, content: &Content, id: &str) -> Option<SpecSource> {
        Some(match self {
            Self::Nowhere => return None,
            Self::Game => SpecSource::Owned(content.game.entities.clone()),
            Self::World(name) => SpecSource::World(content.world(name)?.1.clone()),
            Self::Type(name) => {
                let specs =
                    content.entity_type(name)?.blueprint.flatten(&id.split('/').next()?.into(), None, &content.schemas);
                SpecSource::Owned(specs.into_iter().map(|spec| (spec.id.clone(), Arc::new(spec))).collect())
            }
        })
    }
}

pub(crate) enum SpecSource {
    World(Arc<weft_content::WorldSpec>),
    Owned(Specs),
}

impl std::ops::Deref for SpecSource {
    type Target = Specs;

    fn deref(&self) -> &Specs {
        match self {
            Self::World(world) => &world.entities,
            Self::Owned(specs) => specs,
        }
    }
}

/// What an entity was made from.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    pub home: Home,
    pub type_name: Option<Name>,
    pub order: f32,
    /// Its place in its file, or among its type's children.
    pub place: usize,
}

impl Origin {
    pub fn new(spec: &EntitySpec, home: &Home, place: usize) -> Self {
        Self { home: home.clone(), type_name: spec.type_name.clone(), order: spec.order, place }
    }
}

/// A live entity, taken out of its world: its links are ids again.
#[derive(Clone, Debug)]
pub(crate) struct Captured {
    pub spec: EntitySpec,
    pub home: Home,
    pub place: usize,
}

impl Captured {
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
        Self { spec, home: origin.home, place: origin.place }
    }

    pub fn parts(&self) -> (&EntitySpec, &Home, usize) {
        (&self.spec, &self.home, self.place)
    }
}

/// All are made before any is filled, so that they can refer to each other in any order.
pub(crate) fn spawn_specs<'a>(
    world: &mut World,
    specs: impl Iterator<Item = (&'a EntitySpec, &'a Home, usize)> + Clone,
) -> Vec<Entity> {
    let entities: Vec<_> = specs.clone().map(|(spec, ..)| world.spawn_as(spec.id.clone())).collect();
    for (&entity, (spec, home, place)) in entities.iter().zip(specs) {
        fill(world, entity, spec);
        world.insert(entity, Origin::new(spec, home, place));
    }
    entities
}

/// Fills an entity that is there already.
pub(crate) fn fill_existing(world: &mut World, captured: &Captured) {
    if let Some(entity) = world.find(&captured.spec.id) {
        fill(world, entity, &captured.spec);
        world.insert(entity, Origin::new(&captured.spec, &captured.home, captured.place));
    }
}

/// Gives an entity its parent, tags and components.
pub(crate) fn fill(world: &mut World, entity: Entity, spec: &EntitySpec) {
    world.set_parent(entity, spec.parent.as_ref().and_then(|parent| world.find(parent)));
    spec.tags.iter().for_each(|tag| world.tag(entity, tag));
    spec.components.iter().for_each(|(name, record)| world.insert_component(entity, name, record));
}

/// `value` in a form that keeps its meaning outside `world`.
pub(crate) fn unbound(world: &World, value: &impl weft_data::schema::Field) -> Value {
    let mut value = value.to_value();
    value.visit_references(&mut |reference| world.unbind(reference));
    value
}

/// The reverse of [`unbound`], perhaps in another world.
pub(crate) fn bound<T: weft_data::schema::Field>(world: &World, value: &Value) -> Option<T> {
    let mut value = value.clone();
    value.visit_references(&mut |reference| world.bind(reference));
    T::from_value(&value)
}
