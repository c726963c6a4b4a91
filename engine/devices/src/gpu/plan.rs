//! All that the GPU is to do for one frame, as plain data.

use std::ops::Range;

use bytemuck::Pod;
use glam::{UVec2, Vec2};

use super::layouts::{FilterUniforms, LightInstance, MeshCorner, QuadInstance, UNIFORM_BYTES, flags};
use super::resources::{BlendMode, FilterKind, PipelineKey, ShaderStage, TEXTURE_SLOTS, Target};

/// A texture that a draw call reads.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum TextureSource {
    /// One clear texel.
    #[default]
    Blank,
    /// A page of the atlas.
    Page(usize),
    Target(Target),
}

/// The textures of a draw call, by binding.
pub type TextureSet = [TextureSource; TEXTURE_SLOTS];

/// A set that begins with these targets.
pub fn reading(targets: &[Target]) -> TextureSet {
    std::array::from_fn(|slot| targets.get(slot).map_or(TextureSource::Blank, |target| TextureSource::Target(*target)))
}

#[derive(Clone)]
pub struct DrawCall {
    pub pipeline: PipelineKey,
    pub textures: TextureSet,
    /// The number of its block of uniforms.
    pub uniforms: u32,
    /// The corner and size of the pixels that it may change, if not all.
    pub scissor: Option<[UVec2; 2]>,
    /// Its instances or corners. A filter has none.
    pub range: Range<u32>,
}

pub struct PlannedPass {
    pub target: Target,
    /// With `None` the target keeps what it holds.
    pub clear: Option<wgpu::Color>,
    pub calls: Vec<DrawCall>,
}

/// How many quads and corners a plan had at some moment.
#[derive(Clone, Copy)]
pub struct PlanMark {
    pub quads: usize,
    pub corners: usize,
}

#[derive(Default)]
pub struct Plan {
    pub quads: Vec<QuadInstance>,
    pub corners: Vec<MeshCorner>,
    pub lights: Vec<LightInstance>,
    pub uniforms: Vec<u8>,
    pub passes: Vec<PlannedPass>,
}

impl Plan {
    /// Empties the plan, and keeps its memory.
    pub fn clear(&mut self) {
        self.quads.clear();
        self.corners.clear();
        self.lights.clear();
        self.uniforms.clear();
        self.passes.clear();
    }

    pub fn mark(&self) -> PlanMark {
        PlanMark { quads: self.quads.len(), corners: self.corners.len() }
    }

    /// The corners of all that has been added since a mark.
    pub fn places_since(&self, mark: PlanMark) -> impl Iterator<Item = Vec2> {
        let quads = self.quads[mark.quads..].iter().flat_map(|quad| {
            let [origin, along_x, along_y] = quad.corners;
            let is_triangle = quad.flags & flags::TRIANGLE != 0;
            [origin, along_x, along_y, if is_triangle { origin } else { along_x + along_y - origin }]
        });
        quads.chain(self.corners[mark.corners..].iter().map(|corner| corner.place))
    }

    /// Adds a block of uniforms, and returns its number.
    pub fn add_uniforms(&mut self, uniforms: &impl Pod) -> u32 {
        let start = self.uniforms.len();
        self.uniforms.extend_from_slice(bytemuck::bytes_of(uniforms));
        self.uniforms.resize(start + UNIFORM_BYTES, 0);
        (start / UNIFORM_BYTES) as u32
    }

    /// Adds a render pass. A pass that goes on drawing into the last one's target joins it.
    pub fn add_pass(&mut self, target: Target, clear: Option<wgpu::Color>, mut calls: Vec<DrawCall>) {
        match self.passes.last_mut() {
            Some(last) if last.target == target && clear.is_none() => last.calls.append(&mut calls),
            _ if calls.is_empty() && clear.is_none() => {}
            _ => self.passes.push(PlannedPass { target, clear, calls }),
        }
    }

    /// A call that runs a filter, and replaces what its target holds.
    pub fn filter_call(&mut self, kind: FilterKind, sources: &[Target], uniforms: &FilterUniforms) -> DrawCall {
        DrawCall {
            pipeline: PipelineKey { stage: ShaderStage::Filter(kind), blend: BlendMode::Replace },
            textures: reading(sources),
            uniforms: self.add_uniforms(uniforms),
            scissor: None,
            range: 0..1,
        }
    }
}
