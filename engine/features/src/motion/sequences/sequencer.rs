//! The `sequencer` component.

use weft_data::schema::{Entity, Name, SequencePath};
use weft_derive::{Component, Field};

/// Plays a sequence: keyframes for this entity and others, with messages and sounds. Rules and scripts can play further
/// ones at the same time.
#[derive(Component, Clone)]
#[component(group = "Effects")]
pub struct Sequencer {
    /// The file of keyframes.
    pub sequence: SequencePath,
    /// It plays from the start. When off, a rule or a script plays it.
    #[field(default = true)]
    pub autoplay: bool,
    /// 2 is twice as fast, and 0 pauses. It counts for every sequence that this entity plays.
    #[field(default = 1.0, min = 0.0, max = MAX_SPEED)]
    pub speed: f32,
    /// Autoplay goes from the end to the start.
    #[field(advanced)]
    pub backwards: bool,
    /// The message when this sequence ends.
    #[field(hint = Message)]
    pub then: Name,
    /// The input action that skips this sequence to its end. With no sequence here, it skips all that the entity plays.
    #[field(hint = Action)]
    pub skip_with: Name,
    /// Who plays each role that a sequence names.
    #[field(key = "role")]
    pub actors: Vec<Actor>,
    /// The sequence that autoplay has started.
    #[field(runtime, name = "_autoplayed")]
    pub(super) autoplayed: SequencePath,
}

/// The entity that plays a role.
#[derive(Field, Clone)]
pub struct Actor {
    /// The name by which tracks know it.
    pub role: Name,
    /// Who plays it.
    pub entity: Option<Entity>,
}

/// The greatest factor on a sequence's time.
pub(crate) const MAX_SPEED: f32 = 1000.0;
