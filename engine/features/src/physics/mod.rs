//! Rigid bodies, touches and characters, on Rapier. No other module names that library. Components are the source of
//! truth, and `step` has the order of a tick.
//!
//! | module | job |
//! |---|---|
//! | `shape` | Geometry: casts, contacts and polygons |
//! | `components` | What a designer edits |
//! | `state`, `tiles`, `space` | The data: the solver, proxies, projectiles, touches and the shapes of tiles |
//! | `query` | Spatial queries and contact filtering |
//! | `sync` | From components to the solver, and back |
//! | `solver` | Steps Rapier, and corrects the result |
//! | `mover` | Sweeps characters |
//! | `immersion` | Finds the bodies that are in a medium |
//! | `touches` | Finds touches, and sends their messages |

mod components;
mod guest_positions;
mod immersion;
pub(crate) mod motion;
mod mover;
mod query;
mod saving;
mod shape;
mod solver;
mod space;
mod state;
mod step;
mod swept_moves;
mod sync;
mod tiles;
mod touches;
mod wireframes;

use weft_data::components::Transform;
use weft_sim::Registry;

use self::sync::{restore_tilemaps, sync_tilemaps};
use self::touches::allow_pass_through;
use crate::tiles::Tilemap;

pub use self::components::{
    Authority, Body, BodyKind, Collider, Facing, Joint, JointKind, Medium, Physics, Platformer, Shape, Topdown,
    entities_with_authority,
};
pub(crate) use self::components::{Damager, PHYSICS_PRIORITY};
pub use self::guest_positions::controlling_guest;
pub use self::motion::Motion;
pub(crate) use self::shape::{hull_of, triangulate};
pub(crate) use self::space::Space;
pub(crate) use self::swept_moves::SweptMoves;
pub use self::sync::layer_or_self;
pub(crate) use self::tiles::{RuledCollision, TileGeometry};
pub use self::wireframes::WIREFRAMES;

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .component::<Tilemap>()
        .on_cancelled("touch", allow_pass_through)
        .on_cancelled("touching", allow_pass_through);
    registry
        .system("tile_colliders", sync_tilemaps)
        .run_in_real_time()
        .run_on_guests()
        .uses::<Tilemap>()
        .priority(PHYSICS_PRIORITY + 1)
        .on_start(sync_tilemaps)
        .on_load(|context, _| restore_tilemaps(context));
    registry.component::<Body>().on("launch_body", components::launch);
    registry
        .component::<Collider>()
        .check(Collider::check)
        .on_cancelled("touch", allow_pass_through)
        .on_cancelled("touching", allow_pass_through);
    registry.component::<Joint>().check(Joint::check);
    immersion::plugin(registry);
    components::platformer::plugin(registry);
    components::topdown::plugin(registry);
    wireframes::plugin(registry);
    guest_positions::plugin(registry);
    registry.spatial_index::<Space>();
    registry
        .system("physics", step::update)
        .run_in_real_time()
        .run_on_guests()
        .uses::<Transform>()
        .uses::<Body>()
        .uses::<Collider>()
        .uses::<Joint>()
        .uses::<Platformer>()
        .uses::<Topdown>()
        .settings::<Physics>()
        .priority(PHYSICS_PRIORITY)
        .on_start(step::start)
        .on_save(saving::save)
        .on_load(saving::load)
        .cache_for_exact_resume::<Space>();
}
