//! Entities in transit between two worlds, and the entities that they replace on arrival.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{EntitySpec, WorldSpec};
use weft_data::components::Seat;
use weft_data::schema::{Component as _, Name, Value};

use super::captured::CapturedEntity;
use super::ids::{
    is_positional, root_of, visit_ids, visit_links, with_root, with_visitor_marks, without_visitor_marks,
};
use super::origin::EntitySource;
use super::traveller::Traveller;

/// Whether an entity is a hero.
pub(crate) type HeroTest<'a> = &'a dyn Fn(&EntitySpec) -> bool;

/// Entities that are carried from one world to another.
#[derive(Clone, Debug, Default)]
pub(crate) struct CarriedEntities {
    pub entities: Vec<CapturedEntity>,
    /// Their delayed messages, unbound.
    pub delayed: Vec<Value>,
    /// The ids of the entities that a content update added, and that have not received `start` yet.
    pub unstarted: Vec<Name>,
}

impl CarriedEntities {
    /// The carried entities that have no parent.
    pub fn roots(&self) -> impl Iterator<Item = &EntitySpec> {
        self.entities.iter().map(|entity| &entity.spec).filter(|spec| spec.parent.is_none())
    }

    /// Maps the id of each carried entity to the id of the entity that it replaces in the world `name`. That is the
    /// same id, unless it is positional. Then it is the entity's own entry, or else a positional traveller with its
    /// type or number. A root that finds none of these may replace its [`counterpart`].
    pub fn replaced_in(&self, name: &Name, world: &WorldSpec, is_hero: HeroTest<'_>) -> BTreeMap<Name, Name> {
        let is_entry = |spec: &EntitySpec| is_positional(&spec.id) && !spec.id.contains('/');
        let (entries, others): (Vec<_>, Vec<_>) = self.entities.iter().partition(|entity| is_entry(&entity.spec));
        let named = others.iter().map(|entity| &entity.spec.id).filter(|id| !is_positional(id));
        let mut replaced: BTreeMap<_, _> = named.map(|id| (id.clone(), id.clone())).collect();
        for CapturedEntity { spec, source, .. } in entries {
            let number = without_visitor_marks(&spec.id);
            let native = if *source == EntitySource::World(name.clone()) {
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
        for root in self.roots() {
            if replaced.get(&root.id).is_none_or(|id| !world.entities.contains_key(id))
                && let Some(native) = counterpart(root, world, is_hero)
                && !replaced.values().any(|id| *id == native.id)
            {
                replaced.insert(root.id.clone(), native.id.clone());
            }
        }
        replaced
    }

    /// Adds visitor marks to each positional id that another entity of the destination has.
    pub fn resolve_id_clashes(&mut self, name: &Name, destination: &WorldSpec, is_hero: HeroTest<'_>) {
        let mut entries: Vec<_> = self.entities.iter().filter(|entity| is_positional(&entity.spec.id)).collect();
        entries.sort_by_key(|entity| entity.source != EntitySource::World(name.clone()));
        let replaced = self.replaced_in(name, destination, is_hero);
        let mut new_ids = BTreeMap::<Name, Name>::new();
        for root in entries.iter().map(|entity| root_of(&entity.spec.id)) {
            let is_taken = |id: &str| {
                destination.entities.contains_key(id) && replaced.get(root).is_none_or(|own| own != id)
                    || new_ids.values().any(|other| other == id)
            };
            if !new_ids.contains_key(root) {
                new_ids.insert(root.into(), with_visitor_marks(without_visitor_marks(root), is_taken));
            }
        }
        self.renumber(&new_ids);
    }

    /// Replaces positional root ids by `new_ids`. A link to any other positional id is cleared, since that id names a
    /// different entity in the destination.
    pub fn renumber(&mut self, new_ids: &BTreeMap<Name, Name>) {
        let mut remap = |id: &mut Name| {
            if is_positional(id) {
                *id = new_ids.get(root_of(id)).map(|root| with_root(id, root)).unwrap_or_default();
            }
        };
        for entity in &mut self.entities {
            visit_ids(&mut entity.spec, &mut remap);
        }
        for delayed in &mut self.delayed {
            visit_links(delayed, &mut remap);
        }
    }
}

/// The entity of `world` that stands for `arrival` under another id: the only traveller or hero of its type and seat.
/// A hero who is no traveller has come through a door, and stands for the only hero of any type too.
fn counterpart<'a>(arrival: &EntitySpec, world: &'a WorldSpec, is_hero: HeroTest<'_>) -> Option<&'a EntitySpec> {
    let seat = |spec: &EntitySpec| spec.component(Seat::NAME).map_or(0, |seat| Seat::from_record(seat).number);
    let (travels, leads) = (Traveller::is_on(arrival), is_hero(arrival));
    let only = |fits: &dyn Fn(&EntitySpec) -> bool| {
        let mut found = world.entities.values().filter(|other| fits(other) && seat(other) == seat(arrival));
        found.next().filter(|_| found.next().is_none()).map(|native| &**native)
    };
    let is_alike = |other: &EntitySpec| {
        other.type_name == arrival.type_name
            && (travels && arrival.type_name.is_some() && Traveller::is_on(other) || leads && is_hero(other))
    };
    only(&is_alike).or_else(|| if leads && !travels { only(is_hero) } else { None })
}
