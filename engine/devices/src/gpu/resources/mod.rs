//! What the renderer keeps on the GPU from frame to frame.
//!
//! A window draws several frames before it submits any, so nothing that one frame uses is given to another until the
//! next *round* begins.

mod atlas;
mod bindings;
mod levels;
mod pipelines;
mod stream;
mod targets;
mod textures;

pub use atlas::{AtlasRegion, TextureAtlas};
pub use bindings::{BindingCache, TEXTURE_SLOTS};
pub use pipelines::{BlendMode, FilterKind, ItemShader, PipelineCache, PipelineKey, ShaderStage};
pub use stream::StreamBuffer;
pub use targets::{Target, TargetPool};
pub use textures::{COLOR_FORMAT, GpuHandle, LIGHT_FORMAT};
