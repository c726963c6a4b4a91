//! The `shadow_caster` component, and the shape with which an entity casts its shadow.

use std::borrow::Cow;
use std::f32::consts::TAU;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Rect, SpriteSheet};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};
use weft_derive::{Component, Field};
use weft_sim::RenderContext;

use crate::physics::{Collider, Shape};
use crate::render::effects::Dissolve;
use crate::render::paged_bounds::follows_camera;
use crate::render::shapes::Polygon;
use crate::tiles::Tilemap;
use crate::visual::{Sprite, inherited_opacity};

/// A shadow is whole or absent, so it goes when less than this share of its caster shows.
const MIN_SHOWN: f32 = 0.1;
const OVAL_CORNERS: u8 = 32;

/// Says whether the entity blocks light, and leaves its physics alone. Without this, solid colliders and tiles do.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub(super) struct ShadowCaster {
    /// When on, its solid tiles, its collider or else its picture casts shadows. When off, light passes through.
    #[field(default = true)]
    pub enabled: bool,
    /// The shape that casts the shadow.
    shape: CasterShape,
    /// A box or a circle of this size casts the shadow instead. At 0 the entity's own size counts.
    #[field(min = 0.0, max = 1e6, unit = "px", hint = Size)]
    #[field(only_for = "auto", only_for = "box", only_for = "circle")]
    size: Vec2,
    /// How far the shape of that size is shifted from the entity's centre.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Offset, advanced)]
    #[field(only_for = "auto", only_for = "box", only_for = "circle")]
    offset: Vec2,
    /// How far light gets into it. At 0 that is one tile of a layer, and all of any other shape.
    #[field(min = 0.0, max = 8192.0, unit = "px")]
    pub depth: f32,
}

/// The shape that casts an entity's shadow.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
enum CasterShape {
    /// Its collider, or else the outline of its sprite or its polygon.
    Auto,
    /// The outline of its sprite or its polygon, even if it has a collider.
    Outline,
    /// A box around it.
    Box,
    /// The circle or the oval that fits into that box.
    Circle,
}

/// What an entity casts its shadow with, in its own frame.
pub(super) enum CastingShape<'a> {
    Collider(Cow<'a, Collider>),
    Box(Rect),
    Oval(Rect),
    /// The `min` of a mirrored picture's area is its right side.
    Picture {
        path: &'a Name,
        sheet: &'a SpriteSheet,
        frame: i64,
        area: Rect,
    },
}

impl<'a> CastingShape<'a> {
    pub fn of(context: &RenderContext<'a>, entity: Entity) -> Option<Self> {
        let world = context.world;
        let collider = world.get::<Collider>(entity);
        let shape = match world.get::<ShadowCaster>(entity) {
            None => Self::Collider(Cow::Borrowed(collider.filter(|own| own.enabled && !own.sensor && !own.one_way)?)),
            Some(caster) if caster.enabled => Self::chosen(context, entity, caster)?,
            Some(_) => return None,
        };
        (!world.is_generated(entity) && !follows_camera(world, entity)).then_some(shape)
    }

    fn chosen(context: &RenderContext<'a>, entity: Entity, caster: &ShadowCaster) -> Option<Self> {
        let collider = context.world.get::<Collider>(entity);
        let of_collider = || collider.filter(|own| own.enabled).map(|own| Self::Collider(Cow::Borrowed(own)));
        let drawn = || Self::of_sprite(context, entity).or_else(|| Self::of_polygon(context.world, entity));
        let sized = (caster.size.min_element() > 0.0).then(|| Rect::centered(caster.offset, caster.size));
        let area = || sized.or_else(|| drawn().or_else(of_collider).map(|shape| shape.bounds()));
        match caster.shape {
            CasterShape::Auto if sized.is_some() => sized.map(Self::Box),
            CasterShape::Auto if collider.is_some() => of_collider(),
            CasterShape::Auto if context.world.has::<Tilemap>(entity) => None,
            CasterShape::Auto | CasterShape::Outline => drawn().or_else(of_collider),
            CasterShape::Box => area().map(Self::Box),
            CasterShape::Circle => area().map(Self::Oval),
        }
    }

    fn of_sprite(context: &RenderContext<'a>, entity: Entity) -> Option<Self> {
        let (world, content) = (context.world, context.content);
        let sprite = world.get::<Sprite>(entity).filter(|sprite| sprite.visible)?;
        let mut area = sprite.area(world, content, entity);
        let Some((path, sheet)) = sprite.image.0.as_ref().and_then(|path| Some((path, content.sheet(path)?))) else {
            // With no picture and no size, it fills its collider.
            let filled = world.get::<Collider>(entity).filter(|_| sprite.size == Vec2::ZERO);
            let shifted = filled.map(|own| Collider { offset: own.offset + sprite.offset, ..own.clone() });
            return Some(shifted.map_or(Self::Box(area), |own| Self::Collider(Cow::Owned(own))));
        };
        if sprite.flip_x {
            (area.min.x, area.max.x) = (-area.min.x, -area.max.x);
        }
        Some(if sprite.repeat || sprite.slice != Vec2::ZERO {
            Self::Box(Rect::around(area.corners()))
        } else {
            Self::Picture { path, sheet, frame: sprite.frame, area }
        })
    }

    fn of_polygon(world: &World, entity: Entity) -> Option<Self> {
        let points = world.get::<Polygon>(entity)?.points.clone();
        Some(Self::Collider(Cow::Owned(Collider { shape: Shape::Polygon, points, ..Collider::default() })))
    }

    pub fn bounds(&self) -> Rect {
        match self {
            Self::Collider(own) => own.rounded_box().map_or_else(|| Rect::around(own.outline()), |(area, _)| area),
            Self::Box(area) | Self::Oval(area) => *area,
            Self::Picture { area, .. } => Rect::around(area.corners()),
        }
    }
}

pub(super) fn oval_in(area: Rect) -> Vec<Vec2> {
    let direction = |corner: u8| Vec2::from_angle(f32::from(corner) * TAU / f32::from(OVAL_CORNERS));
    (0..OVAL_CORNERS).map(|corner| area.center() + direction(corner) * area.size() / 2.0).collect()
}

/// Whether it is hidden, faded or dissolved away. A wall that never had a picture is not.
pub(super) fn has_vanished(world: &World, entity: Entity) -> bool {
    let of_sprite = world.get::<Sprite>(entity).map(|sprite| f32::from(sprite.visible) * sprite.color.opacity());
    let of_polygon = world.get::<Polygon>(entity).map(Polygon::opacity);
    let own = of_sprite.into_iter().chain(of_polygon).reduce(f32::max).unwrap_or(1.0);
    let dissolving =
        world.lineage(entity).find_map(|above| world.get::<Dissolve>(above)).and_then(Dissolve::dissolving);
    let left = dissolving.map_or(1.0, |dissolving| 1.0 - dissolving.amount);
    own * left * inherited_opacity(world, entity).unwrap_or_default() < MIN_SHOWN
}
