//! Worlds as rooms: the area that each covers, the edges that lead to its neighbours, and the hero who visits them.

mod area;
pub(crate) mod edges;
pub(crate) mod visits;

pub use self::area::{room_area, world_extent};
pub use self::visits::{arrival_offset, entrance_of, origin_of_hero};
