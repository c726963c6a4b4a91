//! The simulation: runs registered systems over a stack of worlds, one fixed tick at a time. A tick is a pure function
//! of a [`Game`] and its input. No gameplay feature lives here, and no device: with no systems, nothing moves or is
//! drawn.
//!
//! Each folder imports only those above it.
//!
//! | folder | job |
//! |---|---|
//! | `messages` | Messages, their queue, and sets of listeners |
//! | `input` | The state of each seat's actions |
//! | `entities` | Ids, spawning from content, field paths, and entities outside a world |
//! | `time` | The clock, the entities that ignore it, and transitions between worlds |
//! | `host` | What a game and its host exchange: requests, the outbox, settings, trace events |
//! | `plugins` | The [`Registry`], the linked [`Program`], and the types that plugin code is given |
//! | `context` | The methods of [`Context`], and message dispatch |
//! | `worlds` | One running world: its tick, and how it is entered and left |
//! | `game` | [`Game`]: the stack of worlds, the step, and the state hash |
//! | `render` | Runs the render systems into a frame |
//! | `save` | Writes, migrates, loads and stores saved games |
//! | `patch` | Hot reload of content into a running game |
//! | `replay` | Playtests, and recordings that can be rewound |

// The derives name `weft_engine::schema`, which the facade takes from this dependency.
extern crate weft_data as weft_engine;

mod context;
mod entities;
mod game;
mod host;
mod input;
mod messages;
mod patch;
mod plugins;
mod random;
mod render;
mod replay;
mod save;
mod time;
mod worlds;

pub use entities::components::{AddComponentError, record_to_add};
pub use entities::field_path::{AssignError, FieldPath, FieldPathError, PathSubject};
pub use entities::ids::GENERATED_ID_MARKER;
pub use entities::origin::{EntitySource, Origin};
pub use entities::persist::Persist;
pub use entities::source_cache::SourceCache;
pub use entities::spawn::{CreateError, instantiate, spawn_blank};
pub use entities::traveller::Traveller;
pub use game::dump::live_spec;
pub use game::stack::MAX_PAUSED_WORLDS;
pub use game::start::{Start, StartError};
pub use game::state::Game;
pub use host::faults::Fault;
pub use host::language::LanguageSetting;
pub use host::last_save::LastSave;
pub use host::outbox::Outbox;
pub use host::probe::{LineValue, Probe, RuleOutcome, TraceEvent};
pub use host::requests::{SaveRequest, SlotNameError, SlotSummaries, SlotSummary, TravelTarget, WorldChange};
pub use host::settings::{PlayerSettings, is_setting};
pub use input::actions::Input;
pub use input::fingers::Finger;
pub use input::seats::SeatInputs;
pub use input::uses::{InputUse, InputUses};
pub use messages::audience::{AudienceFn, TaggedAudience};
pub use messages::limits::CutOff;
pub use messages::message::{Message, Phase};
pub use messages::queue::Messages;
pub use plugins::component_setup::ComponentSetup;
pub use plugins::render_context::RenderContext;
pub use plugins::resources::Resources;
pub use plugins::spatial::{RayHit, SpatialIndex};
pub use plugins::system_setup::SystemSetup;
pub use plugins::types::{CompiledLogic, Context, EvaluateFn, Handler, HandlerFn, PluginSet, Program, Registry};
pub use random::Random;
pub use render::frame::RenderOptions;
pub use render::interpolation::{PoseSnapshot, interpolate};
pub use replay::expectations::FailedExpectation;
pub use replay::recording::{Recording, RecordingLevel};
pub use replay::runner::Runner;
pub use save::format::parse::LoadError;
pub use save::storage::backend::{FolderStorage, SaveStorage};
pub use save::storage::format_1::{format_1_folder_name, format_1_folder_names};
pub use save::storage::profile::{OpenStorage, Profile};
pub use save::storage::saves::Saves;
pub use time::clock::Clock;
pub use time::real_time::{DueEntities, RealTime};
pub use time::transition::{CoverStyle, Transition, ViewCover};
