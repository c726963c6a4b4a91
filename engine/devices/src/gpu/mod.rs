//! Draws a frame with wgpu, into a window or off screen. No other module builds pipelines or textures.
//! Every primitive is one instance of one pipeline, and images and glyphs share atlas pages, so a frame is
//! one draw call as long as its images are on one page.

mod atlas;
mod instances;
mod offscreen;
mod renderer;
mod text;

pub use offscreen::{GpuError, Offscreen};
#[cfg(feature = "view")]
pub(crate) use renderer::{PreparedFrame, Renderer};
pub use text::{FontError, probe_font};
