//! Draws sprites, and holds the settings of the whole frame.

use glam::{Affine2, BVec2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Filter, Primitive, Rect, SpriteSheet};
use weft_data::ecs::World;
use weft_data::schema::Color;
use weft_derive::Component;
use weft_sim::{Registry, RenderContext};

use super::appearance::{Appearance, entities_with_inherited_appearance};
use super::culling::out_of_view;
use crate::physics::{Collider, Shape};
use crate::ui::Screen;
use crate::ui::layout::fitted_sprite;
use crate::visual::{Parallax, Sprite};

/// Draws sprites, and says how the whole frame is put together.
#[derive(Component, Clone)]
struct Draw {
    /// What is behind everything.
    #[field(default = Color::hex(0x1b1e27))]
    background: Color,
    /// The layers in which what is lower on the screen is drawn later.
    #[field(advanced)]
    y_sort: Vec<i64>,
    /// Enlarges the view only by whole factors, at the price of wider bars.
    whole_pixels: bool,
    /// How images are scaled: with crisp pixels, or smoothly as painted art needs.
    filter: Filter,
    /// The light where no `light` reaches. White is daylight, and black is a dark room.
    ambient: Color,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry
        .render_system("draw", draw)
        .uses::<Transform>()
        .uses::<Sprite>()
        .uses::<Parallax>()
        .uses::<Screen>()
        .settings::<Draw>()
        .priority(100);
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    let settings = context.settings::<Draw>();
    context.background = settings.background;
    context.y_sorted_layers = settings.y_sort;
    context.whole_pixels = settings.whole_pixels;
    context.filter = settings.filter;
    context.lighting.ambient = settings.ambient;
    context.is_sort_group = World::has::<Sprite>;
    super::shapes::draw(context);
    let out_of_view = out_of_view(context).without(&context.arrangement.affected);
    context.reserve(world.holders_of::<Sprite>().without(&out_of_view).count());
    let special = entities_with_inherited_appearance(context, &out_of_view);
    let visible = context.visible();
    // `for_each` is faster than `for` over a query's pages.
    world.iter_except::<(&Sprite, Option<&Collider>)>(&out_of_view).for_each(|(entity, (sprite, collider))| {
        if !sprite.visible {
            return;
        }
        let sheet = sprite.image.0.as_ref().map(|path| context.content.sheet(path));
        let area = sprite.area_with(collider, sheet.flatten());
        let shape = if sheet.is_none() && sprite.size == Vec2::ZERO { collider } else { None };
        let picture = SpritePicture { sheet, area, shape };
        if special.contains(entity.index) {
            let Some(appearance) = Appearance::of(context, entity) else { return };
            let picture = context.arrangement.get(entity).map_or(picture, |found| SpritePicture {
                sheet,
                area: fitted_sprite(world, entity, sprite, area, found),
                shape: None,
            });
            return sprite.draw(context, appearance, picture, world.get::<Parallax>(entity));
        }
        // What moves out of view is culled here, by a bound that holds at any rotation.
        let pose = context.own_pose(entity).unwrap_or_default();
        let reach = (area.min.abs().max(area.max.abs()) * pose.scale.abs()).element_sum();
        if shape.is_some_and(|shape| shape.shape != Shape::Box)
            || visible.grown(Vec2::splat(reach)).contains(pose.position)
        {
            let moves = context.moving_axes(entity).unwrap_or(BVec2::FALSE);
            sprite.draw(context, Appearance::plain(entity, pose, moves), picture, None);
        }
    });
    context.out_of_view = out_of_view;
}

/// What a sprite shows.
struct SpritePicture<'a> {
    /// `None` if the sprite names no image, and `Some(None)` if the image is missing.
    sheet: Option<Option<&'a SpriteSheet>>,
    /// In the entity's frame.
    area: Rect,
    /// The collider to fill, for a sprite with neither image nor size.
    shape: Option<&'a Collider>,
}

impl Sprite {
    #[inline]
    fn draw(
        &self,
        context: &mut RenderContext<'_>,
        mut appearance: Appearance,
        SpritePicture { sheet, mut area, shape }: SpritePicture<'_>,
        parallax: Option<&Parallax>,
    ) {
        appearance.blend = self.blend;
        if let Some(shape) = shape {
            appearance.placement *= Affine2::from_translation(self.offset);
            for piece in shape.fill() {
                appearance.draw(context, self.layer, self.color, piece);
            }
            return;
        }
        let Some(sheet) = sheet else {
            return appearance.draw(context, self.layer, self.color, Primitive::RoundedBox { area, radius: 0.0 });
        };
        let Some(sheet) = sheet else {
            appearance.draw(context, self.layer, Color::hex(0xff00ff), Primitive::RoundedBox { area, radius: 0.0 });
            return;
        };
        if self.flip_x {
            appearance.placement *= Affine2::from_scale(Vec2::new(-1.0, 1.0));
        }
        let source = sheet.frame(self.frame);
        let wraps = parallax.map_or(BVec2::FALSE, |parallax| BVec2::new(parallax.wrap_x, parallax.wrap_y));
        if self.slice != Vec2::ZERO {
            for piece in nine_slices(sheet, source, area, self.slice, self.repeat) {
                appearance.draw(context, self.layer, self.color, piece);
            }
            return;
        }
        let period = if self.repeat { source.size() } else { area.size() };
        if wraps.any() && appearance.placement.matrix2.determinant() != 0.0 {
            let in_view = context.visible().placed(appearance.placement.inverse());
            let min = area.min + ((in_view.min - area.min) / period).floor() * period;
            area =
                Rect { min: Vec2::select(wraps, min, area.min), max: Vec2::select(wraps, in_view.max + 1.0, area.max) };
        }
        appearance.draw(
            context,
            self.layer,
            self.color,
            Primitive::Picture { image: sheet.image.clone(), source, area, repeats: area.size() / period },
        );
    }
}

/// Corners keep their size; edges and the middle stretch or repeat. A panel too small for its borders crops them.
pub(super) fn nine_slices(
    sheet: &SpriteSheet,
    source: Rect,
    area: Rect,
    slice: Vec2,
    repeat: bool,
) -> impl Iterator<Item = Primitive> {
    let border = slice.min(source.size() / 2.0);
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
        let repeats = if repeat { area.size() / source.size() } else { Vec2::ONE };
        (source.size().min(area.size()).min_element() > 0.0).then(|| Primitive::Picture {
            image: sheet.image.clone(),
            source,
            area,
            repeats,
        })
    })
}
