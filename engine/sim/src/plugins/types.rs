//! The types that refer to each other: a handler or system takes a [`Context`], which holds the [`Program`], which
//! holds the handlers and systems. Only the definitions are here. Their methods are in sibling files and in `context/`.

use std::any::Any;
use std::collections::BTreeMap;
use std::sync::Arc;

use weft_content::{Catalog, Content, Diagnostic, EntitySpec};
use weft_data::ecs::{ColumnAccess, Commands, World};
use weft_data::schema::{Entity, FieldSchema, Name, NameMap, Schema, Schemas, Value};

use super::render_context::RenderContext;
use super::resources::Resources;
use super::scene_state::SceneState;
use super::spatial::SpatialIndex;
use crate::host::outbox::Outbox;
use crate::host::probe::Probe;
use crate::host::requests::HostRequests;
use crate::input::actions::Input;
use crate::input::seats::SeatInputs;
use crate::input::uses::{InputUse, InputUses};
use crate::messages::audience::AudienceFn;
use crate::messages::message::Message;
use crate::messages::queue::Messages;
use crate::random::Random;
use crate::time::real_time::DueEntities;

/// The running world and the means to change it. The public fields can be borrowed separately, so that a query's
/// closure can send messages, queue commands and read input.
pub struct Context<'a> {
    /// The top world's entities.
    pub world: &'a mut World,
    /// During a tick, the worlds below the top one, from the bottom up.
    pub paused_worlds: &'a mut [World],
    /// Deferred changes, applied when the current system or message is done.
    pub commands: Commands,
    /// Outgoing messages, delivered when the current system or message is done.
    pub messages: &'a mut Messages,
    /// The input of seat 0; [`Context::input_of`] gives an entity's own.
    pub input: &'a Input,
    /// The game's random numbers.
    pub random: &'a mut Random,
    /// The seconds that this update covers.
    pub dt: f32,
    /// The input of every seat. Inside a query, [`SeatInputs::of_entity`] gives an entity's own.
    pub inputs: &'a SeatInputs,
    pub(crate) played_ticks: u64,
    /// `played_ticks` minus the steps of game time.
    pub(crate) skipped_ticks: i64,
    pub(crate) due: DueEntities,
    /// Whether this is a guest's copy of a host's game. See
    /// [`SystemSetup::run_on_guests`](crate::SystemSetup::run_on_guests).
    pub is_replica: bool,
    /// The index of the running handler among the program's, and the entity at which it runs.
    pub(crate) running_handler: Option<(usize, Entity)>,
    /// The handlers that run no more for as long as this context lasts, which is one tick.
    pub(crate) skipped_handlers: Vec<usize>,
    /// The running program, as a handle that can be cloned. [`Context::content`] is enough to read the project.
    pub program: &'a Arc<Program>,
    pub(crate) scene: &'a mut SceneState,
    pub(crate) requests: &'a mut HostRequests,
    /// Output to the host: sounds, log lines and diagnostics.
    pub outbox: &'a mut Outbox,
    pub(crate) probe: Option<&'a dyn Probe>,
    pub(crate) inbox: Vec<(Entity, Message)>,
}

/// Resolved content, linked with the code that handles its messages.
pub struct Program {
    pub(crate) content: Content,
    pub(crate) plugins: PluginSet,
    /// In the order in which they see a message.
    pub(crate) handlers: Vec<Handler>,
    pub(crate) evaluate: Option<EvaluateFn>,
    pub(crate) input_uses: InputUses,
    /// The components that are player settings when `game` has them.
    pub(crate) settings_schemas: Vec<Arc<Schema>>,
    pub(crate) routes: NameMap<MessageRoute>,
    /// The route of every message that has no entry in `routes`.
    pub(crate) other_route: MessageRoute,
}

/// The receivers of the messages of one name.
pub(crate) struct MessageRoute {
    /// Indices into the program's handlers, in the order in which they run.
    pub handlers: Vec<usize>,
    /// The indices of the systems that collect the message in their inbox.
    pub inboxes: Vec<usize>,
}

/// The components and systems that projects can use. A clone shares them.
#[derive(Clone)]
pub struct PluginSet {
    pub(crate) registry: Arc<Registry>,
    pub(crate) catalog: Arc<Catalog>,
}

