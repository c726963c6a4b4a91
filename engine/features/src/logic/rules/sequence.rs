//! Runs a rule's actions in order, and keeps those after a `wait` on the entity until it ends.

use weft_data::components::Transform;
use weft_data::schema::{Computed, Entity, Field, Name, Value};
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, RealTime, Registry};

use super::error::{ActionError, MAX_WAITS, RulePlace};
use super::format::RuleAction;
use super::states::{ENTERED, LEFT, STATE_FIELD, announce, state_of};
use crate::MAX_COUNTER;
use crate::logic::scope::FieldScope;

/// Before all but a `lock`, so that a rule on `tick` starts again in the tick in which its wait ends.
const WAITS_PRIORITY: i64 = i64::MAX - 1;

/// The rules of an entity that are waiting. It is there only while some are.
#[derive(Component, Clone)]
#[component(name = "_waits", group = "Logic")]
pub(super) struct Waits {
    /// The oldest first.
    #[field(runtime)]
    pending: Vec<PendingWait>,
    /// Whether this entity exists only to hold the wait of one that was about to be removed.
    #[field(runtime)]
    is_stand_in: bool,
}

/// It holds the remaining actions themselves, so that it outlasts any edit of its rule.
#[derive(Field, Clone)]
struct PendingWait {
    sequence: ActionSequence,
    owner: Option<Entity>,
    message: Message,
    actions: Vec<RuleAction>,
    /// The tick in which it began does not count.
    began: i64,
    #[field(min = 0.0, max = MAX_COUNTER)]
    ticks_left: i64,
}

/// One run of a rule's `do` or `else`.
#[derive(Field, Clone)]
pub(super) struct ActionSequence {
    pub place: RulePlace,
    pub is_else: bool,
    /// The index of the next action.
    #[field(min = 0.0, max = MAX_COUNTER)]
    pub step: i64,
    /// A wait is dropped when its component is in none of these states. With none, it never is.
    pub states: Vec<Name>,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Waits>().logic(WAITS_PRIORITY, count_down).narrow_audience(|world, messages, audience| {
        if messages.contains(&"tick") {
            audience.unfiltered = world.holders_of::<Waits>().or(&audience.unfiltered);
        }
    });
}

impl Waits {
    pub fn has_one_of(&self, place: &RulePlace) -> bool {
        self.pending.iter().any(|wait| wait.sequence.place == *place)
    }
}

impl ActionSequence {
    /// Runs `actions` up to the first `wait`. One that fails is reported, and the next goes on.
    pub fn run(mut self, scope: &mut FieldScope<'_, '_>, actions: &[RuleAction]) {
        let mut is_despawned = false;
        for (index, action) in actions.iter().enumerate() {
            let step = self.step as usize;
            self.step += 1;
            is_despawned |= matches!(action, RuleAction::Despawn);
            let result = match action {
                RuleAction::Wait { seconds } => self.wait(scope, seconds, &actions[index + 1..], is_despawned),
                RuleAction::Enter { state } => self.enter(scope, state),
                _ => scope.perform(action),
            };
            if let Err(cause) = result {
                let key = if self.is_else { "else" } else { "do" };
                self.place.report(scope.context, scope.entity, &scope.message.name, (key, step), &cause);
            }
            if matches!(action, RuleAction::Wait { .. }) {
                return;
            }
        }
    }

    fn enter(&mut self, scope: &mut FieldScope<'_, '_>, state: &Computed<Name>) -> Result<(), ActionError> {
        let (entity, component) = (scope.entity, &self.place.component);
        let (before, state) = (state_of(scope.context.world, entity, component), scope.name("state", state)?);
        if state != before {
            scope.write(&format!("{component}.{STATE_FIELD}"), &Value::Text(state.clone()))?;
            if let Some(waits) = scope.context.world.get_mut::<Waits>(entity) {
                waits
                    .pending
                    .retain(|wait| wait.sequence.place.component != *component || wait.sequence.lasts_in(&state));
            }
            announce(scope.context, entity, component, LEFT, &before);
            announce(scope.context, entity, component, ENTERED, &state);
        }
        self.states = vec![state];
        Ok(())
    }

    fn lasts_in(&self, state: &Name) -> bool {
        self.states.is_empty() || self.states.contains(state)
    }

    fn wait(
        &self,
        scope: &mut FieldScope<'_, '_>,
        seconds: &Computed<f32>,
        rest: &[RuleAction],
        is_despawned: bool,
    ) -> Result<(), ActionError> {
        let seconds = scope.typed("seconds", seconds)?;
        let mut actions = rest.to_vec();
        if self.place.is_in_schema {
            // A save can hold a link only to an entity, and `.` is none.
            let mut written = Field::to_value(&actions);
            written.visit_references(&mut |link| scope.bind(link));
            actions = Field::from_value(&written).unwrap_or(actions);
        }
        let FieldScope { context, entity, message } = scope;
        let wait = PendingWait {
            sequence: self.clone(),
            owner: Some(*entity),
            message: message.resumable(),
            actions,
            began: context.played_ticks() as i64,
            ticks_left: context.updates_in(seconds).clamp(1, MAX_COUNTER as i64),
        };
        let is_real_time = context.ignores_clock(*entity);
        let world = &mut *context.world;
        // "When it dies: wait a second, restart" must not end with the entity.
        if is_despawned || message.name == "died" && !message.is_cancelled() {
            let (stand_in, pose) = (world.spawn(), world.global_transform(*entity));
            world.insert::<Transform>(stand_in, pose);
            world.insert(stand_in, Waits { pending: vec![wait], is_stand_in: true });
            if is_real_time {
                world.insert(stand_in, RealTime::default());
            }
            return Ok(());
        }
        match world.get_mut::<Waits>(*entity) {
            Some(waits) if waits.pending.len() >= MAX_WAITS => return Err(ActionError::TooManyWaits),
            Some(waits) => waits.pending.push(wait),
            None => world.insert(*entity, Waits { pending: vec![wait], is_stand_in: false }),
        }
        Ok(())
    }
}

fn count_down(context: &mut Context<'_>, holder: Entity, message: &mut Message) {
    if message.name != "tick" || message.sender.is_some() {
        return;
    }
    let now = context.played_ticks() as i64;
    let Some(waits) = context.world.get_mut::<Waits>(holder) else { return };
    let is_stand_in = waits.is_stand_in;
    for wait in waits.pending.iter_mut().filter(|wait| wait.began != now) {
        wait.ticks_left -= 1;
    }
    // One at a time, since each may enter a state, which drops others.
    while let Some(waits) = context.world.get_mut::<Waits>(holder)
        && let Some(index) = waits.pending.iter().position(|wait| wait.ticks_left <= 0)
    {
        let PendingWait { sequence, owner, mut message, actions, .. } = waits.pending.remove(index);
        let owner = if is_stand_in { owner.filter(|&owner| context.world.contains(owner)) } else { Some(holder) };
        let component = &sequence.place.component;
        let is_dropped = owner.is_some_and(|owner| {
            !context.world.has_component(owner, component)
                || !sequence.lasts_in(&state_of(context.world, owner, component))
        });
        if !is_dropped {
            sequence.run(&mut FieldScope { context, entity: owner.unwrap_or(holder), message: &mut message }, &actions);
        }
    }
    if context.world.get::<Waits>(holder).is_some_and(|waits| waits.pending.is_empty()) {
        context.world.remove::<Waits>(holder);
        if is_stand_in {
            context.commands.despawn(holder);
        }
    }
}
