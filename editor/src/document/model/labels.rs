//! What the editor calls an entity. Those of a world that would be called the same are numbered in the file's order.

use std::collections::BTreeMap;
use std::sync::{Arc, PoisonError};

use weft_engine::collections::RankMap;
use weft_engine::content::{EntityMap, EntitySpec, WorldSpec, is_editor_generated_id};
use weft_engine::prelude::Name;
use weft_engine::schema::NameMap;

use super::Model;
use super::names::stem;
use super::specs::ScopeSpecs;
use super::subject::{EditScope, EditSubject};

/// What an entity with no name, type or chosen id is called.
const UNTYPED: &str = "entity";

/// The instances of one world by what they are called. It follows whichever version of the world was last asked about.
#[derive(Default)]
pub(super) struct Namesakes {
    entities: EntityMap,
    ranks: NameMap<RankMap<()>>,
}

/// The namesakes of each world. All versions of a model share them.
pub(super) type NamesakesByWorld = BTreeMap<Name, Namesakes>;

impl Namesakes {
    fn follow(&mut self, entities: &EntityMap) {
        for change in entities.changes_since(&self.entities) {
            let [old, new] = [change.old, change.new].map(|spec| shared_name(spec?));
            if old != new {
                if let Some(ranks) = old.and_then(|name| self.ranks.get_mut(name)) {
                    ranks.remove(change.rank);
                }
                if let Some(name) = new {
                    self.ranks.entry(name.into()).or_default().insert(change.rank, ());
                }
            }
        }
        self.entities = entities.clone();
    }

    /// From 1. An entity that is called by its id comes before all that have that id as their name.
    fn number_of(&self, id: &str, name: &str) -> Option<usize> {
        let is_an_id = self.entities.get(name).is_some_and(|spec| shared_name(spec).is_none());
        Some(self.ranks.get(name)?.index_of(self.entities.rank_of(id)?)? + 1 + usize::from(is_an_id))
    }
}

/// What an instance is called, unless that is its id, which no other has.
fn shared_name(spec: &EntitySpec) -> Option<&str> {
    let is_made_up = spec.id.starts_with(['@', '~']) || is_editor_generated_id(&spec.id);
    let of_type = is_made_up.then(|| spec.type_name.as_deref().map_or(UNTYPED, stem));
    spec.name.as_deref().or(of_type).filter(|_| !spec.id.contains('/'))
}

/// The id of an object from Tiled says only which it is there, so its type stands before that: `Chest (object-2)`.
fn object_label(spec: &EntitySpec) -> Option<Name> {
    let number = spec.id.strip_prefix("object-")?;
    let is_made_up = number.trim_start_matches("at").bytes().all(|byte| byte.is_ascii_digit() || b"-_".contains(&byte));
    let type_name = spec.type_name.as_deref().filter(|_| is_made_up)?;
    Some(format!("{} ({})", stem(type_name), spec.id).into())
}

impl Model {
    /// The name to show for a subject: its own name, an id that a person chose, or else its type. The second coin of a
    /// world is "coin 2", and one that the game spawned is "coin #7".
    pub fn label(&self, subject: &EditSubject) -> Name {
        if let Some(name) = subject.as_type() {
            return name.clone();
        }
        let specs = self.specs(&subject.scope);
        let authored = match (&specs, &subject.scope) {
            (ScopeSpecs::OfWorld(world), EditScope::World(name)) => Some((name, world)),
            (ScopeSpecs::Live(live), _) => {
                live.authored().and_then(|own| self.worlds.iter().find(|(_, world)| Arc::ptr_eq(world, own)))
            }
            _ => None,
        };
        if let Some(label) = authored.and_then(|(name, world)| self.numbered_label(name, world, &subject.id)) {
            return label;
        }
        let spec = specs.get(&subject.id).cloned();
        let spec = spec.unwrap_or_else(|| Arc::new(EntitySpec { id: subject.id.clone(), ..EntitySpec::default() }));
        match (shared_name(&spec), subject.id.strip_prefix('~')) {
            (Some(name), Some(number)) => format!("{name} #{number}").into(),
            (Some(name), None) => name.into(),
            (None, _) => spec.name.clone().or_else(|| object_label(&spec)).unwrap_or_else(|| stem(&subject.id).into()),
        }
    }

    fn numbered_label(&self, world_name: &Name, world: &WorldSpec, id: &str) -> Option<Name> {
        let name = shared_name(world.entities.get(id)?)?;
        let mut worlds = self.namesakes.lock().unwrap_or_else(PoisonError::into_inner);
        let namesakes = worlds.entry(world_name.clone()).or_default();
        namesakes.follow(&world.entities);
        Some(match namesakes.number_of(id, name)? {
            1 => name.into(),
            number => format!("{name} {number}").into(),
        })
    }
}
