//! Gameplay without code: rules, triggers, timers, spawners, health and damage.

mod condition;
pub(crate) mod damager;
pub(crate) mod enabling;
pub(crate) mod health;
pub(crate) mod lock;
mod parties;
mod period;
pub(crate) mod rules;
mod scope;
pub(crate) mod snapshot;
pub(crate) mod spawner;
mod talks;
pub(crate) mod timer;
pub(crate) mod trigger;

pub(crate) use self::condition::{Condition, check_conditions};
pub use self::health::Health;
pub(crate) use self::period::{MAX_REPEATS, snap_to_decimal};
pub(crate) use self::rules::rules_about_input;
pub(crate) use self::scope::{FieldScope, check_path};
pub use self::talks::TalkRequest;
pub use crate::movement::heroes::{HERO_TAG, hero_of_seat, heroes, is_authored_hero, is_hero};
