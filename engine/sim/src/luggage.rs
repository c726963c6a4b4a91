//! Entities on their way between two worlds, and whom they replace where they arrive.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{EntitySpec, WorldSpec};
use weft_data::schema::{Name, Value};

use crate::Traveller;
use crate::ids::{is_positional, marked, root_of, unmarked, visit_ids, visit_links, with_root};
use crate::spawn::{Captured, Home};

/// Entities between two worlds, with the messages that they have yet to send themselves.
#[derive(Clone, Debug, Default)]
pub(crate) struct Luggage {
    pub entities: Vec<Captured>,
    pub delayed: Vec<Value>,
    /// The ids of those that an update has added, and that are still to get `start`.
    pub unstarted: Vec<Name>,
}

impl Luggage {
    /// By its id, the entity of a world that each stands in for: its namesake. One with no id has none, so it takes
    /// its own entry, or else a traveller with no id that has its number or its type.
    pub fn replaced_in(&self, name: &Name, world: &WorldSpec) -> BTreeMap<Name, Name> {
        let is_entry = |spec: &EntitySpec| is_positional(&spec.id) && !spec.id.contains('/');
        let (entries, others): (Vec<_>, Vec<_>) = self.entities.iter().partition(|entity| is_entry(&entity.spec));
        let named = others.iter().map(|entity| &entity.spec.id).filter(|id| !is_positional(id));
        let mut replaced: BTreeMap<_, _> = named.map(|id| (id.clone(), id.clone())).collect();
        for Captured { spec, home, .. } in entries {
            let number = unmarked(&spec.id);
            let native = if *home == Home::World(name.clone()) {
                world.entities.get(number)
            } else {
                let is_free = |other: &&Arc<EntitySpec>| {
                    Traveller::is_on(spec)
                        && is_entry(other)
                        && Traveller::is_on(other)
                        && !replaced.values().any(|id| *id == other.id)
                };
                let rank = |other: &&Arc<EntitySpec>| (other.type_name != spec.type_name, other.id != number);
                world.entities.values().filter(is_free).min_by_key(rank).filter(|other| rank(other) != (true, true))
            };
            replaced.extend(native.map(|native| (spec.id.clone(), native.id.clone())));
        }
        replaced
    }

    /// Marks the number of each traveller with no id where another entity of the destination has that number.
    pub fn make_ids_free(&mut self, name: &Name, destination: &WorldSpec) {
        let mut entries: Vec<_> = self.entities.iter().filter(|entity| is_positional(&entity.spec.id)).collect();
        entries.sort_by_key(|entity| entity.home != Home::World(name.clone()));
        let (replaced, mut new_ids) = (self.replaced_in(name, destination), BTreeMap::<Name, Name>::new());
        for root in entries.iter().map(|entity| root_of(&entity.spec.id)) {
            let is_taken = |id: &str| {
                destination.entities.contains_key(id) && replaced.get(root).is_none_or(|own| own != id)
                    || new_ids.values().any(|other| other == id)
            };
            if !new_ids.contains_key(root) {
                new_ids.insert(root.into(), marked(unmarked(root), is_taken));
            }
        }
        self.renumber(&new_ids);
    }

    /// Gives entities with no id their new numbers. A link to any other such entity would reach a stranger.
    pub fn renumber(&mut self, new_ids: &BTreeMap<Name, Name>) {
        let mut follow = |id: &mut Name| {
            if is_positional(id) {
                *id = new_ids.get(root_of(id)).map(|root| with_root(id, root)).unwrap_or_default();
            }
        };
        for entity in &mut self.entities {
            visit_ids(&mut entity.spec, &mut follow);
        }
        for delayed in &mut self.delayed {
            visit_links(delayed, &mut follow);
        }
    }
}
