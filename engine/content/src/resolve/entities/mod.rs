//! Resolved entities, alone and by id.

mod map;
mod poses;
mod spec;

pub use map::EntityMap;
pub use poses::AuthoredPoses;
pub(super) use spec::ID_RULE;
pub use spec::{EntitySpec, GAME_ID, is_valid_id};
