//! Outlines of colliders, tiles and joints, drawn from the components so that they show in the editor too.

use std::collections::BTreeMap;

use glam::{Affine2, Vec2};
use weft_data::draw::{Item, Primitive, Rect};
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity};
use weft_sim::{Registry, RenderContext};

use super::components::{Body, BodyKind, Collider, Joint, JointKind};
use super::tiles::{RuledCollision, outline_within};
use crate::tiles::Tilemap;

/// The name of the render system that outlines colliders and joints. It is off unless content or the host turns it on.
pub const WIREFRAMES: &str = "wireframes";

const SCENERY: Color = Color::hex(0x6fe39a);
const DYNAMIC: Color = Color::hex(0xff8fb0);
const KINEMATIC: Color = Color::hex(0x6fc3ff);
const SENSOR: Color = Color::hex(0xffd966);
const JOINT: Color = Color::hex(0xd9a6ff);
const CROSS: f32 = 3.0;

#[derive(Clone, Default)]
struct CollidingLayers(BTreeMap<Entity, RuledCollision>);

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system(WIREFRAMES, draw).uses::<Collider>().uses::<Joint>().disabled();
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, content) = (context.world, context.content);
    context.with_cache(|cache: &mut CollidingLayers| cache.0.retain(|entity, _| world.has::<Tilemap>(*entity)));
    for (entity, _) in world.iter::<&Tilemap>() {
        let colliding = |cache: &mut CollidingLayers| cache.0.entry(entity).or_default().layer(world, content, entity);
        let Some(layer) = context.with_cache(colliding) else { continue };
        let pose = context.pose(entity);
        let seen = Rect::around(context.visible().corners().map(|corner| pose.unapply(corner)));
        for (ends, is_sensor) in outline_within(&layer, content, seen, pose.scale) {
            line(context, entity, ends.map(|end| pose.apply(end)), color_of(world, entity, is_sensor));
        }
    }
    let out_of_view = context.out_of_view.clone();
    for (entity, collider) in world.iter_except::<&Collider>(&out_of_view).filter(|(it, _)| !world.is_generated(*it)) {
        let pose = context.pose(entity);
        if collider.rounded_box().is_some_and(|(area, _)| !area.placed(pose.affine()).overlaps(context.visible())) {
            continue;
        }
        let color = color_of(world, entity, collider.sensor);
        let outline = collider.outline();
        for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            line(
                context,
                entity,
                [pose.apply(*from), pose.apply(*to)],
                color.faded(if collider.enabled { 1.0 } else { 0.3 }),
            );
        }
    }
    for (entity, joint) in world.iter::<&Joint>() {
        let pose = context.pose(entity);
        let anchor = pose.apply(joint.anchor);
        let far = match (joint.kind, joint.target.filter(|&target| world.contains(target))) {
            (JointKind::Distance, Some(target)) => context.pose(target).apply(joint.target_anchor),
            (JointKind::Distance, None) => joint.pinned_at().unwrap_or(pose.position + joint.target_anchor),
            (_, target) => target.map_or(anchor, |target| context.pose(target).position),
        };
        let strokes = [Vec2::splat(CROSS), Vec2::new(CROSS, -CROSS)].map(|arm| [anchor - arm, anchor + arm]);
        for ends in strokes.into_iter().chain([[pose.position, anchor], [anchor, far]]) {
            line(context, entity, ends, JOINT);
        }
    }
}

fn color_of(world: &World, entity: Entity, is_sensor: bool) -> Color {
    match world.lineage(entity).find_map(|above| world.get::<Body>(above)).map(|body| body.kind) {
        _ if is_sensor => SENSOR,
        Some(BodyKind::Dynamic) => DYNAMIC,
        Some(BodyKind::Kinematic) => KINEMATIC,
        Some(BodyKind::Static) | None => SCENERY,
    }
}

fn line(context: &mut RenderContext<'_>, entity: Entity, ends: [Vec2; 2], color: Color) {
    context.draw(entity, i64::MAX, Item::new(Affine2::IDENTITY, color, Primitive::Line(ends)));
}
