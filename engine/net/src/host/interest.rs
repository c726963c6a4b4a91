//! Interest management: which entities of one world are replicated to one guest. An entity inside a zone is of interest
//! only to the guests in that zone.

use std::collections::{BTreeMap, BTreeSet};

use weft_data::ecs::{BitSet, World};
use weft_data::schema::{Entity, Name};
use weft_features::InterestZones;

use super::snapshot::WorldSnapshot;
use crate::protocol::messages::{EntityChange, WorldDelta};

#[derive(Default)]
pub(super) struct InterestSet {
    /// The epoch of the [`WorldSnapshot`] that this set belongs to.
    snapshot_epoch: u64,
    /// The update in which the world began for this guest, who may have joined after `snapshot_epoch`.
    epoch: u64,
    /// The indices of the entities that are replicated to the guest.
    members: BitSet,
    /// The indices at which an entity entered the set, left it or changed its layout, each with the update in which it
    /// last did. They are sent in full, or as removed, until the baseline reaches that update.
    dirty: BTreeMap<u32, u64>,
    /// The zones that the guest is in.
    zones: BTreeSet<Entity>,
}

impl InterestSet {
    pub fn epoch(&self) -> u64 {
        self.epoch
    }

    pub fn contains(&self, index: u32) -> bool {
        self.members.contains(index)
    }

    pub fn is_in_all_zones(&self, zones: &[Entity]) -> bool {
        zones.iter().all(|zone| self.zones.contains(zone))
    }

    pub fn clear_dirty_up_to(&mut self, baseline: u64) {
        self.dirty.retain(|_, changed_in| *changed_in > baseline);
    }

    /// Looks again at the entities whose layout changed, and at those in a zone that the guest entered or left.
    pub fn update(&mut self, snapshot: &WorldSnapshot, world: &World, zones: &InterestZones, seat: u8, sequence: u64) {
        let present_zones = zones.entered_by(seat);
        let layout_changed = if self.snapshot_epoch == snapshot.epoch {
            snapshot.layout_changed.clone()
        } else {
            *self = Self { snapshot_epoch: snapshot.epoch, epoch: sequence, ..Self::default() };
            snapshot.entities.keys().copied().collect()
        };
        let crossed = present_zones.symmetric_difference(&self.zones).filter(|zone| world.contains(**zone));
        let candidates = world.with_descendants(crossed.map(|zone| zone.index).collect()).or(&layout_changed);
        self.zones = present_zones;
        for index in candidates.iter() {
            let is_of_interest = snapshot.entities.get(&index).is_some_and(|replicated| {
                zones.filter_zones(world.lineage(replicated.entity())).all(|zone| self.zones.contains(&zone))
            });
            if is_of_interest != self.members.contains(index) || is_of_interest && layout_changed.contains(index) {
                self.dirty.insert(index, sequence);
                if is_of_interest {
                    self.members.insert(index);
                } else {
                    self.members.remove(index);
                }
            }
        }
    }

    /// What changed for the guest at `seat` after the update `baseline`.
    pub fn delta(&self, snapshot: &WorldSnapshot, name: &Name, seat: u8, baseline: u64) -> WorldDelta {
        let member = |index: u32| if self.contains(index) { snapshot.entities.get(&index) } else { None };
        let mut entities = Vec::new();
        for &index in self.dirty.keys() {
            let delta = match member(index) {
                Some(replicated) => EntityChange::Full(Box::new(replicated.full_state(seat))),
                None => EntityChange::Removed,
            };
            entities.push((index, delta));
        }
        for (&index, &changed_in) in &snapshot.dirty {
            if changed_in > baseline
                && !self.dirty.contains_key(&index)
                && let Some(replicated) = member(index)
            {
                let components = replicated.delta(baseline, seat);
                if !components.is_empty() {
                    entities.push((index, EntityChange::Fields(components)));
                }
            }
        }
        WorldDelta { epoch: self.epoch, name: (self.epoch > baseline).then(|| name.clone()), entities }
    }
}
