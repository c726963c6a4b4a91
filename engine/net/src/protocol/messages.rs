//! The messages between a host and a guest. Entities are addressed by their index in the host's world.
//! No type here is recursive, so no message can exhaust the stack that decodes it.

use glam::Vec2;
use serde::{Deserialize, Serialize};
use weft_content::DeviceKind;
use weft_data::draw::Sound;
use weft_data::schema::{FlatValue, Name};
use weft_sim::EntitySource;

use super::manifest::ContentManifest;

/// Must be equal at both ends. `Hello` and `Refusal` keep their encoding for good, so that any two versions can
/// report a mismatch.
pub(crate) const VERSION: &str = env!("CARGO_PKG_VERSION");
/// With `MAX_POSITIONS`, this keeps a report within one packet.
pub(crate) const MAX_INPUT_EVENTS: usize = 64;
pub(crate) const MAX_POSITIONS: usize = 16;
/// A guest's longer paste is cut off here, since its actions wait behind the letters.
pub(crate) const MAX_INSERTED_LETTERS: usize = 1024;
pub(crate) const MAX_COMPOSED_LETTERS: usize = 64;
pub(crate) const DEVICES: [DeviceKind; 3] = [DeviceKind::Keyboard, DeviceKind::Pad, DeviceKind::Touch];

#[derive(Serialize, Deserialize)]
pub(crate) enum ToHost {
    Hello { version: Name, content_hash: u64 },
    Report(InputReport),
}

/// What a guest sends, unreliably, in each tick. It repeats all input that the host has not acknowledged, so a lost
/// report costs no round trip.
#[derive(Serialize, Deserialize)]
pub(crate) struct InputReport {
    /// The newest update that the guest has received.
    pub ack: u64,
    /// The sequence number of the first of `inputs`.
    pub first_input: u64,
    pub inputs: Vec<GuestInputEvent>,
    /// The epoch of the world that `positions` are in.
    pub epoch: u64,
    pub positions: Vec<PredictedPosition>,
}

impl InputReport {
    /// Whether an unmodified guest could have sent this.
    pub fn is_valid(&self, newest_update: u64) -> bool {
        let is_finite = |input: &GuestInputEvent| match input {
            GuestInputEvent::Action(_, strength) => strength.is_finite(),
            GuestInputEvent::Pointer(vector)
            | GuestInputEvent::Wheel(vector)
            | GuestInputEvent::View(vector)
            | GuestInputEvent::FingerAt(_, vector) => vector.is_finite(),
            _ => true,
        };
        self.ack <= newest_update
            && self.inputs.len() <= MAX_INPUT_EVENTS
            && self.positions.len() <= MAX_POSITIONS
            && self.inputs.iter().all(is_finite)
            && self.positions.iter().all(|predicted| predicted.position.is_finite())
    }
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub(crate) enum GuestInputEvent {
    /// An action's index in the game's settings, and its new strength.
    Action(u16, f32),
    Pointer(Vec2),
    Wheel(Vec2),
    /// Text goes letter by letter, so that every event is small.
    Letter(char),
    /// An index into `TextEdit::KEYS`.
    Edit(u8),
    /// Empties what an input method shows.
    ClearComposition,
    /// Adds a letter to that.
    ComposedLetter(char),
    /// An index into `DEVICES`.
    Device(u8),
    FingerAt(u8, Vec2),
    FingerLifted(u8),
    View(Vec2),
}

/// Where a guest has moved an entity that it has authority over.
#[derive(Serialize, Deserialize)]
pub(crate) struct PredictedPosition {
    pub entity: u32,
    /// How many of the host's corrections the guest has applied.
    pub corrections: i64,
    /// The entity that it stands on, if any. `position` is then relative to that, since the guest sees a moving
    /// platform where it was a while ago.
    pub ground: Option<u32>,
    pub position: Vec2,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum ToGuest {
    /// The guest is refused or dropped, for this reason.
    Refusal(String),
    /// The guest's content hash is not the host's. The host's manifest lets it name the files that differ.
    ContentMismatch(ContentManifest),
    Update(DeltaUpdate),
    Goodbye,
}

/// The present value of everything that changed after the update `baseline`. A guest that has the baseline or any later
/// update can apply it, so each update makes up for the lost ones before it.
#[derive(Serialize, Deserialize)]
pub(crate) struct DeltaUpdate {
    pub sequence: u64,
    pub baseline: u64,
    pub seat: u8,
    /// How many of the guest's input events the host has received.
    pub input_ack: u64,
    /// The files that a reload changed. `None` is a deleted file.
    pub files: Vec<(Name, Option<Vec<u8>>)>,
    /// The stack of worlds, from the bottom up.
    pub worlds: Vec<WorldDelta>,
    /// Each sound with the first update that carried it, so that the guest plays it once.
    pub sounds: Vec<(u64, Sound)>,
    pub has_ended: bool,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct WorldDelta {
    /// The update in which this world began for the guest. Another epoch means another world.
    pub epoch: u64,
    /// Sent only until the baseline reaches the epoch.
    pub name: Option<Name>,
    pub entities: Vec<(u32, EntityChange)>,
}

#[derive(Serialize, Deserialize)]
pub(crate) enum EntityChange {
    /// The entity was despawned, or left the guest's interest set.
    Removed,
    /// The entity is new to the guest, or its layout changed.
    Full(Box<FullEntity>),
    /// Only these fields changed.
    Fields(Vec<ComponentDelta>),
}

/// An entity's layout, and the fields that differ from its authored values.
#[derive(Serialize, Deserialize)]
pub(crate) struct FullEntity {
    pub generation: u32,
    pub id: Name,
    pub parent: Option<u32>,
    /// Where the guest finds the authored values in its own content.
    pub source: EntitySource,
    pub tags: Vec<Name>,
    pub components: Vec<ComponentDelta>,
}

/// Some of the fields of one component.
#[derive(Serialize, Deserialize)]
pub(crate) struct ComponentDelta {
    /// An index into the program's schemas.
    pub schema_index: u32,
    /// Each value with the index of its field in the schema. Tile cells are a delta against the authored ones.
    pub fields: Vec<(u32, FlatValue)>,
}
