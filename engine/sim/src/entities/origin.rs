//! Records where a live entity was authored, so that saves, patches and replication can compare it with its source.

use std::ops::Deref;
use std::sync::Arc;

use weft_content::{Content, EntityMap, EntitySpec, WorldSpec};
use weft_data::collections::Rank;
use weft_data::schema::Name;

use super::ids::root_of;

/// Where an entity's authored values come from.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EntitySource {
    /// Code spawned the entity, so it has no authored values.
    #[default]
    Nowhere,
    /// `game.json`: the entity `game` or one of its children.
    Game,
    /// The file of the named world.
    World(Name),
    /// The named type: the entity is an instance made at run time, or part of one.
    Type(Name),
}

impl EntitySource {
    /// This source's authored entities. A type's are given ids under the root of `id`.
    pub(crate) fn specs(&self, content: &Content, id: &str) -> Option<SourceSpecs> {
        Some(match self {
            Self::Nowhere => return None,
            Self::Game => SourceSpecs::Owned(content.game.entities.clone()),
            Self::World(name) => SourceSpecs::World(content.world(name)?.1.clone()),
            Self::Type(name) => {
                let specs = content.entity_type(name)?.blueprint.flatten(&root_of(id).into(), None, &content.schemas);
                SourceSpecs::Owned(specs.into_iter().collect())
            }
        })
    }
}

/// The authored entities of one source.
pub(crate) enum SourceSpecs {
    World(Arc<WorldSpec>),
    Owned(EntityMap),
}

impl Deref for SourceSpecs {
    type Target = EntityMap;

    fn deref(&self) -> &EntityMap {
        match self {
            Self::World(world) => &world.entities,
            Self::Owned(specs) => specs,
        }
    }
}

/// What an entity was made from. Every entity that is spawned from content has this in its world: read it with
/// `world.get::<Origin>(entity)`.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// Where its authored values are.
    pub source: EntitySource,
    /// Its entity type, if it has one.
    pub type_name: Option<Name>,
    /// Its authored draw order within a layer.
    pub order: f32,
    /// Its place in the order of its source's entities.
    pub rank: Rank,
}

impl Origin {
    /// The origin of the entity that is made from `spec`, which has `rank` in `source`.
    pub fn new(spec: &EntitySpec, source: &EntitySource, rank: Rank) -> Self {
        Self { source: source.clone(), type_name: spec.type_name.clone(), order: spec.order, rank }
    }
}
