//! Pictures, and plain shapes for grey-boxing.

use glam::{Affine2, BVec2, Vec2};
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::{Primitive, Rect, Sheet};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::Component;
use weft_sim::{Registry, RenderContext};

use crate::appearance::{Appearance, special_entities};
use crate::parallax::Parallax;
use crate::physics::{Collider, Shape};

/// The size of a sprite that has nothing else to go by.
const PLAIN_SIZE: Vec2 = Vec2::splat(32.0);

/// Draws a picture. With no image it fills its collider's shape, for grey-boxing.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct Sprite {
    /// A PNG, or a sheet that cuts one into frames.
    pub image: ImagePath,
    /// Of the sheet, counted along its rows from 0.
    #[field(min = 0.0)]
    pub frame: i64,
    /// Tints it. Its alpha fades the children too.
    pub color: Color,
    /// At 0 it is the frame's size, or for a sliced or repeated sprite the collider's.
    #[field(min = 0.0, max = 1e6, unit = "px", hint = Size)]
    pub size: Vec2,
    /// From the entity's centre.
    #[field(unit = "px", hint = Offset)]
    pub offset: Vec2,
    /// The width of the side borders and the height of the top and bottom ones, which keep their size.
    #[field(min = 0.0, unit = "px")]
    pub slice: Vec2,
    /// The picture is tiled rather than stretched.
    pub repeat: bool,
    /// Mirrors it.
    pub flip_x: bool,
    /// Higher is drawn later.
    pub layer: i64,
    /// When off, the children are hidden too.
    #[field(default = true)]
    pub visible: bool,
}

/// Draws sprites, and says how the whole frame is put together.
#[derive(Component, Clone)]
struct Draw {
    /// What is behind everything.
    #[field(default = Color::hex(0x1b1e27))]
    background: Color,
    /// The layers in which what is lower on the screen is drawn later.
    y_sort: Vec<i64>,
    /// Enlarges the view only by whole factors, at the price of wider bars.
    whole_pixels: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Sprite>();
    registry
        .render_system("draw", draw)
        .uses::<Transform>()
        .uses::<Sprite>()
        .uses::<Parallax>()
        .uses::<crate::screen::Screen>()
        .settings::<Draw>()
        .priority(100);
}

impl Sprite {
    /// Where its picture lies in the entity's frame.
    pub(crate) fn area(&self, world: &World, content: &Content, entity: Entity) -> Rect {
        self.area_with(world.get(entity), self.image.0.as_ref().and_then(|path| content.sheet(path)))
    }

    #[inline]
    fn area_with(&self, collider: Option<&Collider>, sheet: Option<&Sheet>) -> Rect {
        let is_elastic = self.repeat || self.slice != Vec2::ZERO || sheet.is_none();
        let collider = collider.filter(|collider| is_elastic && collider.shape == Shape::Box);
        let natural = collider
            .map(|collider| collider.size)
            .or(sheet.map(|sheet| sheet.frame_size.as_vec2()))
            .unwrap_or(PLAIN_SIZE);
        let follows = collider.filter(|_| self.size == Vec2::ZERO).map_or(Vec2::ZERO, |collider| collider.offset);
        Rect::centered(self.offset + follows, Vec2::select(self.size.cmpeq(Vec2::ZERO), natural, self.size))
    }
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, settings) = (context.world, context.settings::<Draw>());
    (context.background, context.y_sorted, context.whole_pixels) =
        (settings.background, settings.y_sort, settings.whole_pixels);
    context.is_figure = World::has::<Sprite>;
    let (special, colliders, visible) = (special_entities(world), world.column::<Collider>(), context.visible());
    world.iter::<&Sprite>().filter(|(_, sprite)| sprite.visible).for_each(|(entity, sprite)| {
        let sheet = sprite.image.0.as_ref().map(|path| context.content.sheet(path));
        let collider = colliders.and_then(|colliders| colliders.get(entity.index));
        let area = sprite.area_with(collider, sheet.flatten());
        let shape = collider.filter(|_| sheet.is_none() && sprite.size == Vec2::ZERO);
        if special.contains(entity.index) {
            let Some(look) = Appearance::of(context, entity) else { return };
            return sprite.draw(context, look, (sheet, area, shape), world.get::<Parallax>(entity));
        }
        // Most of a large world is out of sight, and is left out here by a bound that holds at any angle.
        let pose = context.local(entity).unwrap_or_default();
        let reach = (area.min.abs().max(area.max.abs()) * pose.scale.abs()).element_sum();
        if shape.is_some_and(|shape| shape.shape != Shape::Box)
            || visible.grown(Vec2::splat(reach)).contains(pose.position)
        {
            sprite.draw(context, Appearance::plain(entity, pose), (sheet, area, shape), None);
        }
    });
}

