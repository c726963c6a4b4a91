//! What a playtest of a run could expect: the things that the run has changed, each in a designer's words.

mod fields;
mod replay;

use indexmap::IndexMap;
use weft_engine::content::{Comparison, Expectation, GAME_ID, Playtest, ProjectFile, json};
use weft_engine::prelude::*;
use weft_engine::sim::{EntitySource, Origin};

use super::error::PlayError;
use super::running_game::hero;
use crate::document::{EditScope, Model, value_words};
use fields::{ChangedField, DOUBTFUL_RANK, changed_fields};
use replay::{RunSummary, WorldVisit, written_entities};

/// The most lines of each kind, so that a busy game's list stays short.
const MAX_GAME_FIELDS: usize = 4;
const MAX_GONE_KINDS: usize = 3;
const MAX_HERO_FIELDS: usize = 2;
const MAX_OTHER_FIELDS: usize = 3;
/// Only these last lines give way when the whole list is longer than this.
const MAX_PROPOSALS: usize = 12;
/// The most entities that one line checks.
const MAX_GONE_OF_A_KIND: usize = 100;
/// In pixels: how far the hero may be off without failing the playtest.
const TOLERANCE: f32 = 2.0;

/// One line of the list, with the expectations that it stands for.
pub struct Proposal {
    pub text: String,
    /// Whether it is ticked at first.
    pub is_default: bool,
    pub expectations: Vec<(u64, Expectation)>,
}

/// Plays `playtest` on the present content, and proposes what it could expect. `None` if `is_wanted` turns false.
/// A change by hand that no longer finds its entity would fail the playtest, so it is taken out.
pub fn propose(
    model: &Model,
    playtest: &mut Playtest,
    is_wanted: &dyn Fn() -> bool,
) -> Option<Result<Vec<Proposal>, PlayError>> {
    if let Some(error) = model.diagnostics.iter().find(|diagnostic| diagnostic.is_error()) {
        return Some(Err(PlayError::ContentError(error.clone().into())));
    }
    // Going through the file's text makes this the very run that the saved playtest will be.
    let (written, _) = model.read_playtest(&ProjectFile::new("", json::print(&playtest.to_value())));
    let run = match Game::new(&model.program, &Start::from(&written)) {
        Ok(game) => RunSummary::of(game, &written, is_wanted)?,
        Err(error) => return Some(Err(error.into())),
    };
    playtest.assignments.retain(|(at, edit)| !run.missed_edits.contains(&(*at, edit.entity.clone())));
    playtest.removals.retain(|removal| !run.missed_edits.contains(removal));
    let proposer = Proposer { model, playtest, run: &run };
    let mut all = proposer.pins();
    all.extend(proposer.game_fields());
    all.extend(proposer.gone());
    all.extend(proposer.hero());
    let room = MAX_PROPOSALS.saturating_sub(all.len() + 1).min(MAX_OTHER_FIELDS);
    all.extend(proposer.other_fields().into_iter().take(room));
    all.push(proposer.last_world());
    Some(Ok(all))
}

/// Whether removed entities were no pickups, whether they had no collider, and their type. Lower is listed first.
type GoneKind = (bool, bool, Name);

struct Proposer<'a> {
    model: &'a Model,
    playtest: &'a Playtest,
    run: &'a RunSummary,
}

