//! The data inside a [`Space`](super::Space). The steps that act on it are in `sync`, `solver`, `mover` and `touches`.

mod carriers;
mod part;
mod projectiles;
mod proxy;
mod solver;
mod touch;

pub(crate) use self::carriers::{Carriers, PoseDelta};
pub(crate) use self::part::{ColliderPart, user_data};
pub(crate) use self::projectiles::{MAX_PROJECTILE_RADIUS, Projectile, Projectiles};
pub(crate) use self::proxy::{BodyProxy, ColliderProxy, JointProxy, find_proxy};
pub(crate) use self::solver::{Solver, SteppedBody};
pub(crate) use self::touch::{PARTING_GAP, TOUCH_GAP, Touch, TouchKey, Touches};
