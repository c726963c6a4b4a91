//! The state of the handler that is running. Rhai's functions cannot borrow, so the world is lent to them through
//! a thread-local for the length of one call. Writes are undone if the handler fails; all else waits until it succeeds.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;
use std::sync::Arc;

use rhai::{Dynamic, EvalAltResult, FuncRegistration, Module, RhaiNativeFunc, Variant};
use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_sim::{Context, Input, Message, Program, Random, Resources, Slots};

/// The names under which Rhai looks for `x[name]`, `x[name] = y`, `x.name` and `x.name = y`.
const INDEX_GETTER: &str = "index$get$";
const INDEX_SETTER: &str = "index$set$";
pub(crate) const GETTER_PREFIX: &str = "get$";
const SETTER_PREFIX: &str = "set$";

pub(crate) type Outcome<T> = Result<T, Box<EvalAltResult>>;
type Effect = Box<dyn FnOnce(&mut Context<'_>)>;
type Undo = Box<dyn FnOnce(&mut World)>;

pub(crate) struct Call {
    pub world: World,
    pub resources: Resources,
    pub program: Arc<Program>,
    pub world_name: Name,
    pub input: Input,
    /// Those beside 0 that are taken.
    pub seats: Vec<u8>,
    pub random: Random,
    pub saved_slots: Arc<Slots>,
    pub play_time: f64,
    pub this: Entity,
    pub message: Message,
    /// What it made is its to set up.
    pub created: BTreeSet<Entity>,
    effects: Vec<Effect>,
    undo: Vec<Undo>,
}

thread_local! {
    static RUNNING: RefCell<Option<Call>> = const { RefCell::new(None) };
    /// Takes the lent world's place meanwhile. Making an empty one for each call would cost three allocations.
    static STAND_IN: Cell<Option<World>> = const { Cell::new(None) };
}

/// Runs `handler` with the context lent out.
pub(crate) fn transact(
    context: &mut Context<'_>,
    this: Entity,
    message: &mut Message,
    handler: impl FnOnce() -> Outcome<()>,
) -> Outcome<()> {
    let input = context.input_of(this).clone();
    RUNNING.set(Some(Call {
        world: std::mem::replace(context.world, STAND_IN.take().unwrap_or_default()),
        resources: std::mem::take(context.resources_mut()),
        program: context.program.clone(),
        world_name: context.world_name().clone(),
        input,
        seats: context.seats().skip(1).collect(),
        random: context.random.clone(),
        saved_slots: context.slots(),
        play_time: context.play_time(),
        this,
        message: message.clone(),
        created: BTreeSet::new(),
        effects: Vec::new(),
        undo: Vec::new(),
    }));
    let result = handler();
    let Some(call) = RUNNING.take() else { return result };
    STAND_IN.set(Some(std::mem::replace(context.world, call.world)));
    *context.resources_mut() = call.resources;
    if result.is_ok() {
        (*context.random, *message) = (call.random, call.message);
        call.effects.into_iter().for_each(|effect| effect(context));
    } else {
        call.undo.into_iter().rev().for_each(|undo| undo(context.world));
    }
    result
}

/// Gives a script function the running call. Its error becomes the handler's failure.
pub(crate) fn with<T>(work: impl FnOnce(&mut Call) -> Result<T, String>) -> Outcome<T> {
    RUNNING
        .with_borrow_mut(|call| call.as_mut().map_or_else(|| Err("only a handler can do this".into()), work))
        .map_err(Into::into)
}

impl Call {
    /// Does something once the handler has succeeded.
    pub fn later(&mut self, effect: impl FnOnce(&mut Context<'_>) + 'static) {
        self.effects.push(Box::new(effect));
    }

    pub fn on_failure(&mut self, undo: impl FnOnce(&mut World) + 'static) {
        self.undo.push(Box::new(undo));
    }

    pub fn id(&self, entity: Entity) -> Name {
        self.world.id(entity).unwrap_or_default()
    }

    pub fn may_write(&self, entity: Entity) -> Result<(), String> {
        let is_own = entity == self.this
            || self.world.lineage(entity).any(|above| above == self.this || self.created.contains(&above));
        if is_own || self.world.find(GAME_ID) == Some(entity) {
            return Ok(());
        }
        Err("a handler changes only `this`, its descendants, `game` and what it has just created; send the other entity a message".into())
    }
}

/// A handle whose members are known only when a script runs.
pub(crate) trait Members: Variant + Clone {
    fn get(&self, call: &mut Call, name: &str) -> Result<Dynamic, String>;
    fn set(&self, call: &mut Call, name: &str, value: &Dynamic) -> Result<(), String>;
}

pub(crate) fn indexers<T: Members>(module: &mut Module) {
    function(module, INDEX_GETTER, |handle: &mut T, name: &str| with(|call| handle.get(call, name)));
    function(module, INDEX_SETTER, |handle: &mut T, name: &str, value: Dynamic| {
        with(|call| handle.set(call, name, &value))
    });
}

pub(crate) fn property<T: Members>(module: &mut Module, name: &Name) {
    let (read, written) = (name.clone(), name.clone());
    function(module, &format!("{GETTER_PREFIX}{name}"), move |handle: &mut T| with(|call| handle.get(call, &read)));
    function(module, &format!("{SETTER_PREFIX}{name}"), move |handle: &mut T, value: Dynamic| {
        with(|call| handle.set(call, &written, &value))
    });
}

/// Registers a function. All are declared pure, since a handle is only a handle even where Rhai takes it for a constant.
pub(crate) fn function<A: 'static, const N: usize, const X: bool, R: Variant + Clone, const F: bool>(
    module: &mut Module,
    name: &str,
    body: impl RhaiNativeFunc<A, N, X, R, F> + Send + Sync + 'static,
) {
    FuncRegistration::new(name)
        .in_global_namespace()
        .with_purity(true)
        .with_volatility(true)
        .set_into_module(module, body);
}
