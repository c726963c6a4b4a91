//! Changes any field over time: by a tween, or by a sequence of keyframes. The pure parts are in `weft_data::motion`.

mod pose;
mod sequencer;
mod slot;
mod targets;

use weft_sim::Registry;

pub use self::pose::{SequencePose, pose_sequence};
pub use self::sequencer::{Actor, Sequencer};
pub use self::targets::{target_for, track_target};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Sequencer>();
}
