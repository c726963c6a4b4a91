//! The effects on the items of one entity.

use glam::{Affine2, Vec2};

use super::material::BoundMaterial;
use crate::draw::rect::Rect;
use crate::schema::{Color, Entity};

/// Effects on items. Neighbours in the draw list that have the same owner are outlined and shadowed as one shape.
#[derive(Clone, Debug, Default)]
pub struct Look {
    /// The entity that has the effects. The items may be those of its children.
    pub owner: Option<Entity>,
    /// From the owner's frame to the pass. Patterns are fixed in that frame.
    pub placement: Affine2,
    /// How far parallax has shifted the items. Those with the same shift keep their distances, pixel for pixel.
    pub scroll: Vec2,
    /// What is outside this part of the pass is cut off.
    pub clip: Option<Rect>,
    /// Whether the items are tiles or particles, each of which is a picture of its own to a material.
    pub is_piecewise: bool,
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
        self.halos.iter().copied().map(Halo::reach).fold(0.0, f32::max) + self.sway_reach()
    }

    /// How far the wave can move a point, in the pass's units.
    pub fn sway_reach(&self) -> f32 {
        self.waving.map_or(0.0, |waving| (self.placement.matrix2.abs() * waving.sway).length())
    }

    /// Whether it changes any pixel.
    pub fn has_effects(&self) -> bool {
        let bends_or_burns = self.waving.is_some() || self.dissolving.is_some();
        bends_or_burns || !self.halos.is_empty() || !self.swaps.is_empty() || self.material.is_some()
    }

    /// Whether several items must become one picture before they are bent or shaded.
    pub fn needs_one_picture(&self) -> bool {
        !self.is_piecewise && (self.waving.is_some() || self.material.is_some())
    }

    /// Whether both are the look of one entity.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
            || (self.owner, self.scroll, self.clip, self.needs_one_picture())
                == (other.owner, other.scroll, other.clip, other.needs_one_picture())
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

impl Halo {
    /// How far it reaches beyond the silhouette.
    pub fn reach(self) -> f32 {
        self.radius + self.offset.length()
    }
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
