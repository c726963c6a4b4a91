//! Turns a frame's items into instances, in runs that share an atlas page.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{Affine2, Vec2};
use weft_data::draw::{Frame, Image, Item, Primitive, Rect};

use super::atlas::Atlas;
use super::text::Fonts;

/// As `shader.wgsl` numbers them.
const PICTURE: u32 = 0;
const ROUNDED_BOX: u32 = 1;
const TRIANGLE: u32 = 2;
const COARSE_PICTURE: u32 = 3;
/// In device pixels.
const LINE_WIDTH: f32 = 1.5;
/// Keeps both edges of a box that lies exactly between pixels rounding the same way.
const BIAS: f32 = 0.51;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    origin: Vec2,
    side_x: Vec2,
    side_y: Vec2,
    source: [f32; 4],
    repeats: Vec2,
    color: [u8; 4],
    glow: [u8; 4],
    kind: u32,
}

impl Instance {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 8] = wgpu::vertex_attr_array![
        0 => Float32x2, 1 => Float32x2, 2 => Float32x2, 3 => Float32x4, 4 => Float32x2, 5 => Unorm8x4, 6 => Unorm8x4, 7 => Uint32,
    ];
}

pub(super) struct Instances<'a> {
    atlas: &'a mut Atlas,
    /// In device pixels.
    target: Vec2,
    pub all: Vec<Instance>,
    /// Each with its atlas page.
    pub runs: Vec<(usize, Range<u32>)>,
}

impl<'a> Instances<'a> {
    /// `all` lends its memory.
    pub fn of(frame: &Frame, target: Vec2, atlas: &'a mut Atlas, fonts: &mut Fonts, mut all: Vec<Instance>) -> Self {
        all.clear();
        let mut instances = Self { atlas, target, all, runs: Vec::new() };
        let backdrop = Primitive::RoundedBox { area: Rect { min: Vec2::ZERO, max: target }, radius: 0.0 };
        instances.add(&Item::new(Affine2::IDENTITY, frame.background, backdrop), Affine2::IDENTITY, fonts);
        for pass in &frame.passes {
            let scale = target / frame.size * pass.viewpoint.zoom;
            let camera = Affine2::from_scale_angle_translation(scale, 0.0, target / 2.0);
            for (_, item) in &pass.items {
                // The difference is taken first, since far from the origin the products would lose the pixels.
                let placement =
                    Affine2 { translation: item.placement.translation - pass.viewpoint.center, ..item.placement };
                instances.add(item, camera * placement, fonts);
            }
        }
        instances
    }

    fn add(&mut self, item: &Item, to_pixels: Affine2, fonts: &mut Fonts) {
        let plain = Instance { color: item.color.0, glow: item.glow.0, kind: ROUNDED_BOX, ..Instance::default() };
        let pictured = Instance { kind: PICTURE, repeats: Vec2::ONE, ..plain };
        match &item.primitive {
            Primitive::Picture { image, source, area, repeats } => {
                self.picture(image, *source, corners(*area, to_pixels), Instance { repeats: *repeats, ..pictured })
            }
            Primitive::Mosaic(mosaic) => {
                for piece in &mosaic.pieces {
                    let [origin, along_x, _, along_y] = piece.corners.map(|corner| to_pixels.transform_point2(corner));
                    let is_upright = [along_x, along_y].iter().all(|corner| corner.cmpeq(origin).any());
                    // Neighbours share corners, and so round alike.
                    let corners = [origin, along_x, along_y]
                        .map(|corner| if is_upright { (corner + BIAS).floor() } else { corner });
                    self.picture(
                        &piece.image,
                        piece.source,
                        corners,
                        Instance { kind: if is_upright { PICTURE } else { COARSE_PICTURE }, ..pictured },
                    );
                }
            }
            Primitive::RoundedBox { area, radius } => self.push(
                corners(*area, to_pixels),
                Instance { source: [area.size().x, area.size().y, *radius, 0.0], ..plain },
                None,
            ),
            Primitive::Triangle(points) => self.push(
                points.map(|point| to_pixels.transform_point2(point)),
                Instance { kind: TRIANGLE, ..plain },
                None,
            ),
            Primitive::Line(ends) => {
                let [from, to] = ends.map(|end| to_pixels.transform_point2(end));
                let side = (to - from).normalize_or_zero().perp() * LINE_WIDTH / 2.0;
                self.push([from - side, to - side, from + side], plain, None);
            }
            Primitive::Text(block) => {
                for (image, area) in fonts.set(block, to_pixels.matrix2.y_axis.length()) {
                    let whole = Rect { min: Vec2::ZERO, max: image.size.as_vec2() };
                    self.picture(&image, whole, corners(area, to_pixels), pictured);
                }
            }
        }
    }

    fn picture(&mut self, image: &Arc<Image>, source: Rect, corners: [Vec2; 3], instance: Instance) {
        if let Some(slot) = self.atlas.slot(image) {
            let (corner, size) = (slot.corner + source.min, source.size());
            self.push(corners, Instance { source: [corner.x, corner.y, size.x, size.y], ..instance }, Some(slot.page));
        }
    }

    /// A shape needs no page, and so never ends a run.
    fn push(&mut self, corners: [Vec2; 3], instance: Instance, page: Option<usize>) {
        let [origin, along_x, along_y] = corners.map(|pixel| (pixel / self.target * 2.0 - 1.0) * Vec2::new(1.0, -1.0));
        let index = self.all.len() as u32;
        self.all.push(Instance { origin, side_x: along_x - origin, side_y: along_y - origin, ..instance });
        match self.runs.last_mut() {
            Some((current, run)) if page.is_none_or(|page| page == *current) => run.end = index + 1,
            _ => self.runs.push((page.unwrap_or(0), index..index + 1)),
        }
    }
}

/// A corner of `area` and its two neighbours. An upright box lands on whole pixels, so it is sharp and leaves no seams.
fn corners(area: Rect, to_pixels: Affine2) -> [Vec2; 3] {
    let [origin, along_x, opposite, along_y] = area.corners().map(|corner| to_pixels.transform_point2(corner));
    if to_pixels.matrix2.x_axis.y != 0.0 || to_pixels.matrix2.y_axis.x != 0.0 {
        return [origin, along_x, along_y];
    }
    let (near, far) = ((origin + BIAS).floor(), (opposite + BIAS).floor());
    // What is thinner than a pixel still shows.
    let far = Vec2::select(near.cmpeq(far) & origin.cmpne(opposite), near + 1.0, far);
    [near, Vec2::new(far.x, near.y), Vec2::new(near.x, far.y)]
}
