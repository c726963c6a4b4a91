//! The data that the shaders read, byte for byte.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;
use weft_data::draw::{BoundMaterial, Look};

/// The bits of an instance's `flags`. The lowest two are its kind, and the upper half holds its two mip levels.
pub mod flags {
    pub const PICTURE: u32 = 0;
    pub const ROUNDED_BOX: u32 = 1;
    pub const TRIANGLE: u32 = 2;
    /// Its corners are rounded to whole pixels.
    pub const SNAPS: u32 = 4;
    /// It may round to nothing, since its neighbours then fill its place.
    pub const IS_TILE: u32 = 8;
    /// Its texels are not blended at all: a tile that is turned, as Tiled draws it.
    pub const IS_COARSE: u32 = 16;
    pub const IS_SMOOTH: u32 = 32;
    pub const IS_ADDED: u32 = 64;
    pub const IS_LIT: u32 = 128;
    pub const IS_MESH: u32 = 256;
    /// Its edges are antialiased.
    pub const HAS_SOFT_EDGE: u32 = 512;
    /// Its picture goes on beyond its edges as it is at them.
    pub const IS_VIEW: u32 = 1024;
    pub const LEVELS_SHIFT: u32 = 16;
}

/// The size of the uniforms of one draw call, which is a multiple of every device's alignment.
pub const UNIFORM_BYTES: usize = 1024;
/// The brightness that a full channel of the light map stands for. With 10 bits, a third is exact.
pub const LIGHT_RANGE: f64 = 3.0;

/// One quad or triangle. Places are in the pass's units, measured from the camera so that they stay precise far from
/// the origin.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct QuadInstance {
    /// A corner and its two neighbours. Tiles that touch have the very same corners, which sides would not give.
    pub corners: [Vec2; 3],
    /// A picture's corner and size in its texture; a box's size and corner radius.
    pub source: [f32; 4],
    pub repeats: Vec2,
    pub color: [u8; 4],
    pub glow: [u8; 4],
    pub flags: u32,
}

impl QuadInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x4, 4 => Float32x2, 5 => Unorm8x4, 6 => Unorm8x4, 7 => Uint32,
    ];
}

/// One corner of a triangle of a mesh.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct MeshCorner {
    pub place: Vec2,
    pub uv: Vec2,
    pub source: [f32; 4],
    /// The corner's own colour.
    pub shade: [u8; 4],
    pub color: [u8; 4],
    pub glow: [u8; 4],
    pub flags: u32,
}

impl MeshCorner {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 7] = wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x4, 3 => Unorm8x4, 4 => Unorm8x4, 5 => Unorm8x4, 6 => Uint32,
    ];
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct LightInstance {
    pub place: Vec2,
    pub radius: f32,
    pub color: [f32; 3],
    pub direction: Vec2,
    /// In radians.
    pub half_cone: f32,
    /// Its row of the texture of reaches, or -1 if it casts no shadows.
    pub shadow_row: f32,
    pub softness: f32,
}

impl LightInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 4] =
        wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x2];
}

/// What the items of one draw call share. Each matrix is two columns.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct ItemUniforms {
    /// With `middle`, from places to the frame's pixels.
    pub to_pixels: [f32; 4],
    pub middle: Vec2,
    pub target_size: Vec2,
    /// From the frame's pixels to the target's, which differ when a silhouette is drawn into a cell.
    pub cell_offset: Vec2,
    pub cell_scale: f32,
    /// Whether only the shape and the alpha are drawn.
    pub is_silhouette: u32,
    /// What places are measured from.
    pub center: Vec2,
    pub time: f32,
    pub is_smooth: u32,
    /// With `look_origin`, from places to the frame of the entity that has the effects.
    pub to_look: [f32; 4],
    pub look_origin: Vec2,
    pub swap_count: u32,
    pub swap_tolerance: f32,
    /// The amount, the grain and the width of the rim.
    pub dissolve: [f32; 3],
    /// A factor on the size that a material sees, for a picture that was drawn at the screen's resolution.
    pub texel_size: f32,
    pub dissolve_edge: [f32; 4],
    /// The two directions in which a wave moves places.
    pub sway: [f32; 4],
    pub wave_length: f32,
    pub wave_phase: f32,
    /// With `to_view`, from places to shares of the game's view.
    pub view_origin: Vec2,
    pub to_view: [f32; 4],
    pub image_is_smooth: [u32; BoundMaterial::MAX_IMAGES],
    /// The corner and size of each of a material's images in its texture.
    pub images: [[f32; 4]; BoundMaterial::MAX_IMAGES],
    pub swaps: [[[u8; 4]; 2]; Look::MAX_SWAPS],
    pub values: [[f32; 4]; BoundMaterial::MAX_VALUES],
}

const _: () = assert!(size_of::<ItemUniforms>() == UNIFORM_BYTES);

/// The arguments of a filter. Each entry point of `filters.wgsl` says what they mean to it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct FilterUniforms {
    pub color: [f32; 4],
    pub values: [f32; 4],
    pub second_color: [f32; 4],
    pub second_values: [f32; 4],
    /// With `offset`, from the target's pixels to the view's unit square, or to a halo's cell.
    pub matrix: [f32; 4],
    pub offset: Vec2,
    pub radius: f32,
    pub strength: f32,
}

/// A colour as a shader's vector, with straight alpha.
pub fn channels(color: weft_data::schema::Color) -> [f32; 4] {
    color.0.map(|channel| f32::from(channel) / 255.0)
}
