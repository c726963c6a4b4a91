//! The `tilemap` component, the geometry of its grid, and layers by rule. `render::tiles` draws layers, and
//! `physics::tiles` makes them collide.

mod auto;
mod auto_check;
mod grid;
mod tilemap;

use weft_sim::Registry;

pub use self::auto::{AutoTiles, BoundRules};
pub use self::tilemap::{DrawOrder, Orientation, Stagger, Tilemap};

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Tilemap>();
    registry.component::<AutoTiles>();
    registry.content_check(auto_check::check);
}
