//! Plans the passes of a frame in turn.

use glam::{Affine2, UVec2, Vec2};
use weft_data::draw::{Frame, Item, Primitive, Rect};

use super::context::PlanContext;
use super::effects::{plan_effects, plan_tube};
use super::items::ItemPainter;
use super::lights::plan_light_map;
use super::projection::Projection;
use crate::gpu::layouts::channels;
use crate::gpu::plan::TextureSource;
use crate::gpu::resources::Target;

/// Returns the target that will hold the frame. It is smaller than `size` if the device's textures are.
pub fn plan_frame(context: &mut PlanContext<'_>, frame: &Frame, size: UVec2) -> Target {
    let mut target = context.color_target(size);
    let [r, g, b, a] = channels(frame.background).map(f64::from);
    let is_background_lit = frame.passes.first().is_some_and(|pass| !pass.lighting.is_neutral());
    let clear =
        if is_background_lit { wgpu::Color::TRANSPARENT } else { wgpu::Color { r: r * a, g: g * a, b: b * a, a } };
    context.plan.add_pass(target, Some(clear), Vec::new());

    let mut painter = ItemPainter::new(target, a == 1.0);
    let mut tube = None;
    for (index, pass) in frame.passes.iter().enumerate() {
        let projection = Projection::new(pass, frame.size, target.size.as_vec2());
        let mut light = TextureSource::Blank;
        if !pass.lighting.is_neutral() {
            light = TextureSource::Target(plan_light_map(context, &projection, &pass.lighting, target.size));
        }
        if index == 0 && is_background_lit {
            let area = Rect::centered(Vec2::ZERO, pass.viewpoint.visible(frame.size).size() * 2.0);
            let placement = Affine2::from_translation(pass.viewpoint.center);
            let background = Item::new(placement, frame.background, Primitive::RoundedBox { area, radius: 0.0 });
            painter.paint(context, &projection, target, light, [&background].into_iter());
        }
        painter.paint(context, &projection, target, light, pass.items.iter().map(|(_, item)| item));
        target = plan_effects(context, &projection, &pass.effects, target);
        tube = pass.effects.tube.map(|tube| (projection, tube)).or(tube);
    }
    tube.map_or(target, |(projection, tube)| plan_tube(context, &projection, tube, target))
}
