//! The effects on the items of one entity.

use glam::{Affine2, Vec2};

use super::material::BoundMaterial;
use crate::schema::Color;

/// Effects on items. Neighbours in the draw list that share one `Arc` of it are outlined and shadowed as one shape.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// From the frame of the entity that has the effects to the pass. Patterns are fixed in that frame.
    pub placement: Affine2,
    /// Drawn behind the items, in this order.
    pub halos: Vec<Halo>,
    /// Burns holes into the items.
    pub dissolving: Option<Dissolving>,
    /// Bends the items.
    pub waving: Option<Waving>,
    /// Colours of the image, each with its replacement.
    pub swaps: Vec<[Color; 2]>,
    /// How far each channel of a pixel may be from a swapped colour, from 0 to 1.
    pub swap_tolerance: f32,
    /// Has the last word on each pixel.
    pub material: Option<BoundMaterial>,
}

impl Look {
    /// The most colours that can be swapped.
    pub const MAX_SWAPS: usize = 32;

    /// How far the effects reach beyond an item, in the pass's units.
    pub fn reach(&self) -> f32 {
        let halo = self.halos.iter().map(|halo| halo.radius + halo.offset.length()).fold(0.0, f32::max);
        halo + self.waving.map_or(0.0, |waving| self.placement.transform_vector2(waving.sway).length())
    }
}

/// A coloured shape that is made from the silhouette of items. Lengths are in the pass's units.
#[derive(Clone, Copy, Debug)]
pub struct Halo {
    /// How the silhouette is spread.
    pub kind: HaloKind,
    /// How far it is spread.
    pub radius: f32,
    /// How far it is shifted.
    pub offset: Vec2,
    /// Its colour.
    pub color: Color,
    /// A factor on its opacity.
    pub strength: f32,
}

/// How a silhouette becomes a halo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HaloKind {
    /// Blurred.
    Shadow,
    /// Blurred, and added as light.
    Glow,
    /// Grown, with the silhouette itself left out.
    Outline,
}

/// Holes in a pattern of noise.
#[derive(Clone, Copy, Debug)]
pub struct Dissolving {
    /// From 0, whole, to 1, gone.
    pub amount: f32,
    /// The size of the pattern's specks.
    pub grain: f32,
    /// The colour of the holes' rims.
    pub edge: Color,
    /// The width of the rims, as a share of the way from whole to gone.
    pub edge_width: f32,
}

/// A sine wave that runs through items.
#[derive(Clone, Copy, Debug)]
pub struct Waving {
    /// How far rows are moved sideways, and columns up and down.
    pub sway: Vec2,
    /// The distance between crests.
    pub length: f32,
    /// How far the wave has run, in lengths.
    pub phase: f32,
}
