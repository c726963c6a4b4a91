//! The components that physics reads and writes. None of them knows the [`Space`](super::Space).

mod authority;
mod body;
mod climbing;
mod collider;
mod damager;
mod joint;
mod launch;
mod medium;
pub(super) mod platformer;
mod settings;
pub(super) mod topdown;

pub use self::authority::{Authority, entities_with_authority};
pub(crate) use self::authority::{motion_state, record_correction, run_predicted};
pub(crate) use self::body::limit_speed;
pub use self::body::{Body, BodyKind};
pub(crate) use self::climbing::LadderInfo;
pub use self::collider::{Collider, Shape};
pub(crate) use self::damager::Damager;
pub use self::joint::{Joint, JointKind};
pub(crate) use self::launch::launch;
pub(crate) use self::medium::Immersion;
pub use self::medium::Medium;
pub use self::platformer::Platformer;
pub(crate) use self::platformer::{DesiredMove, GroundInfo};
pub(crate) use self::settings::PHYSICS_PRIORITY;
pub use self::settings::Physics;
pub use self::topdown::{Facing, Topdown};
