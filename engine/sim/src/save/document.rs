//! The layout of a saved game. Format 2 only adds members to format 1, so one set of types reads both.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_content::decode_text;
use weft_data::schema::Name;

use super::LoadError;
use super::roster::Roster;
use super::value::{Hashes, Tagged};
use crate::Home;
use crate::ids::visit_links;
use crate::presses::Presses;

pub(super) const FORMAT: u64 = 2;

#[derive(Serialize, Deserialize)]
pub(super) struct SavedGame {
    pub format: u64,
    /// The `id` of game.json.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Name>,
    /// What `save_info` gives.
    #[serde(default, skip_serializing_if = "Tagged::is_blank")]
    pub info: Tagged,
    /// The content's fingerprint, which tells whether there has been an update.
    #[serde(default)]
    pub content: String,
    /// The keys of the renames that its names have been through.
    #[serde(default, skip_serializing_if = "Hashes::is_empty")]
    pub renames: Hashes,
    /// In seconds, so that it outlasts a change of the tick rate.
    #[serde(default)]
    pub play_time: Option<f64>,
    pub tick: u64,
    /// In hexadecimal, since many JSON readers round large numbers.
    pub random: String,
    pub numbered: u64,
    #[serde(default)]
    pub ended: bool,
    pub held: BTreeMap<Name, f32>,
    pub pointer: Vec2,
    /// The same two for each other seat that is taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seats: BTreeMap<u8, (BTreeMap<Name, f32>, Vec2)>,
    /// What the entity `game` has heard `pressed` and not yet `released`. Absent if that is just what is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presses: Option<Presses>,
    /// For each world, each persistent entity's changed fields by path, or null once it is gone.
    pub memory: BTreeMap<Name, BTreeMap<Name, Tagged>>,
    pub stack: Vec<SavedScene>,
    /// For each world, how to find the entities with no id again.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rosters: BTreeMap<Name, Roster>,
    #[serde(default, skip_serializing_if = "Json::is_null")]
    pub resume: Json,
}

#[derive(Serialize, Deserialize)]
pub(super) struct SavedScene {
    pub world: Name,
    pub tick: u64,
    pub pushed_by: Option<Name>,
    /// Those that differ from their source, travel, or do not come from this world's file.
    pub entities: Vec<SavedEntity>,
    pub removed: Vec<(Home, Name)>,
    /// The other entities that have had `start`, as far as they answer it. `None` where that is not known.
    #[serde(default)]
    pub started: Option<Vec<Name>>,
    pub queue: Vec<Tagged>,
    pub delayed: Vec<Tagged>,
    /// The systems that have started, each with its inbox.
    pub running: BTreeMap<Name, Vec<(Name, Tagged)>>,
    /// What systems keep beside components.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub systems: BTreeMap<Name, Tagged>,
    /// What this world has heard `pressed` and not yet `released`. Absent if that is just what is held.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presses: Option<Presses>,
    /// These and the rest say how the world was entered.
    pub travellers: Vec<SavedEntity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub travellers_removed: Vec<(Home, Name)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub travellers_unstarted: Vec<Name>,
    #[serde(default, skip_serializing_if = "Presses::is_empty")]
    pub travellers_presses: Presses,
    pub travellers_delayed: Vec<Tagged>,
    pub at: Option<Name>,
    pub data: Tagged,
}

/// An entity, as it differs from its authored source.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedEntity {
    pub id: Name,
    pub home: Home,
    /// The parent's id, or the empty text for none. Absent if it is the authored one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Name>,
    #[serde(flatten)]
    pub changes: Changes,
    /// Its children, if a load would attach them in another order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Name>,
    /// Where a traveller that has a parent stands in the world, in case an update removes that parent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Vec2>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub source: Option<SavedSource>,
}

