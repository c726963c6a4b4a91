//! What a tick asks to have done after it: a change of world, or an operation on a save slot.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_content::is_valid_id;
use weft_data::schema::{Entity, Name, Record, Value};

use crate::time::transition::Transition;

const MAX_SLOT_NAME_BYTES: usize = 64;

/// A change to the stack of worlds.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum WorldChange {
    /// Replaces the top world with a fresh one, and takes the travellers along.
    Goto {
        /// The world to enter.
        world: Name,
        /// The data of `start`. Its `at` names the entity where travellers arrive.
        data: Record,
    },
    /// Like `Goto`, for entities that need not be travellers, as through a door.
    Travel {
        /// The world to enter.
        world: Name,
        /// Where the travellers arrive.
        target: TravelTarget,
        /// These go along as travellers do.
        companions: Vec<Entity>,
    },
    /// Lays a world over the top one, which is paused.
    Push {
        /// The world to enter.
        world: Name,
        /// The data of `start`.
        data: Record,
        /// The entity that receives `resumed` when the new world is popped.
        by: Option<Entity>,
    },
    /// Ends the top world, and with the last one the game.
    Pop {
        /// The `result` of `resumed`.
        result: Value,
    },
    /// Closes the menus on top, and puts the world below back as it was on entry. It keeps `game`.
    Restart,
    /// Clears everything and goes to the game's first world.
    NewGame,
    /// Clears everything and goes to another world than the first, such as a title screen.
    NewGameIn {
        /// The world to enter.
        world: Name,
    },
}

/// Where in a world the travellers arrive.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum TravelTarget {
    /// At the entities that they replace, or else at the first entity that leads back to the world that they left.
    Entrance,
    /// At this offset from the entity with this id.
    Entity(Name, Vec2),
    /// At this position.
    Point(Vec2),
}

/// An operation on a save slot, which the host carries out between ticks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum SaveRequest {
    /// Write the game into a slot.
    Save(Name),
    /// Write the game into a slot, with a description that can be read without loading the slot.
    SaveWithInfo(Name, Record),
    /// Replace the game by the one in a slot.
    Load(Name),
    /// Empty a slot, if it holds a game.
    Delete(Name),
}

// A description holds only finite numbers, so equality is reflexive.
impl Eq for SaveRequest {}

/// A name that a save slot cannot have.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("`{slot}` cannot name a saved game: use up to {MAX_SLOT_NAME_BYTES} letters, digits, `_` and `-`")]
pub struct SlotNameError {
    slot: Name,
}

/// Lets the error be the text of a diagnostic.
impl From<SlotNameError> for String {
    fn from(error: SlotNameError) -> Self {
        error.to_string()
    }
}

impl SaveRequest {
    /// The slot that the request is for.
    pub fn slot(&self) -> &Name {
        let (Self::Save(slot) | Self::SaveWithInfo(slot, _) | Self::Load(slot) | Self::Delete(slot)) = self;
        slot
    }

    /// Checks a slot's name. The name becomes a file name, so it must not be able to reach any other file.
    pub fn check_slot(slot: &str) -> Result<(), SlotNameError> {
        if is_valid_id(slot) && slot.len() <= MAX_SLOT_NAME_BYTES {
            Ok(())
        } else {
            Err(SlotNameError { slot: slot.into() })
        }
    }
}

/// What a game knows about a slot that holds a saved game.
#[derive(Clone, Debug, Default)]
pub struct SlotSummary {
    /// The description that the slot was saved with.
    pub info: Record,
    /// A hash of the slot's bytes when this game last read or wrote them, if known. It detects another window's save.
    pub(crate) version: Option<u64>,
}

/// The slots that hold a saved game, by name.
pub type SlotSummaries = BTreeMap<Name, SlotSummary>;

/// The requests of the current tick, and the state of the slots that they act on.
#[derive(Clone, Debug, Default)]
pub(crate) struct HostRequests {
    pub change: Option<WorldChange>,
    /// The handler that asked for `change`, and its entity.
    pub changed_by: Option<(usize, Entity)>,
    /// What was chosen for `change`, in place of the usual transition.
    pub transition: Option<Transition>,
    /// Each entity that is to be moved within the top world, and where to.
    pub teleports: Vec<(Entity, Vec2)>,
    pub saves: Vec<SaveRequest>,
    /// The slots that hold a game, as far as the host has announced them.
    pub slots: Arc<SlotSummaries>,
    /// Whether the host listed `slots` from its storage, so that an unlisted slot is known to have been empty.
    pub knows_slots: bool,
    /// Whether the host is a web page, which a game cannot close.
    pub is_in_page: bool,
}
