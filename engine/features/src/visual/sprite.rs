//! The `sprite` component: a picture, or a plain shape for grey-boxing. `render::sprites` draws it.

use glam::Vec2;
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::{Blend, Rect, SpriteSheet};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::Component;
use weft_sim::Registry;

use crate::physics::{Collider, Shape};

/// The size of a sprite with no size, image or box collider.
const DEFAULT_SIZE: Vec2 = Vec2::splat(32.0);

/// Draws a picture. With no image it fills its collider's shape with a plain colour.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct Sprite {
    /// A PNG, JPEG or WebP image, or a sheet that cuts one into frames.
    pub image: ImagePath,
    /// Which frame of the sheet it shows, counted along the rows from 0.
    #[field(min = 0.0)]
    pub frame: i64,
    /// Tints it. Its opacity fades the children too.
    pub color: Color,
    /// At 0 it is the frame's size, or for a sliced or repeated sprite the collider's.
    #[field(min = 0.0, max = 1e6, unit = "px", hint = Size)]
    pub size: Vec2,
    /// How far it is shifted from the entity's centre.
    #[field(unit = "px", hint = Offset)]
    pub offset: Vec2,
    /// The width of the side borders and the height of the top and bottom ones, which keep their size.
    #[field(min = 0.0, unit = "px", advanced)]
    pub slice: Vec2,
    /// The picture is tiled rather than stretched.
    #[field(advanced)]
    pub repeat: bool,
    /// Mirrors it.
    pub flip_x: bool,
    /// How it is mixed with what is behind it.
    #[field(advanced)]
    pub blend: Blend,
    /// A higher layer is drawn in front of a lower one.
    pub layer: i64,
    /// When off, the children are hidden too.
    #[field(default = true)]
    pub visible: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Sprite>();
}

impl Sprite {
    /// The rectangle of the picture, in the entity's frame.
    pub fn area(&self, world: &World, content: &Content, entity: Entity) -> Rect {
        self.area_with(world.get(entity), self.image.0.as_ref().and_then(|path| content.sheet(path)))
    }

    /// [`Sprite::area`], for a caller that has looked up the collider and the sheet already.
    #[inline]
    pub(crate) fn area_with(&self, collider: Option<&Collider>, sheet: Option<&SpriteSheet>) -> Rect {
        let is_elastic = self.repeat || self.slice != Vec2::ZERO || sheet.is_none();
        let collider = collider.filter(|collider| is_elastic && collider.shape == Shape::Box);
        let natural = collider
            .map(|collider| collider.size)
            .or(sheet.map(|sheet| sheet.frame_size.as_vec2()))
            .unwrap_or(DEFAULT_SIZE);
        let collider_offset = match collider {
            Some(collider) if self.size == Vec2::ZERO => collider.offset,
            _ => Vec2::ZERO,
        };
        Rect::centered(self.offset + collider_offset, Vec2::select(self.size.cmpeq(Vec2::ZERO), natural, self.size))
    }
}

/// Whether an entity has a transform, and may draw nothing even when it is in view. The editor marks such entities.
pub fn maybe_invisible(world: &World, entity: Entity) -> bool {
    // An ancestor may hide a child, and a polygon may have too few points to fill.
    world.has::<Transform>(entity)
        && (world.get::<Sprite>(entity).is_none_or(|sprite| !sprite.visible)
            || world.parent(entity).is_some()
            || world.get::<Collider>(entity).is_some_and(|collider| collider.shape == Shape::Polygon))
}
