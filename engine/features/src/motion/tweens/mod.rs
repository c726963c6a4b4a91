//! Tweens of any number, vector or colour. They lie on the entity that they change.

mod options;
mod running;

pub(crate) use self::options::MAX_TWEEN_REPEATS;
pub use self::options::{CheckedTween, TweenError, TweenOptions};
pub(super) use self::running::{Tweens, advance, has_ticket};
pub use self::running::{is_tweening, stop_tween};
