//! Plays sequences. What an entity plays lies on that entity, whichever others the tracks change.

mod control;
mod events;
mod interruptions;
mod playback;
mod playhead;
mod sequencer;
mod targets;
mod tracks;

pub use self::control::{PlayOptions, SequenceError, SequencePlay, is_playing, skip_sequence, stop_sequence};
pub(super) use self::control::{autoplay, follow_sequencers};
pub(super) use self::interruptions::{TrackLoans, finish_for_carried, has_loans, note_loans, settle_loans};
pub(super) use self::playback::{Playbacks, advance, has_ticket, lift_holds};
pub(crate) use self::sequencer::MAX_SPEED;
pub use self::sequencer::{Actor, Sequencer};
pub(super) use self::targets::bind_links;
pub use self::targets::{target_for, track_target};
