//! Triangles with colours and a picture, as one item of the draw list.

use std::sync::Arc;

use glam::Vec2;

use super::{Rect, Texture};
use crate::schema::Color;

/// The shape of a line, a polygon or a trail.
#[derive(Debug)]
pub struct Mesh {
    /// Three for each triangle.
    pub vertices: Vec<MeshVertex>,
    /// An image and the part of it that is shown, or `None` for plain colours.
    pub picture: Option<(Arc<Texture>, Rect)>,
    pub(super) bounds: Rect,
}

impl Mesh {
    /// Computes the bounds of the vertices once.
    pub fn new(vertices: Vec<MeshVertex>, picture: Option<(Arc<Texture>, Rect)>) -> Self {
        Self { bounds: Rect::around(vertices.iter().map(|vertex| vertex.position)), vertices, picture }
    }
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct MeshVertex {
    /// In the item's own coordinates.
    pub position: Vec2,
    /// The point of the picture: 0 to 1 is the picture once, and it repeats beyond that.
    pub uv: Vec2,
    /// Multiplies the item's colour.
    pub color: Color,
}
