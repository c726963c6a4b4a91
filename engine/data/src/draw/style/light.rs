//! The lights of a draw pass.

use std::sync::Arc;

use glam::Vec2;

use crate::schema::Color;

/// The light that falls on a pass: the ambient colour, to which each source adds.
#[derive(Clone, Debug)]
pub struct Lighting {
    /// The light where no source reaches. White leaves colours as they are.
    pub ambient: Color,
    /// The lights that reach into the view.
    pub sources: Vec<LightSource>,
}

impl Default for Lighting {
    fn default() -> Self {
        Self { ambient: Color::WHITE, sources: Vec::new() }
    }
}

impl Lighting {
    /// Whether it leaves every colour as it is.
    pub fn is_neutral(&self) -> bool {
        self.ambient == Color::WHITE && self.sources.is_empty()
    }
}

/// One light, in the coordinates of its pass.
#[derive(Clone, Debug)]
pub struct LightSource {
    /// Where it shines from.
    pub position: Vec2,
    /// The distance at which it has faded to nothing.
    pub radius: f32,
    /// Its colour. The opacity is a factor on the brightness.
    pub color: Color,
    /// A factor on the colour.
    pub brightness: f32,
    /// The middle of its cone, as a unit vector.
    pub direction: Vec2,
    /// The width of its cone in degrees; 360 shines all round.
    pub cone: f32,
    /// How far it gets in each direction before a shadow begins, or `None` if nothing casts one. Entry `i` is for the
    /// angle `(i + 0.5) / SHADOW_RAYS` of a full turn, clockwise from the right.
    pub reaches: Option<Arc<[f32; Self::SHADOW_RAYS]>>,
    /// How blurred the edges of its shadows are, from 0 to 1.
    pub softness: f32,
}

impl LightSource {
    /// The number of directions in which shadows are measured.
    pub const SHADOW_RAYS: usize = 1024;
}
