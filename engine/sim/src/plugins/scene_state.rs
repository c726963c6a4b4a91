//! The state of one running world other than its entities and messages.

use std::sync::{Arc, Mutex};

use weft_content::WorldSpec;
use weft_data::schema::{Component, Entity, Name};

use super::resources::Resources;
use crate::input::presses::Presses;
use crate::messages::audience::HandlerAudience;
use crate::messages::message::Message;
use crate::messages::queue::PendingBroadcast;
use crate::time::scene_time::SceneTime;

/// The part of a scene that a context borrows as a whole.
#[derive(Clone, Default)]
pub(crate) struct SceneState {
    pub name: Name,
    pub spec: Arc<WorldSpec>,
    /// The ticks that this world has run. Only the top world ticks, so each has its own count.
    pub tick: u64,
    pub time: SceneTime,
    pub resources: Resources,
    /// What render systems keep between frames. Snapshots share it, and no frame depends on it.
    pub render_caches: Arc<Mutex<Resources>>,
    /// Indexed like the registry's systems.
    pub systems: Vec<SystemState>,
    /// The indices of the systems, by descending priority.
    pub schedule: Arc<[usize]>,
    /// Indexed like the program's handlers.
    pub audiences: Arc<[HandlerAudience]>,
    /// The entities that arrived from another world since the last tick.
    pub newcomers: Vec<Entity>,
    pub pending_broadcasts: Vec<PendingBroadcast>,
    /// The presses for which this world has received `pressed` but no `released`.
    pub presses: Presses,
}

#[derive(Clone, Default)]
pub(crate) struct SystemState {
    /// Whether the content wants the system to run.
    pub enabled: bool,
    /// The system updates once in this many ticks.
    pub every: u64,
    /// Whether the system has been started and not stopped.
    pub running: bool,
    pub inbox: Vec<(Entity, Message)>,
}

impl SceneState {
    /// The steps of game time that this world has run.
    pub fn steps(&self) -> u64 {
        self.tick.saturating_sub_signed(self.time.skipped_ticks)
    }

    pub fn settings<S: Component>(&self) -> S {
        self.spec.systems.get(S::NAME).map(S::from_record).unwrap_or_default()
    }
}
