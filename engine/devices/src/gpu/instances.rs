//! Turns a frame's items into instances, in batches that share an atlas page.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};
use weft_data::draw::{Frame, Item, Primitive, Rect, Texture};

use super::atlas::TextureAtlas;
use super::text::FontCache;

/// The kinds of instance, as `shader.wgsl` numbers them.
const PICTURE: u32 = 0;
const ROUNDED_BOX: u32 = 1;
const TRIANGLE: u32 = 2;
const COARSE_PICTURE: u32 = 3;
const LINE_WIDTH_PX: f32 = 1.5;
/// Keeps both edges of a box that lies exactly between pixels rounding the same way.
const ROUNDING_BIAS: f32 = 0.51;

/// One quad or triangle. `shader.wgsl` describes the fields.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct QuadInstance {
    origin: Vec2,
    side_x: Vec2,
    side_y: Vec2,
    source: [f32; 4],
    repeats: Vec2,
    color: [u8; 4],
    glow: [u8; 4],
    kind: u32,
}

impl QuadInstance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x4, 4 => Float32x2, 5 => Unorm8x4, 6 => Unorm8x4, 7 => Uint32,
    ];
}

pub(super) struct InstanceBatcher<'a> {
    atlas: &'a mut TextureAtlas,
    /// The viewport's size in device pixels.
    target: Vec2,
    pub instances: Vec<QuadInstance>,
    /// One for each draw call: an atlas page, and a range of `instances`.
    pub batches: Vec<(usize, Range<u32>)>,
}

impl<'a> InstanceBatcher<'a> {
    /// Batches a frame. `instances` is emptied, and its memory reused.
    pub fn of(
        frame: &Frame,
        target: Vec2,
        atlas: &'a mut TextureAtlas,
        fonts: &mut FontCache,
        mut instances: Vec<QuadInstance>,
    ) -> Self {
        instances.clear();
        let mut batcher = Self { atlas, target, instances, batches: Vec::new() };
        let backdrop = Primitive::RoundedBox { area: Rect { min: Vec2::ZERO, max: target }, radius: 0.0 };
        batcher.add(&Item::new(Affine2::IDENTITY, frame.background, backdrop), Affine2::IDENTITY, fonts);
        for pass in &frame.passes {
            let scale = target / frame.size * pass.viewpoint.zoom;
            let camera = Affine2::from_scale_angle_translation(scale, 0.0, target / 2.0);
            for (_, item) in &pass.items {
                // Subtract the camera first: far from the origin, the products would be too coarse for pixels.
                let placement =
                    Affine2 { translation: item.placement.translation - pass.viewpoint.center, ..item.placement };
                batcher.add(item, camera * placement, fonts);
            }
        }
        batcher
    }

    fn add(&mut self, item: &Item, to_pixels: Affine2, fonts: &mut FontCache) {
        let plain =
            QuadInstance { color: item.color.0, glow: item.glow.0, kind: ROUNDED_BOX, ..QuadInstance::default() };
        let pictured = QuadInstance { kind: PICTURE, repeats: Vec2::ONE, ..plain };
        match &item.primitive {
            Primitive::Picture { image, source, area, repeats } => self.push_picture(
                image,
                *source,
                corners(*area, to_pixels),
                QuadInstance { repeats: *repeats, ..pictured },
            ),
            Primitive::TileBatch(tiles) => {
                for piece in &tiles.quads {
                    let [origin, along_x, _, along_y] = piece.corners.map(|corner| to_pixels.transform_point2(corner));
                    let is_axis_aligned = [along_x, along_y].iter().all(|corner| corner.cmpeq(origin).any());
                    // Neighbours share corners, and so round alike.
                    let corners = [origin, along_x, along_y]
                        .map(|corner| if is_axis_aligned { (corner + ROUNDING_BIAS).floor() } else { corner });
                    self.push_picture(
                        &piece.image,
                        piece.source,
                        corners,
                        QuadInstance { kind: if is_axis_aligned { PICTURE } else { COARSE_PICTURE }, ..pictured },
                    );
                }
            }
            Primitive::RoundedBox { area, radius } => self.push(
                corners(*area, to_pixels),
                QuadInstance { source: [area.size().x, area.size().y, *radius, 0.0], ..plain },
                None,
            ),
            Primitive::Triangle(points) => self.push(
                points.map(|point| to_pixels.transform_point2(point)),
                QuadInstance { kind: TRIANGLE, ..plain },
                None,
            ),
            Primitive::Mesh(mesh) => {
                for corners in mesh.vertices.as_chunks::<3>().0 {
                    let corners = corners.map(|corner| to_pixels.transform_point2(corner.position));
                    self.push(corners, QuadInstance { kind: TRIANGLE, ..plain }, None);
                }
            }
            Primitive::Line(ends) => {
                let [from, to] = ends.map(|end| to_pixels.transform_point2(end));
                let side = (to - from).normalize_or_zero().perp() * LINE_WIDTH_PX / 2.0;
                self.push([from - side, to - side, from + side], plain, None);
            }
            Primitive::Text(block) => {
                for (image, area) in fonts.layout(block, to_pixels.matrix2.y_axis.length()) {
                    let whole = Rect { min: Vec2::ZERO, max: image.size.as_vec2() };
                    self.push_picture(&image, whole, corners(area, to_pixels), pictured);
                }
            }
        }
    }

    fn push_picture(&mut self, image: &Arc<Texture>, source: Rect, corners: [Vec2; 3], instance: QuadInstance) {
        if let Some(region) = self.atlas.region(image) {
            let corner = region.corner + source.min;
            let size = source.size();
            self.push(
                corners,
                QuadInstance { source: [corner.x, corner.y, size.x, size.y], ..instance },
                Some(region.page),
            );
        }
    }

    /// A shape needs no page, and so never ends a batch.
    fn push(&mut self, corners: [Vec2; 3], instance: QuadInstance, page: Option<usize>) {
        let [origin, along_x, along_y] = corners.map(|pixel| (pixel / self.target * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
        let index = self.instances.len() as u32;
        self.instances.push(QuadInstance { origin, side_x: along_x - origin, side_y: along_y - origin, ..instance });
        match self.batches.last_mut() {
            Some((current, range)) if page.is_none_or(|page| page == *current) => range.end = index + 1,
            _ => self.batches.push((page.unwrap_or(0), index..index + 1)),
        }
    }
}

/// A corner of `area` and its two neighbours. An axis-aligned box lands on whole pixels, so it is sharp and leaves no
/// seams.
fn corners(area: Rect, to_pixels: Affine2) -> [Vec2; 3] {
    let [origin, along_x, opposite, along_y] = area.corners().map(|corner| to_pixels.transform_point2(corner));
    if to_pixels.matrix2.x_axis.y != 0.0 || to_pixels.matrix2.y_axis.x != 0.0 {
        return [origin, along_x, along_y];
    }
    let (near, far) = ((origin + ROUNDING_BIAS).floor(), (opposite + ROUNDING_BIAS).floor());
    // What is thinner than a pixel still shows.
    let far = Vec2::select(near.cmpeq(far) & origin.cmpne(opposite), near + 1.0, far);
    [near, Vec2::new(far.x, near.y), Vec2::new(near.x, far.y)]
}