/// The sheet, if an image is named, and whether it was found; where the picture lies; and the collider to fill.
type Picture<'a> = (Option<Option<&'a Sheet>>, Rect, Option<&'a Collider>);

impl Sprite {
    #[inline]
    fn draw(
        &self,
        context: &mut RenderContext<'_>,
        mut look: Appearance,
        (sheet, mut area, shape): Picture<'_>,
        parallax: Option<&Parallax>,
    ) {
        if let Some(shape) = shape {
            look.placement *= Affine2::from_translation(self.offset);
            return shape.fill().for_each(|piece| look.draw(context, self.layer, self.color, piece));
        }
        let Some(sheet) = sheet else {
            return look.draw(context, self.layer, self.color, Primitive::RoundedBox { area, radius: 0.0 });
        };
        let Some(sheet) = sheet else {
            look.draw(context, self.layer, Color::hex(0xff00ff), Primitive::RoundedBox { area, radius: 0.0 });
            return;
        };
        if self.flip_x {
            look.placement *= Affine2::from_scale(Vec2::new(-1.0, 1.0));
        }
        let source = sheet.frame(self.frame);
        let wraps = parallax.map_or(BVec2::FALSE, |parallax| BVec2::new(parallax.wrap_x, parallax.wrap_y));
        if self.slice != Vec2::ZERO {
            nine_slices(sheet, source, area, self).for_each(|piece| look.draw(context, self.layer, self.color, piece));
            return;
        }
        let period = if self.repeat { source.size() } else { area.size() };
        if wraps.any() && look.placement.matrix2.determinant() != 0.0 {
            let seen = context.visible().placed(look.placement.inverse());
            let min = area.min + ((seen.min - area.min) / period).floor() * period;
            area = Rect { min: Vec2::select(wraps, min, area.min), max: Vec2::select(wraps, seen.max + 1.0, area.max) };
        }
        look.draw(
            context,
            self.layer,
            self.color,
            Primitive::Picture { image: sheet.image.clone(), source, area, repeats: area.size() / period },
        );
    }
}

/// Corners keep their size; edges and the middle stretch or repeat. A panel too small for its borders crops them.
fn nine_slices(sheet: &Sheet, source: Rect, area: Rect, sprite: &Sprite) -> impl Iterator<Item = Primitive> {
    let border = sprite.slice.min(source.size() / 2.0);
    let kept = border.min(area.size() / 2.0);
    let sources =
        [(source.min, source.min + kept), (source.min + border, source.max - border), (source.max - kept, source.max)];
    let areas = [(area.min, area.min + kept), (area.min + kept, area.max - kept), (area.max - kept, area.max)];
    (0..9).filter_map(move |cell| {
        let pick = |spans: [(Vec2, Vec2); 3]| {
            let (column, row) = (spans[cell % 3], spans[cell / 3]);
            Rect { min: Vec2::new(column.0.x, row.0.y), max: Vec2::new(column.1.x, row.1.y) }
        };
        let (source, area) = (pick(sources), pick(areas));
        let repeats = if sprite.repeat { area.size() / source.size() } else { Vec2::ONE };
        (source.size().min(area.size()).min_element() > 0.0).then(|| Primitive::Picture {
            image: sheet.image.clone(),
            source,
            area,
            repeats,
        })
    })
}

/// The entities with a place that may draw nothing even when they are in sight.
pub fn maybe_unseen(world: &World) -> Vec<Entity> {
    let mut doubtful =
        world.holders_of::<Transform>().without(&world.holders_of::<Sprite>().without(&world.with_parents()));
    world
        .iter::<&Sprite>()
        .filter(|(_, sprite)| !sprite.visible)
        .for_each(|(entity, _)| _ = doubtful.insert(entity.index));
    // A polygon may have too few points to fill.
    let polygons = world.iter::<&Collider>().filter(|(_, collider)| collider.shape == Shape::Polygon);
    polygons.for_each(|(entity, _)| _ = doubtful.insert(entity.index));
    doubtful.iter().filter_map(|index| world.entity_at(index)).collect()
}
