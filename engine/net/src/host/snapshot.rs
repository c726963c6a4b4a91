//! The host's snapshot of all replicated state, which all guests share. It is kept up to date from the ECS's change
//! detection, so idle entities cost nothing, and each field records the update in which it last changed, so one
//! snapshot gives a delta from any baseline.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::ecs::{BitSet, ChangeReader, World};
use weft_data::schema::{Entity, Replication};
use weft_features::physics::entities_with_authority;
use weft_sim::{Game, Program, SourceCache};

use super::replicated_entity::ReplicatedEntity;
use crate::protocol::policy::is_movement;

const CHANGES: ChangeReader = ChangeReader::new("replication");

#[derive(Default)]
pub(super) struct GameSnapshot {
    /// The sequence number of the latest update.
    pub sequence: u64,
    /// The stack of worlds, from the bottom up.
    pub worlds: Vec<WorldSnapshot>,
    program: Option<Arc<Program>>,
}

#[derive(Default)]
pub(super) struct WorldSnapshot {
    /// The update in which this world was first captured.
    pub epoch: u64,
    /// By entity index.
    pub entities: BTreeMap<u32, ReplicatedEntity>,
    /// The indices of the entities with a changed field that some guest may lack, each with the update of its last
    /// change.
    pub dirty: BTreeMap<u32, u64>,
    /// The indices at which an entity was spawned, was despawned or changed its layout in the latest update.
    pub layout_changed: BitSet,
}

impl GameSnapshot {
    /// Captures what changed since the last call, under the next sequence number.
    pub fn capture(&mut self, game: &mut Game) {
        let program = game.program().clone();
        if self.program.replace(program.clone()).is_none_or(|old| !Arc::ptr_eq(&old, &program)) {
            self.worlds.clear();
        }
        self.sequence += 1;
        let mut depth = 0;
        for world in game.worlds_mut() {
            // The cursor of a world that was entered, loaded or rewound is not the previous sequence number.
            let is_new = world.cursor(CHANGES) != self.sequence - 1 || depth == self.worlds.len();
            world.set_cursor(CHANGES, self.sequence);
            if is_new {
                self.worlds.truncate(depth);
                self.worlds.push(WorldSnapshot { epoch: self.sequence, ..WorldSnapshot::default() });
            }
            self.worlds[depth].capture(world, &program, self.sequence);
            depth += 1;
        }
        self.worlds.truncate(depth);
    }

    /// Whether the latest capture saw this world, which has not been replaced or rewound since.
    pub fn is_taken_from(&self, world: &World) -> bool {
        world.cursor(CHANGES) == self.sequence
    }

    pub fn top_epoch(&self) -> Option<u64> {
        self.worlds.last().map(|top| top.epoch)
    }

    /// Drops from the dirty sets the changes that every guest's baseline includes.
    pub fn clear_dirty_up_to(&mut self, oldest_baseline: u64) {
        for world in &mut self.worlds {
            world.dirty.retain(|_, changed_in| *changed_in > oldest_baseline);
        }
    }
}

impl WorldSnapshot {
    fn capture(&mut self, world: &mut World, program: &Program, sequence: u64) {
        let mut changed = take_changed(world, program);
        if self.epoch == sequence {
            changed = world.entities().map(|entity| entity.index).collect();
        }

        let mut layout_changed = BitSet::default();
        for index in changed.iter() {
            match (self.entities.get_mut(&index), replicable_entity(world, index)) {
                (Some(replicated), Some(entity)) if replicated.has_layout_of(world, entity) => {
                    if replicated.capture_fields(world, sequence) {
                        self.dirty.insert(index, sequence);
                    }
                }
                (None, None) => {}
                _ => {
                    layout_changed.insert(index);
                }
            }
        }
        // Descendants inherit seats and zones.
        self.layout_changed = world.with_descendants(layout_changed);
        let mut sources = SourceCache::new(program);
        for index in self.layout_changed.iter() {
            match replicable_entity(world, index) {
                Some(entity) => {
                    self.entities.insert(index, ReplicatedEntity::new(world, entity, program, &mut sources))
                }
                None => self.entities.remove(&index),
            };
        }
    }
}

/// The indices at which the tree, the tags or a replicated component were written since the last call.
fn take_changed(world: &mut World, program: &Program) -> BitSet {
    let mut changed = world.take_changed_structure(CHANGES);
    for schema in program.schemas.iter().filter(|schema| schema.sync != Replication::None || is_movement(schema)) {
        let mut written = BitSet::default();
        for column in std::iter::once(&schema.name).chain(&schema.bases) {
            written = written.or(&world.take_changed_component(column, CHANGES));
        }
        // Movement components are replicated only for entities that a guest may predict.
        if is_movement(schema) {
            written = written.and(&entities_with_authority(world));
        }
        changed = changed.or(&written);
    }
    changed
}

/// Generated entities are not replicated, since a guest generates its own.
fn replicable_entity(world: &World, index: u32) -> Option<Entity> {
    world.entity_at(index).filter(|&entity| !world.is_generated(entity))
}
