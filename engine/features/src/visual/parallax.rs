//! Backdrops that seem far away.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Registry, RenderContext};

/// Draws the entity and its children as if they were farther away, or nearer. Only the picture moves.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub struct Parallax {
    /// How much of the camera's movement it shows: 1 is the world's, and 0 stays in the middle of the view.
    #[field(default = Vec2::splat(0.5), min = -100.0, max = 100.0)]
    pub factor: Vec2,
    /// While the camera looks here, it is drawn at its own position.
    #[field(min = -1e9, max = 1e9, unit = "px", advanced)]
    pub origin: Vec2,
    /// It drifts by itself.
    #[field(min = -1e5, max = 1e5, unit = "px/s")]
    pub scroll: Vec2,
    /// Its sprite repeats to the left and right without end.
    pub wrap_x: bool,
    /// Its sprite repeats upward and downward without end.
    pub wrap_y: bool,
}

impl Parallax {
    /// The offset at which the entity is drawn in this frame.
    pub(crate) fn shift(&self, context: &RenderContext<'_>, entity: Entity) -> Vec2 {
        (context.viewpoint.center - self.origin) * (1.0 - self.factor) + self.scroll * context.time_of(entity)
    }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Parallax>();
}
