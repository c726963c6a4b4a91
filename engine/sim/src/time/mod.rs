//! What sets the pace of a game: the clock, the entities that ignore it, and the transitions that hold the game while
//! the world changes. `worlds/paced.rs` and `game/transition.rs` act on them.

pub(crate) mod clock;
pub(crate) mod real_time;
pub(crate) mod scene_time;
pub(crate) mod transition;
