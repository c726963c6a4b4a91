//! How items and whole views are drawn, apart from their shapes.

mod blend;
mod light;
mod look;
mod material;
mod view_effects;

pub use blend::Blend;
pub use light::{LightSource, Lighting};
pub use look::{Dissolving, Halo, HaloKind, Look, Waving};
pub use material::{BoundMaterial, ShaderCode};
pub use view_effects::{Blooming, Grading, Tube, ViewEffects, Vignetting};