/// Collects what plugins register. A plugin is a plain function that takes a `&mut Registry`.
#[derive(Default)]
pub struct Registry {
    pub(crate) catalog: Catalog,
    pub(crate) column_types: BTreeMap<Name, ColumnAccess>,
    pub(crate) handlers: Vec<Handler>,
    pub(crate) systems: Vec<RegisteredSystem>,
    pub(crate) handler_sources: Vec<HandlerSourceFn>,
    pub(crate) compiler: Option<CompilerFn>,
    pub(crate) content_checks: Vec<fn(&Content) -> Vec<Diagnostic>>,
    pub(crate) spatial_index: Option<SpatialIndexFn>,
    pub(crate) hero_test: Option<fn(&EntitySpec, &Schemas) -> bool>,
    /// By component, the fields whose authored values belong to a world and not to a traveller.
    pub(crate) world_fields: Vec<(Name, &'static [&'static str])>,
    /// The components whose holders ignore the clock by default.
    pub(crate) real_time_components: Vec<Name>,
    /// By component, the input that its Rust code reads.
    pub(crate) input_uses: BTreeMap<Name, InputUse>,
    pub(crate) leave_hooks: Vec<fn(&mut Context<'_>, &[Entity])>,
    /// At most one of each type.
    pub(crate) extensions: Vec<Box<dyn Any + Send + Sync>>,
}

/// The code of a [`Handler`]. It is given the entity that the message has reached.
pub type HandlerFn = Arc<dyn Fn(&mut Context<'_>, Entity, &mut Message) + Send + Sync>;

/// Works out an expression with the given entity as `this`. The error says why it failed, for a designer.
pub type EvaluateFn = Arc<dyn Fn(&mut Context<'_>, &str, Entity, &mut Message) -> Result<Value, String> + Send + Sync>;

/// What the script compiler makes of a project.
pub struct CompiledLogic {
    /// Those of the components' scripts.
    pub handlers: Vec<Handler>,
    /// Answers [`Context::evaluate`].
    pub evaluate: EvaluateFn,
    /// The input that the scripts and expressions read.
    pub input_uses: InputUses,
}

/// Compiles a project's scripts and expressions, and reports what is wrong with them.
pub(crate) type CompilerFn = Box<dyn Fn(&Content, &mut Vec<Diagnostic>) -> CompiledLogic + Send + Sync>;

pub(crate) type SystemFn = fn(&mut Context<'_>);

/// Converts a system's resource to the value that a saved game holds.
pub(crate) type SaveFn = Box<dyn Fn(&Resources, &World) -> Option<Value> + Send + Sync>;

/// Finds the spatial index among a world's resources.
type SpatialIndexFn = fn(&Resources) -> Option<&dyn SpatialIndex>;

/// Builds handlers from a project's content, and reports what is wrong with that content.
pub(crate) type HandlerSourceFn = Box<dyn Fn(&Content, &mut Vec<Diagnostic>) -> Vec<Handler> + Send + Sync>;

/// Code that runs for messages that reach the entities with a component. [`ComponentSetup`](crate::ComponentSetup)
/// builds these for Rust components; build them yourself only in a [`Registry::handler_source`].
#[derive(Clone)]
pub struct Handler {
    /// The component whose holders run the handler, or `None` for every entity.
    pub component: Option<Name>,
    /// The name of the message to handle, or `None` for every message.
    pub message: Option<Name>,
    /// Higher runs earlier. `None` is built-in behaviour, which runs after all logical components.
    pub priority: Option<i64>,
    /// Entities with any of these components are skipped: extenders of `component` that have their own copy of the
    /// handler.
    pub except: Vec<Name>,
    /// Whether the handler runs only for cancelled messages, instead of only for uncancelled ones.
    pub is_for_cancelled: bool,
    /// Lists the holders that listen, if not all do. See
    /// [`ComponentSetup::narrow_audience`](crate::ComponentSetup::narrow_audience).
    pub narrow_audience: Option<AudienceFn>,
    /// The code to run.
    pub run: HandlerFn,
}

/// When a system runs, with its function.
#[derive(Clone, Copy)]
pub(crate) enum SystemStage {
    Simulation(SystemFn),
    Render(fn(&mut RenderContext<'_>)),
}

pub(crate) struct RegisteredSystem {
    /// The name, the components that the system uses, and its settings: its own first, then those common to all
    /// systems.
    pub schema: Schema,
    pub stage: SystemStage,
    pub start: Option<SystemFn>,
    pub stop: Option<SystemFn>,
    pub listens_to: Vec<Name>,
    pub resume_cache: Option<ResourceSerializer>,
    pub on_save: Option<SaveFn>,
    pub saved_resource: Option<SavedResource>,
    pub on_load: Option<fn(&mut Context<'_>, &Value)>,
    pub runs_on_guests: bool,
    pub runs_in_real_time: bool,
}

/// Writes a system's resource into the `resume` part of a saved game, and reads it back.
#[derive(Clone, Copy)]
pub(crate) struct ResourceSerializer {
    /// Fails if the resource needs more than the given number of bytes.
    pub store: fn(&Resources, usize) -> postcard::Result<Option<Vec<u8>>>,
    pub restore: fn(&mut Resources, &[u8]),
}

/// Turns the value that a system saved back into its resource.
pub(crate) struct SavedResource {
    /// The resource's type and default, by which a load migrates the value.
    pub schema: FieldSchema,
    pub restore: fn(&mut Resources, &Value),
}