/// What a traveller's own world says of it, so that it can be rebuilt without that world.
#[derive(Clone, Serialize, Deserialize)]
pub(super) struct SavedSource {
    /// The type of the instance that it is or belongs to, unless that type has no such part.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Name>,
    /// The names of the type's children that the instance leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Name>,
    #[serde(flatten)]
    pub changes: Changes,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Changes {
    /// Those that were added, and with `-` those that were removed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Name>,
    /// The fields that differ, or null for a removed component.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub components: BTreeMap<Name, Tagged>,
    /// Those of `components` that the source lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<Name>,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.components.is_empty()
    }
}

impl SavedGame {
    pub fn decode(bytes: &[u8]) -> Result<Self, LoadError> {
        Self::parse(&decode_text("", bytes).map_err(|fault| LoadError::Damaged(fault.text))?)
    }

    pub fn parse(text: &str) -> Result<Self, LoadError> {
        /// Leaves room to count on.
        const MAX_COUNT: u64 = u64::MAX / 4;
        let damaged = |error: serde_json::Error| LoadError::Damaged(error.to_string());
        let json: Json = serde_json::from_str(text).map_err(damaged)?;
        if let Some(newer) = json["format"].as_u64().filter(|format| *format > FORMAT) {
            return Err(LoadError::Newer(newer));
        }
        let saved: Self = serde_json::from_value(json).map_err(damaged)?;
        let mut counts = saved.stack.iter().map(|scene| scene.tick).chain([saved.tick, saved.numbered]);
        if counts.any(|count| count > MAX_COUNT) || saved.play_time.is_some_and(|time| !(0.0..1e15).contains(&time)) {
            return Err(LoadError::Damaged("one of its counts is out of range".into()));
        }
        if !(1..=crate::TALLEST_STACK + 1).contains(&saved.stack.len()) {
            return Err(LoadError::Damaged("it has no worlds, or too many".into()));
        }
        saved.random_state()?;
        Ok(saved)
    }

    pub fn random_state(&self) -> Result<u64, LoadError> {
        u64::from_str_radix(&self.random, 16).map_err(|_| LoadError::Damaged("`random` is not a number".into()))
    }

    pub fn to_text(&self) -> String {
        serde_json::to_string(self).unwrap_or_default() + "\n"
    }
}

impl SavedScene {
    /// The entities as they are, then the travellers as they came.
    pub fn all_entities(&mut self) -> impl Iterator<Item = &mut SavedEntity> {
        self.entities.iter_mut().chain(&mut self.travellers)
    }

    /// Calls `visit` on each id in the scene, with the entity's home where the id does not just refer to it.
    pub fn visit_ids(&mut self, visit: &mut impl FnMut(Option<&Home>, &mut Name)) {
        for entity in self.all_entities() {
            visit(Some(&entity.home), &mut entity.id);
            let source = entity.source.iter_mut().map(|source| (&mut source.parent, &mut source.changes));
            for (parent, changes) in source.chain([(&mut entity.parent, &mut entity.changes)]) {
                for id in parent.iter_mut() {
                    visit(None, id);
                }
                for fields in changes.components.values_mut() {
                    visit_links(&mut fields.0, &mut |id| visit(None, id));
                }
            }
            for id in &mut entity.children {
                visit(None, id);
            }
        }
        for (home, id) in self.removed.iter_mut().chain(&mut self.travellers_removed) {
            visit(Some(home), id);
        }
        let (mut ids, mut values) = (Vec::new(), vec![&mut self.data]);
        for (to, message) in self.running.values_mut().flatten() {
            ids.push(to);
            values.push(message);
        }
        ids.extend(self.started.iter_mut().flatten().chain(&mut self.travellers_unstarted));
        ids.extend(self.pushed_by.iter_mut().chain(&mut self.at));
        values.extend(self.queue.iter_mut().chain(&mut self.delayed).chain(&mut self.travellers_delayed));
        values.extend(self.systems.values_mut());
        for id in ids {
            visit(None, id);
        }
        for value in values {
            visit_links(&mut value.0, &mut |id| visit(None, id));
        }
    }
}
