//! Gameplay without code: rules, triggers, timers, spawners, health and damage.

mod condition;
pub(crate) mod damager;
pub(crate) mod health;
pub(crate) mod lock;
mod period;
pub(crate) mod rules;
pub(crate) mod snapshot;
pub(crate) mod spawner;
pub(crate) mod timer;
pub(crate) mod trigger;

pub(crate) use self::condition::{Condition, FieldScope, check_conditions, check_path};
pub use self::health::Health;
pub(crate) use self::period::{MAX_REPEATS, snap_to_decimal};
