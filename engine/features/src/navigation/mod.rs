//! Finds ways around walls, and walks them. Every answer depends only on the world as it is now: what is kept between
//! queries is a cache, which no snapshot or save holds.
//!
//! | module | job |
//! |---|---|
//! | `agent` | The box that looks for a way |
//! | `walls` | Follows the solid tiles and the fixed colliders |
//! | `mesh` | The free space for one size of agent, as convex cells, built by chunk |
//! | `field` | One search outward from a goal, which all agents with that goal share |
//! | `navigator`, `sight` | The queries |
//! | `walking` | Plans a step, and moves the entity by whatever it has |

mod agent;
mod field;
mod mesh;
mod navigator;
mod sight;
mod walking;
mod walls;

use weft_sim::Registry;

pub use self::agent::NavAgent;
pub use self::mesh::NavStats;
pub use self::navigator::{Navigation, Navigator};
pub use self::sight::{can_see, line_of_sight, visible_cells};
pub use self::walking::{WalkGoal, WalkPlan, ledge_ahead, wall_ahead};
pub use crate::movement::walker::Walker;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Walker>();
    // It runs before the characters read their input.
    registry.system("walker", walking::update).run_in_real_time().priority(10).run_on_guests().uses::<Walker>();
}
