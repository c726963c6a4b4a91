//! Many tiles as one item of the draw list.

use std::sync::Arc;

use glam::Vec2;

use super::{Rect, Texture};

/// The visible tiles of a layer.
#[derive(Debug)]
pub struct TileBatch {
    /// From back to front.
    pub quads: Vec<TileQuad>,
    pub(super) bounds: Rect,
}

impl TileBatch {
    /// Computes the bounds of the quads once.
    pub fn new(quads: Vec<TileQuad>) -> Self {
        Self { bounds: Rect::around(quads.iter().flat_map(|quad| quad.corners)), quads }
    }
}

/// One tile of a batch.
#[derive(Debug)]
pub struct TileQuad {
    /// The pixels.
    pub image: Arc<Texture>,
    /// The part that is shown.
    pub source: Rect,
    /// Where the corners of `source` go, clockwise from its top left.
    pub corners: [Vec2; 4],
}
