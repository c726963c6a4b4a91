//! A designer's shader, with values for its parameters.

use std::sync::Arc;

use crate::draw::Texture;

/// Checked WGSL that defines `fn weft_material(surface: Surface) -> vec4f`. It lacks what the renderer provides:
/// `Surface`, `Image`, `picture`, `sample` and `weft_value`.
#[derive(Debug, PartialEq, Eq)]
pub struct ShaderCode(pub String);

/// A shader, and what it reads.
#[derive(Clone, Debug)]
pub struct BoundMaterial {
    /// The renderer keeps a compiled shader for as long as this lives.
    pub shader: Arc<ShaderCode>,
    /// What `weft_value(index)` returns.
    pub values: Vec<[f32; 4]>,
    /// What `sample(Image(index), uv)` reads. With no image it reads white.
    pub images: Vec<Option<Arc<Texture>>>,
}

impl BoundMaterial {
    /// The most values that a shader may read.
    pub const MAX_VALUES: usize = 32;
    /// The most images that a shader may read.
    pub const MAX_IMAGES: usize = 4;
}
