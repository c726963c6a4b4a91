//! The layout of a saved game. Format 2 only adds members to format 1, so one set of types reads both.

use std::collections::BTreeMap;

use glam::Vec2;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;
use weft_data::schema::{Name, Record, Value};

use super::hash_list::HashList;
use super::roster::Roster;
use crate::entities::ids::visit_links;
use crate::entities::origin::EntitySource;
use crate::input::kept::KeptInput;
use crate::input::presses::Presses;

/// The format that this version writes.
pub(crate) const FORMAT: u64 = 2;

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedGame {
    pub format: u64,
    /// The `id` of game.json.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub game: Option<Name>,
    /// The description that `save_info` returns.
    #[serde(default, skip_serializing_if = "is_blank")]
    pub info: Value,
    /// The content's fingerprint, which tells whether the content has been updated since.
    #[serde(default)]
    pub content: String,
    /// The keys of the renames that had already been applied to the saved names.
    #[serde(default, skip_serializing_if = "HashList::is_empty")]
    pub renames: HashList,
    /// In seconds, so that it outlasts a change of the tick rate.
    #[serde(default)]
    pub play_time: Option<f64>,
    pub tick: u64,
    /// The ticks played minus the steps of game time.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped_ticks: i64,
    /// The generator's state, in hexadecimal, since many JSON readers round large numbers.
    pub random: String,
    /// The counter of run-time ids.
    pub numbered: u64,
    #[serde(default)]
    pub ended: bool,
    /// The strength of each action of seat 0.
    pub held: BTreeMap<Name, f32>,
    pub pointer: Vec2,
    /// `held` and `pointer` for each other seat that is taken.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub seats: BTreeMap<u8, (BTreeMap<Name, f32>, Vec2)>,
    /// The open presses of the entity `game`. Absent if they are exactly the held actions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presses: Option<Presses>,
    /// The presses that wait for the end of a transition.
    #[serde(default, skip_serializing_if = "Presses::is_empty")]
    pub withheld_presses: Presses,
    /// For each world, each persistent entity's changed fields by path, or null if it was despawned.
    pub memory: BTreeMap<Name, BTreeMap<Name, Value>>,
    pub stack: Vec<SavedScene>,
    /// For each world, what is needed to find the entities with positional ids after an update.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub rosters: BTreeMap<Name, Roster>,
    /// The optional cache for resuming exactly. See `save::resume`.
    #[serde(default, skip_serializing_if = "Json::is_null")]
    pub resume: Json,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct SavedScene {
    pub world: Name,
    pub tick: u64,
    /// `tick` minus the world's steps of game time.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub skipped_ticks: i64,
    /// The input that waits for a step.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub kept_input: Option<KeptInput>,
    pub pushed_by: Option<Name>,
    /// The entities that differ from their source, travel, or do not come from this world's file.
    pub entities: Vec<SavedEntity>,
    /// The authored entities that play has despawned.
    pub removed: Vec<(EntitySource, Name)>,
    /// The unchanged entities that listen for `start`, and so have received it. `None` if that is not known.
    #[serde(default)]
    pub started: Option<Vec<Name>>,
    pub queue: Vec<Value>,
    pub delayed: Vec<Value>,
    /// The systems that have started, each with its inbox.
    pub running: BTreeMap<Name, Vec<(Name, Value)>>,
    /// The value that each system saved, by the system's name.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub systems: BTreeMap<Name, Value>,
    /// The open presses of this world. Absent if they are exactly the held actions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub presses: Option<Presses>,
    /// This member and the rest say how the world was entered, for a restart.
    pub travellers: Vec<SavedEntity>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub travellers_removed: Vec<(EntitySource, Name)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub travellers_unstarted: Vec<Name>,
    #[serde(default, skip_serializing_if = "Presses::is_empty")]
    pub travellers_presses: Presses,
    pub travellers_delayed: Vec<Value>,
    pub at: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub point: Option<Vec2>,
    pub data: Value,
}

/// An entity, as it differs from its authored source.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SavedEntity {
    pub id: Name,
    #[serde(rename = "home")]
    pub source: EntitySource,
    /// The parent's id, or the empty text for none. Absent if the parent is the authored one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Name>,
    #[serde(flatten)]
    pub changes: EntityDelta,
    /// The order of the children, if a load would attach them in another order.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub children: Vec<Name>,
    /// The world position of a traveller that has a parent, in case an update removes that parent.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Vec2>,
    #[serde(default, skip_serializing_if = "Option::is_none", rename = "source")]
    pub fallback: Option<SourceFallback>,
}

/// What a traveller's source world says about it, so that it can be rebuilt if an update removes it there.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct SourceFallback {
    /// The type of the instance that the traveller is or belongs to, unless that type has no such part.
    #[serde(default, rename = "type", skip_serializing_if = "Option::is_none")]
    pub type_name: Option<Name>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub parent: Option<Name>,
    /// The names of the type's children that the instance leaves out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub without: Vec<Name>,
    #[serde(flatten)]
    pub changes: EntityDelta,
}

/// How an entity's tags and components differ from those of its source.
#[derive(Clone, Default, Serialize, Deserialize)]
pub(crate) struct EntityDelta {
    /// The added tags, and with a leading `-` the removed ones.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub tags: Vec<Name>,
    /// The fields that differ, or null for a removed component.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub components: BTreeMap<Name, Value>,
    /// The names in `components` that the source lacks.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub added: Vec<Name>,
}

impl EntityDelta {
    pub fn is_empty(&self) -> bool {
        self.tags.is_empty() && self.components.is_empty()
    }
}

impl SavedScene {
    /// The current entities, then the travellers as they arrived.
    pub fn all_entities(&mut self) -> impl Iterator<Item = &mut SavedEntity> {
        self.entities.iter_mut().chain(&mut self.travellers)
    }

    /// Calls `visit` on each id in the scene: with the entity's source for an entity's own id, and `None` for a
    /// reference.
    pub fn visit_ids(&mut self, visit: &mut impl FnMut(Option<&EntitySource>, &mut Name)) {
        for entity in self.all_entities() {
            visit(Some(&entity.source), &mut entity.id);
            let fallbacks = entity.fallback.iter_mut().map(|fallback| (&mut fallback.parent, &mut fallback.changes));
            for (parent, changes) in fallbacks.chain([(&mut entity.parent, &mut entity.changes)]) {
                for id in parent.iter_mut() {
                    visit(None, id);
                }
                for fields in changes.components.values_mut() {
                    visit_links(fields, &mut |id| visit(None, id));
                }
            }
            for id in &mut entity.children {
                visit(None, id);
            }
        }
        for (source, id) in self.removed.iter_mut().chain(&mut self.travellers_removed) {
            visit(Some(source), id);
        }
        let mut ids = Vec::new();
        let mut values = vec![&mut self.data];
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
            visit_links(value, &mut |id| visit(None, id));
        }
    }
}

/// The members of a saved record. Any other value, which only a damaged save has, counts as having none.
pub(crate) fn record_or_empty(value: &Value) -> Record {
    value.as_record().cloned().unwrap_or_default()
}

fn is_zero(number: &i64) -> bool {
    *number == 0
}

fn is_blank(value: &Value) -> bool {
    *value == Value::Null || value.as_record().is_some_and(Record::is_empty)
}