impl Proposer<'_> {
    fn pins(&self) -> Vec<Proposal> {
        let of = |pins: &[(u64, Expectation)], text: &str, is_default| {
            let is_last_world =
                |(at, pin): &&(u64, _)| *at == self.playtest.ticks && matches!(pin, Expectation::World(_));
            let expectations: Vec<_> = pins.iter().filter(|pin| !is_last_world(pin)).cloned().collect();
            (!expectations.is_empty()).then(|| Proposal { text: text.into(), is_default, expectations })
        };
        let held = of(&self.run.held_pins, "The pinned values are as they were", true);
        held.into_iter()
            .chain(of(
                &self.run.broken_pins,
                "The pinned values that have changed since come back (this fails now)",
                false,
            ))
            .collect()
    }

    fn last_world(&self) -> Proposal {
        let world = self.run.last_world.clone();
        let text = world.as_ref().map_or("The game ends".into(), |name| format!("The run ends in the world {name}"));
        Proposal { text, is_default: true, expectations: vec![(self.playtest.ticks, Expectation::World(world))] }
    }

    /// The world in which an entity was first seen.
    fn first_world_with(&self, id: &str) -> Option<&World> {
        let moments = self.run.visits.iter().map(|visit| &visit.first).filter(|first| first.world.find(id).is_some());
        moments.min_by_key(|first| first.step).map(|first| &first.world)
    }

    fn game_fields(&self) -> Vec<Proposal> {
        let Some((first, end)) = self.first_world_with(GAME_ID).zip(self.run.visits.last()) else { return Vec::new() };
        let changes = changed_fields(self.model, GAME_ID, first, &end.last.world).into_iter().take(MAX_GAME_FIELDS);
        changes.map(|change| field_proposal("", GAME_ID, end.last.step, change)).collect()
    }

    /// The entities of the worlds' files that the run has removed, by their types. Collected ones come first.
    fn gone(&self) -> Vec<Proposal> {
        let mut kinds: IndexMap<_, Vec<_>> = IndexMap::new();
        for visit in &self.run.visits {
            let (first, last) = (&visit.first.world, &visit.last.world);
            let is_gone = |entity| first.id(entity).is_some_and(|id| last.find(&id).is_none());
            for (entity, id) in written_entities(first) {
                let is_by_hand = self.playtest.removals.iter().any(|(_, removed)| *removed == id);
                if is_gone(entity) && !first.parent(entity).is_some_and(is_gone) && !is_by_hand {
                    let is_collected = ["pickup", "key"].iter().any(|name| first.has_component(entity, name));
                    let is_tangible = first.subtree(entity).into_iter().any(|part| first.has::<Collider>(part));
                    let type_name = first.get::<Origin>(entity).and_then(|origin| origin.type_name.clone());
                    let kind = type_name.unwrap_or_else(|| self.label(first, &id));
                    kinds.entry((!is_collected, !is_tangible, kind)).or_default().push((visit, id));
                }
            }
        }
        kinds.sort_by_cached_key(|key, members| (key.0, key.1, std::cmp::Reverse(members.len())));
        let propose = |((is_uncollected, is_intangible, kind), members): (GoneKind, Vec<(&WorldVisit, Name)>)| {
            let checked = &members[..members.len().min(MAX_GONE_OF_A_KIND)];
            let fate = if is_uncollected { "gone" } else { "collected" };
            let text = match checked {
                [(visit, id)] => format!("{} is {fate}", self.label(&visit.first.world, id)),
                many => format!("{} × {} are {fate}", many.len(), kind.rsplit('/').next().unwrap_or_default()),
            };
            let expect = |(visit, id): &(&WorldVisit, Name)| {
                let at = |step, exists| (step, Expectation::Exists { entity: id.clone(), exists });
                [at(visit.first.step, true), at(visit.last.step, false)]
            };
            Proposal { text, is_default: !is_intangible, expectations: checked.iter().flat_map(expect).collect() }
        };
        kinds.into_iter().take(MAX_GONE_KINDS).map(propose).collect()
    }

    /// The last world that had a hero when it was left, with that hero. A game with none has what the input moves.
    fn last_hero(&self) -> Option<(&WorldVisit, Entity)> {
        let visits = || self.run.visits.iter().rev();
        let of_input = || visits().find_map(|visit| Some((visit, visit.last.world.find(visit.steered.as_ref()?)?)));
        visits().find_map(|visit| Some((visit, hero(&visit.last.world)?))).or_else(of_input)
    }

    fn hero(&self) -> Vec<Proposal> {
        let mut all = Vec::new();
        if let Some((visit, entity)) = self.last_hero() {
            let (step, world) = (visit.last.step, &visit.last.world);
            let id = world.id(entity).unwrap_or_default();
            let name = self.label(world, &id);
            if let Some(Transform { position, .. }) = world.get::<Transform>(entity) {
                let place = if Some(&visit.name) == self.run.last_world.as_ref() {
                    String::new()
                } else {
                    format!(" in {}", visit.name)
                };
                all.push(Proposal {
                    text: format!("{name} ends near {}{place}", value_words(&Value::Vec2(position.round()))),
                    is_default: true,
                    expectations: [near(&id, "x", step, position.x), near(&id, "y", step, position.y)].concat(),
                });
            }
            let changes =
                changed_fields(self.model, &id, self.first_world_with(&id).unwrap_or(&visit.first.world), world);
            all.extend(
                changes.into_iter().take(MAX_HERO_FIELDS).map(|change| field_proposal(&name, &id, step, change)),
            );
        }
        if let Some(peak) = self.run.highest_jump.as_ref().filter(|peak| peak.height > 2.0 * TOLERANCE) {
            let visit = self.run.visits.iter().find(|visit| visit.name == peak.world);
            let name = visit.map_or("The hero".into(), |visit| self.label(&visit.first.world, &peak.hero));
            all.push(Proposal {
                text: format!("{name} jumps {:.0} px high", peak.height),
                is_default: true,
                expectations: near(&peak.hero, "y", peak.step, peak.y).into(),
            });
        }
        all
    }

    /// The fields of other entities. Those of an entity that alone has its component, as a referee does, come first.
    fn other_fields(&self) -> Vec<Proposal> {
        let mut found = Vec::new();
        for visit in self.run.visits.iter().rev() {
            let (first, last) = (&visit.first.world, &visit.last.world);
            let hero = hero(last).or_else(|| last.find(visit.steered.as_ref()?));
            let mut changes = Vec::new();
            let mut holders: IndexMap<Name, usize> = IndexMap::new();
            for (entity, id) in written_entities(last).filter(|(entity, _)| Some(*entity) != hero) {
                for schema in last.schemas_of(entity) {
                    *holders.entry(schema.name.clone()).or_default() += 1;
                }
                changes.extend(
                    changed_fields(self.model, &id, first, last).into_iter().map(|change| (id.clone(), change)),
                );
            }
            found.extend(changes.into_iter().map(|(id, change)| (holders[&change.component] > 1, visit, id, change)));
        }
        found.sort_by_key(|(is_common, .., change)| (change.rank >= DOUBTFUL_RANK, *is_common, change.rank));
        let propose = |(is_common, visit, id, change): (bool, &WorldVisit, Name, ChangedField)| {
            let proposal = field_proposal(&self.label(&visit.last.world, &id), &id, visit.last.step, change);
            Proposal { is_default: proposal.is_default && !is_common, ..proposal }
        };
        found.into_iter().take(MAX_OTHER_FIELDS).map(propose).collect()
    }

    /// What the outline calls an entity of the run.
    fn label(&self, world: &World, id: &Name) -> Name {
        let origin = world.find(id).and_then(|entity| world.get::<Origin>(entity));
        match origin.map(|origin| &origin.source) {
            Some(EntitySource::World(name)) => {
                self.model.label(&EditScope::World(name.clone()).subject(id.trim_end_matches('\'')))
            }
            Some(EntitySource::Type(name)) => name.rsplit('/').next().unwrap_or_default().into(),
            _ => "The hero".into(),
        }
    }
}

/// `owner` is empty for the game's own fields.
fn field_proposal(owner: &str, id: &str, step: u64, change: ChangedField) -> Proposal {
    let ChangedField { component, field, value, rank } = change;
    let owner = if owner.is_empty() { String::new() } else { format!("{owner}: ") };
    let text = format!("{owner}{component}.{field} is {} at the end", value_words(&value));
    let field = format!("{component}.{field}").into();
    let expectation = Expectation::Field { entity: id.into(), field, is: Comparison::Equal, value: value.to_plain() };
    Proposal { text, is_default: rank < DOUBTFUL_RANK, expectations: vec![(step, expectation)] }
}

/// Expects one axis of an entity's position to be near `value`.
fn near(id: &Name, axis: &str, step: u64, value: f32) -> [(u64, Expectation); 2] {
    let field = Name::from(format!("{}.position.{axis}", Transform::NAME));
    [(Comparison::AtLeast, value.round() - TOLERANCE), (Comparison::AtMost, value.round() + TOLERANCE)].map(
        |(is, bound)| {
            (step, Expectation::Field { entity: id.clone(), field: field.clone(), is, value: Value::Float(bound) })
        },
    )
}
