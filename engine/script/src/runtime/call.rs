//! The state of the handler that is running. Rhai's functions cannot borrow, so the world is moved into a thread-local
//! for the length of one call. A call is a transaction: its writes are rolled back if the handler fails, and its other
//! effects are deferred until it succeeds.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Input, Message, Program, Random, Resources, SlotSummaries};

use super::error::{RhaiResult, ScriptError};

type DeferredEffect = Box<dyn FnOnce(&mut Context<'_>)>;
type RollbackStep = Box<dyn FnOnce(&mut World)>;

pub(crate) struct HandlerCall {
    pub world: World,
    pub resources: Resources,
    pub program: Arc<Program>,
    pub world_name: Name,
    pub input: Input,
    /// The taken seats other than 0.
    pub seats: Vec<u8>,
    pub random: Random,
    pub saved_slots: Arc<SlotSummaries>,
    pub play_time: f64,
    pub this: Entity,
    pub message: Message,
    /// The entities that this call created, which it may write to.
    pub created: BTreeSet<Entity>,
    effects: Vec<DeferredEffect>,
    rollback: Vec<RollbackStep>,
}

thread_local! {
    static RUNNING: RefCell<Option<HandlerCall>> = const { RefCell::new(None) };
    /// Swapped into the context during a call. Making an empty world for each call would cost three allocations.
    static PLACEHOLDER_WORLD: Cell<Option<World>> = const { Cell::new(None) };
}

/// Runs `handler` with the context's state available to [`with_call`], then commits or rolls back.
pub(crate) fn run_transaction(
    context: &mut Context<'_>,
    this: Entity,
    message: &mut Message,
    handler: impl FnOnce() -> RhaiResult<()>,
) -> RhaiResult<()> {
    let input = context.input_of(this).clone();
    RUNNING.set(Some(HandlerCall {
        world: std::mem::replace(context.world, PLACEHOLDER_WORLD.take().unwrap_or_default()),
        resources: std::mem::take(context.resources_mut()),
        program: context.program.clone(),
        world_name: context.world_name().clone(),
        input,
        seats: context.seats().skip(1).collect(),
        random: context.random.clone(),
        saved_slots: context.slot_summaries(),
        play_time: context.play_time(),
        this,
        message: message.clone(),
        created: BTreeSet::new(),
        effects: Vec::new(),
        rollback: Vec::new(),
    }));
    let result = handler();
    let Some(call) = RUNNING.take() else { return result };
    PLACEHOLDER_WORLD.set(Some(std::mem::replace(context.world, call.world)));
    *context.resources_mut() = call.resources;
    if result.is_ok() {
        *context.random = call.random;
        *message = call.message;
        for effect in call.effects {
            effect(context);
        }
    } else {
        for step in call.rollback.into_iter().rev() {
            step(context.world);
        }
    }
    result
}

/// Gives a script function the running call. An error fails the handler, unless the script catches it.
pub(crate) fn with_call<T>(work: impl FnOnce(&mut HandlerCall) -> Result<T, ScriptError>) -> RhaiResult<T> {
    RUNNING.with_borrow_mut(|call| {
        let call = call.as_mut().ok_or(ScriptError::OutsideHandler)?;
        Ok(work(call)?)
    })
}

impl HandlerCall {
    /// Runs `effect` after the handler, if that succeeds.
    pub fn defer(&mut self, effect: impl FnOnce(&mut Context<'_>) + 'static) {
        self.effects.push(Box::new(effect));
    }

    /// Runs `undo` after the handler, if that fails. The latest write is undone first.
    pub fn on_rollback(&mut self, undo: impl FnOnce(&mut World) + 'static) {
        self.rollback.push(Box::new(undo));
    }

    pub fn id(&self, entity: Entity) -> Name {
        self.world.id(entity).unwrap_or_default()
    }

    pub fn check_writable(&self, entity: Entity) -> Result<(), ScriptError> {
        let is_own = entity == self.this
            || self.world.lineage(entity).any(|ancestor| ancestor == self.this || self.created.contains(&ancestor));
        if is_own || self.world.find(GAME_ID) == Some(entity) { Ok(()) } else { Err(ScriptError::NotWritable) }
    }
}
