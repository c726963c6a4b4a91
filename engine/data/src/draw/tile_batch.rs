//! Many tiles as one item of the draw list.

use std::sync::Arc;

use glam::Vec2;

use super::{Image, Rect};

/// The visible tiles of a layer.
#[derive(Debug)]
// RENAME: TileBatch
pub struct Mosaic {
    /// From back to front.
    // RENAME: quads
    pub pieces: Vec<Piece>,
    pub(super) bounds: Rect,
}

impl Mosaic {
    /// Computes the bounds of the quads once.
    pub fn new(quads: Vec<Piece>) -> Self {
        Self { bounds: Rect::around(quads.iter().flat_map(|quad| quad.corners)), pieces: quads }
    }
}

/// One tile of a batch.
#[derive(Debug)]
// RENAME: TileQuad
pub struct Piece {
    /// The pixels.
    pub image: Arc<Image>,
    /// The part that is shown.
    pub source: Rect,
    /// Where the corners of `source` go, clockwise from its top left.
    pub corners: [Vec2; 4],
}
