//! What came of the rules of one list in the latest ticks. It is found by replaying those ticks with a probe, so it
//! costs nothing while the rules tab is out of sight.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, PoisonError};

use weft_engine::prelude::*;
use weft_engine::sim::{Origin, Probe, Recording, RuleOutcome, TraceEvent};

use crate::document::{EditScope, LayeredRules, Model, RULE_NAME, RuleOwner, STATE_FIELD, index_by_name, rules_field};

/// How far back a trace looks when it starts, or after a jump in time.
const LOOK_BACK_STEPS: u64 = 300;

/// The running entities that have one list of rules.
#[derive(Clone, PartialEq)]
pub struct RuleWatch {
    owner: RuleOwner,
    rules: Vec<Value>,
    /// The owner's type, and the types that extend it.
    types: BTreeSet<Name>,
    /// The one entity to watch, if not all.
    pub only: Option<Name>,
}

impl RuleWatch {
    /// Watches all that run `list`.
    pub fn new(model: &Model, list: &LayeredRules) -> Self {
        let types = match list.owner.subject().map(|subject| &subject.scope) {
            Some(EditScope::Type(base)) => {
                model.types.keys().filter(|name| model.ancestry(name).any(|it| it == base)).cloned().collect()
            }
            _ => BTreeSet::new(),
        };
        let rules = list.rules.iter().map(|rule| rule.value.clone()).collect();
        Self { owner: list.owner.clone(), rules, types, only: None }
    }

    /// Whether an entity is watched.
    pub fn covers(&self, world: &World, entity: Entity) -> bool {
        let id = world.has_component(entity, self.owner.component()).then(|| world.id(entity)).flatten();
        let Some(id) = id.filter(|id| self.only.as_ref().is_none_or(|only| only == id)) else { return false };
        let Some(subject) = self.owner.subject() else { return true };
        if !matches!(subject.scope, EditScope::Type(_)) {
            return subject.id == id;
        }
        // A type's child is known by its path from the instance.
        let path = &subject.id[1..];
        let instance = path.matches('/').try_fold(entity, |child, _| world.parent(child));
        let type_name = instance.and_then(|instance| world.get::<Origin>(instance)?.type_name.as_ref());
        id.ends_with(path) && type_name.is_some_and(|name| self.types.contains(name))
    }

    /// The state of each watched entity of a game. The empty state stands for the first.
    pub fn states(&self, game: &Game) -> Vec<Name> {
        let world = game.world();
        let state = |entity| world.field(entity, self.owner.component(), STATE_FIELD);
        let watched = world.entities().filter(|entity| self.is_in_reach(game) && self.covers(world, *entity));
        watched.map(|entity| state(entity).as_ref().and_then(Name::from_value).unwrap_or_default()).collect()
    }

    /// Whether the top world can have the owner. Another world may use the same id for something else.
    fn is_in_reach(&self, game: &Game) -> bool {
        match self.owner.subject().map(|subject| &subject.scope) {
            Some(EditScope::World(name)) => game.stack().last() == Some(&name),
            _ => true,
        }
    }

    /// For each rule of a running list, its index in the watched list. A rule that an instance has changed into
    /// something else has none.
    fn indices(&self, world: &World, entity: Entity, component: &str) -> Vec<Option<usize>> {
        let Some(schema) = world.schema(component).filter(|schema| schema.serves_as(self.owner.component())) else {
            return Vec::new();
        };
        let running = match self.owner {
            RuleOwner::Entity(..) => rules_field(schema).and_then(|field| world.field(entity, component, &field.name)),
            RuleOwner::Component(_) => schema.rules.clone(),
        };
        let running = running.as_ref().and_then(Value::as_list).unwrap_or_default();
        let index = |at: usize| {
            let is_alike =
                |index: &usize| ["on", "if"].iter().all(|key| self.rules[*index].get(key) == running[at].get(key));
            index_by_name(&self.rules, running, at, RULE_NAME).filter(is_alike)
        };
        (0..running.len()).map(index).collect()
    }
}

/// What last came of one rule.
#[derive(Clone, Copy, Default)]
pub struct RuleActivity {
    /// The step at which the rule was last tried.
    pub step: u64,
    /// The condition that did not hold then.
    pub failed_condition: Option<usize>,
    /// The step at which it last fired.
    pub fired_step: Option<u64>,
}

/// The activity of each rule that was tried, by its index, up to one step of a run.
#[derive(Clone, Default)]
pub struct RuleTrace {
    pub step: u64,
    pub rules: BTreeMap<usize, RuleActivity>,
}

impl RuleTrace {
    /// Replays the ticks from this trace's step to the run's, or else the latest ticks before the run's step.
    pub fn advanced(mut self, mut run: Recording, watch: RuleWatch) -> Self {
        let end = run.position();
        let earliest = end.saturating_sub(LOOK_BACK_STEPS);
        if !(earliest..=end).contains(&self.step) {
            self = Self { step: earliest, rules: BTreeMap::new() };
        }
        let probe = Arc::new(RuleProbe { watch, notes: Mutex::default() });
        run.seek(self.step);
        while run.position() < end {
            let is_in_reach = probe.watch.is_in_reach(run.game());
            let program = run.game().program().clone();
            run.game_mut().set_probe(is_in_reach.then(|| probe.clone() as Arc<dyn Probe>));
            run.step();
            run.game_mut().take_outbox();
            let step = run.position();
            let mut notes = probe.notes.lock().unwrap_or_else(PoisonError::into_inner);
            for (index, failed_condition) in std::mem::take(&mut notes.outcomes) {
                let activity = self.rules.entry(index).or_default();
                let fired_step = if failed_condition.is_none() { Some(step) } else { activity.fired_step };
                *activity = RuleActivity { step, failed_condition, fired_step };
            }
            if !Arc::ptr_eq(&program, run.game().program()) {
                notes.indices.clear();
            }
        }
        Self { step: end, ..self }
    }
}

#[derive(Default)]
struct RuleNotes {
    /// The outcome of each rule in this tick. If it fired for any entity, it counts as fired.
    outcomes: BTreeMap<usize, Option<usize>>,
    /// Cache of [`RuleWatch::indices`], by entity id and component.
    indices: BTreeMap<(Name, Name), Vec<Option<usize>>>,
}

struct RuleProbe {
    watch: RuleWatch,
    notes: Mutex<RuleNotes>,
}

impl Probe for RuleProbe {
    fn watches(&self, world: &World, entity: Entity) -> bool {
        self.watch.covers(world, entity)
    }

    fn on_event(&self, world: &World, event: TraceEvent<'_>) {
        let TraceEvent::Rule { entity, outcome: RuleOutcome { component, index, failed_condition } } = event else {
            return;
        };
        let mut notes = self.notes.lock().unwrap_or_else(PoisonError::into_inner);
        let key = (world.id(entity).unwrap_or_default(), component.clone());
        let indices = notes.indices.entry(key).or_insert_with(|| self.watch.indices(world, entity, component));
        if let Some(index) = indices.get(*index).copied().flatten() {
            let known = notes.outcomes.entry(index).or_insert(*failed_condition);
            *known = known.and(*failed_condition);
        }
    }
}
