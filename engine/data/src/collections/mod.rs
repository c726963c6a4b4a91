//! Maps whose clones share all that neither has changed, so that a version of a large world costs only its difference.
//! The crates of persistent collections lack what these are for: finding a key's index, and skipping shared parts.

mod rank_map;
mod sharded_map;

pub use rank_map::{RANK_STEP, Rank, RankChange, RankMap, RankPage};
pub use sharded_map::ShardedMap;
