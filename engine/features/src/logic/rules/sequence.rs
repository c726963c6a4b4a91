//! Runs a rule's actions in order, and keeps those after a `wait` on the entity until it ends.

use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::{Computed, Entity, Field, Name, Value};
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, RealTime, Registry};

use super::error::{ActionError, MAX_WAITS, RulePlace};
use super::format::RuleAction;
use super::states::{ENTERED, LEFT, STATE_FIELD, announce, state_of};
use crate::MAX_COUNTER;
use crate::logic::scope::FieldScope;
use crate::logic::talks::TalkRequest;
use crate::motion::{AWAITED_MESSAGE, MotionWaiter, is_awaited, is_tweened_in_real_time};
use crate::physics::PHYSICS_PRIORITY;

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
    /// Unless this is 0, it waits for the end of the tween or sequence that has it, and counts no ticks.
    ticket: MotionWaiter,
    /// It counts real ticks, as the tween that it waits for does.
    is_in_real_time: bool,
}

/// What ends a wait.
#[derive(Clone, Copy, Default)]
struct WaitEnd {
    seconds: f32,
    ticket: MotionWaiter,
    is_in_real_time: bool,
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
    // Right after the tweens, so that both end in the same update.
    registry.system("real_time_waits", count_real_ticks).run_in_real_time().priority(PHYSICS_PRIORITY + 49);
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
                _ if action.waits() => self.wait_for(scope, action, &actions[index + 1..], is_despawned),
                RuleAction::Enter { state } => self.enter(scope, state),
                _ => scope.perform(action),
            };
            if let Err(cause) = result {
                let key = if self.is_else { "else" } else { "do" };
                self.place.report(scope.context, scope.entity, &scope.message.name, (key, step), &cause);
            }
            if action.waits() {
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

    /// Carries out an action that puts off the `rest`.
    fn wait_for(
        &self,
        scope: &mut FieldScope<'_, '_>,
        action: &RuleAction,
        rest: &[RuleAction],
        is_despawned: bool,
    ) -> Result<(), ActionError> {
        if let RuleAction::Wait { seconds } = action {
            let seconds = scope.typed("seconds", seconds)?;
            return self.wait(scope, WaitEnd { seconds, ..WaitEnd::default() }, rest, is_despawned);
        }
        // What comes after a cutscene must happen even if that cannot be played.
        let motion =
            scope.motion_of(action).inspect_err(|_| _ = self.wait(scope, WaitEnd::default(), rest, is_despawned))?;
        let Some(motion) = motion else { return Ok(()) };
        let ticket = if motion.is_own && !outlasts_entity(scope.message, is_despawned) { new_ticket(scope) } else { 0 };
        let seconds = motion.seconds;
        let is_real_time = |field: &str| is_tweened_in_real_time(field.strip_prefix("game.").unwrap_or(field));
        let is_in_real_time =
            ticket == 0 && matches!(action, RuleAction::Tween { field, .. } if is_real_time(field.as_str()));
        motion.start(scope, ticket);
        self.wait(scope, WaitEnd { seconds, ticket, is_in_real_time }, rest, is_despawned)
    }

    fn wait(
        &self,
        scope: &mut FieldScope<'_, '_>,
        WaitEnd { seconds, ticket, is_in_real_time }: WaitEnd,
        rest: &[RuleAction],
        is_despawned: bool,
    ) -> Result<(), ActionError> {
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
            ticket,
            is_in_real_time,
        };
        let is_real_time = context.ignores_clock(*entity);
        let world = &mut *context.world;
        if outlasts_entity(message, is_despawned) {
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

/// "When it dies: wait a second, restart" must not end with the entity.
fn outlasts_entity(message: &Message, is_despawned: bool) -> bool {
    is_despawned || message.name == "died" && !message.is_cancelled()
}

/// It grows with time, so that the tween of a wait that was dropped ends no later wait.
fn new_ticket(scope: &FieldScope<'_, '_>) -> MotionWaiter {
    let pending = scope.context.world.get::<Waits>(scope.entity).into_iter().flat_map(|waits| &waits.pending);
    let first_of_tick = (scope.context.played_ticks() as i64).saturating_mul(MAX_WAITS as i64);
    pending.map(|wait| wait.ticket).fold(first_of_tick, i64::max).saturating_add(1)
}

/// Drops each wait whose tween or sequence was stopped, or has been taken over by another.
fn drop_abandoned(world: &mut World, holder: Entity) {
    let pending = world.get::<Waits>(holder).into_iter().flat_map(|waits| &waits.pending);
    let has_end = |ticket| is_awaited(world, holder, ticket) || TalkRequest::is_awaited(world, holder, ticket);
    let abandoned: Vec<_> = pending.map(|wait| wait.ticket).filter(|&ticket| ticket != 0 && !has_end(ticket)).collect();
    if let Some(waits) = world.get_mut::<Waits>(holder) {
        waits.pending.retain(|wait| !abandoned.contains(&wait.ticket));
    }
}

/// Counts the waits that must end even while their entity gets no `tick`.
fn count_real_ticks(context: &mut Context<'_>) {
    /// No wait has this ticket, so the message only runs those whose time is up.
    const TIME_IS_UP: MotionWaiter = -1;
    if !context.due().counts_real_time() {
        return;
    }
    let holders =
        context.world.iter::<&Waits>().filter(|(_, waits)| waits.pending.iter().any(|wait| wait.is_in_real_time));
    for holder in Vec::from_iter(holders.map(|(holder, _)| holder)) {
        let Some(waits) = context.world.get_mut::<Waits>(holder) else { continue };
        for wait in waits.pending.iter_mut().filter(|wait| wait.is_in_real_time) {
            wait.ticks_left -= 1;
        }
        if waits.pending.iter().any(|wait| wait.ticks_left <= 0) {
            let message = Message::new(AWAITED_MESSAGE).with("ticket", TIME_IS_UP).only_for("_waits");
            context.messages.send(holder, message);
        }
    }
}

fn count_down(context: &mut Context<'_>, holder: Entity, message: &mut Message) {
    let is_tick = message.name == "tick" && message.sender.is_none();
    let ended = message.get::<MotionWaiter>("ticket").filter(|_| message.name == AWAITED_MESSAGE);
    if is_tick {
        drop_abandoned(context.world, holder);
    } else if ended.is_none() {
        return;
    }
    let now = context.played_ticks() as i64;
    let Some(waits) = context.world.get_mut::<Waits>(holder) else { return };
    let is_stand_in = waits.is_stand_in;
    for wait in &mut waits.pending {
        if ended == Some(wait.ticket) {
            wait.ticks_left = 0;
        } else if is_tick && wait.ticket == 0 && !wait.is_in_real_time && wait.began != now {
            wait.ticks_left -= 1;
        }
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
