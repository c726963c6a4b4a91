//! Moves an entity with a `walker` by whatever it has: a `platformer`, a `topdown`, a `body`, or only its transform.

mod footwork;
mod gait;
mod plan;
mod probes;
mod system;

pub use self::plan::{WalkGoal, WalkPlan};
pub use self::probes::{ledge_ahead, wall_ahead};
pub(super) use self::system::update;
