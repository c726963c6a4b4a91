//! The entities of a running world as specs. Each is converted when a panel first asks for it.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use weft_engine::collections::{RANK_STEP, Rank};
use weft_engine::content::{EntityMap, EntitySpec, WorldSpec};
use weft_engine::ecs::{Node, PAGE_SLOTS};
use weft_engine::prelude::*;
use weft_engine::schema::NameMap;
use weft_engine::sim::live_spec;

type SpecPage = Box<[OnceLock<Arc<EntitySpec>>]>;

/// A snapshot of a running world. An entity's rank comes from its index.
pub struct LiveSpecs {
    world: World,
    /// The world's file, which has the names.
    authored: Option<Arc<WorldSpec>>,
    /// Of each page of the entities' tree.
    stamps: Vec<u64>,
    /// By entity index.
    converted: Vec<OnceLock<SpecPage>>,
    /// The world has to search for an entity that a plugin spawned without an id.
    found: Mutex<NameMap<Option<Entity>>>,
    all: OnceLock<EntityMap>,
}

impl LiveSpecs {
    pub(super) fn new(world: &World, authored: Option<&Arc<WorldSpec>>) -> Self {
        // Stamped before the clone, the pages that the game leaves alone have the same stamps in the next snapshot.
        let nodes = world.column::<Node>().into_iter();
        let stamps: Vec<_> =
            nodes.flat_map(|nodes| (0..nodes.page_count()).map(|page| nodes.page_stamp(page))).collect();
        Self {
            world: world.clone(),
            authored: authored.cloned(),
            converted: vec![OnceLock::new(); stamps.len()],
            stamps,
            found: Mutex::default(),
            all: OnceLock::new(),
        }
    }

    /// The file that the world was started from.
    pub(in crate::document) fn authored(&self) -> Option<&Arc<WorldSpec>> {
        self.authored.as_ref()
    }

    pub(super) fn all(&self) -> &EntityMap {
        self.all.get_or_init(|| self.world.entities().filter_map(|entity| self.at(rank_of(entity)).cloned()).collect())
    }

    pub(super) fn rank_of(&self, id: &str) -> Option<Rank> {
        let mut found = self.found.lock().unwrap_or_else(PoisonError::into_inner);
        let entity = *found.entry(id.into()).or_insert_with(|| self.world.find(id));
        entity.filter(|entity| !self.world.is_generated(*entity)).map(rank_of)
    }

    pub(super) fn at(&self, rank: Rank) -> Option<&Arc<EntitySpec>> {
        let entity = self.entity_at(rank)?;
        let (page, slot) = (entity.index as usize / PAGE_SLOTS, entity.index as usize % PAGE_SLOTS);
        let page = self.converted.get(page)?.get_or_init(|| vec![OnceLock::new(); PAGE_SLOTS].into());
        Some(page[slot].get_or_init(|| {
            let mut spec = live_spec(&self.world, entity);
            spec.name = self.authored.as_ref().and_then(|world| world.entities.get(&spec.id)?.name.clone());
            self.found.lock().unwrap_or_else(PoisonError::into_inner).insert(spec.id.clone(), Some(entity));
            Arc::new(spec)
        }))
    }

    pub(super) fn parent_rank(&self, rank: Rank) -> Option<Option<Rank>> {
        let ancestors = self.world.lineage(self.entity_at(rank)?).skip(1);
        Some(ancestors.filter(|above| !self.world.is_generated(*above)).map(rank_of).next())
    }

    /// The ranks in the pages where an entity was spawned, despawned or given another parent.
    pub(super) fn restructured_since(&self, old: Option<&Self>) -> Vec<Rank> {
        let known = old.map_or(&[][..], |old| &old.stamps);
        let pages = (0..self.stamps.len().max(known.len())).filter(|page| self.stamps.get(*page) != known.get(*page));
        pages
            .flat_map(|page| page * PAGE_SLOTS..(page + 1) * PAGE_SLOTS)
            .map(|index| index as Rank * RANK_STEP)
            .collect()
    }

    fn entity_at(&self, rank: Rank) -> Option<Entity> {
        self.world.entity_at(u32::try_from(rank / RANK_STEP).ok()?).filter(|entity| !self.world.is_generated(*entity))
    }
}

fn rank_of(entity: Entity) -> Rank {
    Rank::from(entity.index) * RANK_STEP
}
