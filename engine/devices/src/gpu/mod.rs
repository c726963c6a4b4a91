//! Draws a frame with wgpu, into a target of its own, which a window shows or a file is made of. No other module builds
//! pipelines or textures.
//!
//! `passes` turn a frame into a `Plan`: instances, uniforms and a list of render passes. The `Renderer` uploads and
//! encodes that, with what `resources` keep from frame to frame. Images and glyphs share atlas pages, so a frame with no
//! lights or effects is one draw call for each pass as long as its images are on one page.

mod glyphs;
mod layouts;
mod loss;
mod offscreen;
mod passes;
mod plan;
mod renderer;
mod resources;
mod text;

pub use loss::LossWatch;
pub use offscreen::{GpuError, Offscreen};
#[cfg(feature = "view")]
pub(crate) use renderer::{DrawnFrame, Renderer};
