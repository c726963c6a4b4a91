//! The icon of a row that has no image of its own.

use std::sync::{Arc, LazyLock};

use glam::{UVec2, Vec2};
use weft_data::draw::{Filter, Image, Rect, Texture};
use weft_data::schema::Color;

const SIZE: u32 = 64;

/// The picture, and all of its pixels.
pub(super) fn heart() -> (&'static Arc<Texture>, Rect) {
    static HEART: LazyLock<Arc<Texture>> = LazyLock::new(|| {
        let size = UVec2::splat(SIZE);
        let pixels =
            move || (0..SIZE * SIZE).flat_map(|index| pixel(UVec2::new(index % SIZE, index / SIZE).as_vec2() + 0.5).0);
        Arc::new(Texture::lazy(size, Some(Filter::Smooth), move || Some(Image { size, rgba: pixels().collect() })))
    });
    (&HEART, Rect { min: Vec2::ZERO, max: Vec2::splat(SIZE as f32) })
}

/// Two circles, and the square that stands on its corner between them, with a dark rim and a glint.
fn pixel(point: Vec2) -> Color {
    const RADIUS: f32 = 15.5;
    const RIM: f32 = 4.0;
    let from_middle = Vec2::new((point.x - 32.0).abs(), point.y - 33.5);
    let turned = Vec2::from_angle(std::f32::consts::FRAC_PI_4).rotate(from_middle);
    let past_square = turned.abs() - RADIUS;
    let to_square = past_square.max(Vec2::ZERO).length() + past_square.max_element().min(0.0);
    let distance = to_square.min(turned.distance(Vec2::new(RADIUS, 0.0)) - RADIUS);
    let inside = |distance: f32| (0.5 - distance).clamp(0.0, 1.0);
    let lit = Color::hex(0xe5384f).mixed(Color::WHITE, 0.7 * inside(point.distance(Vec2::new(18.0, 18.0)) - 4.0));
    Color::hex(0x3a0d1a).mixed(lit, inside(distance)).faded(inside(distance - RIM))
}
