//! Draws the particles of each emitter.

use glam::{Affine2, Vec2};
use weft_data::draw::{Item, Primitive, Rect};
use weft_sim::{Registry, RenderContext};

use super::appearance::ItemStyle;
use crate::visual::inherited_opacity;
use crate::visual::particles::Particles;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system("draw_particles", draw).uses::<Particles>();
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    let content = context.content;
    for (entity, emitter) in world.iter::<&Particles>() {
        let Some(opacity) = inherited_opacity(world, entity) else { continue };
        if emitter.alive.is_empty() {
            continue;
        }
        let style = ItemStyle::of(context, entity, Vec2::ZERO, |owner| context.pose(owner).affine()).piecewise();
        let sheet = emitter.image.0.as_ref().and_then(|path| content.sheet(path));
        let lag_seconds = context.lag_seconds_of(entity);
        for particle in &emitter.alive {
            let life_fraction = ((particle.age - lag_seconds) / emitter.lifetime).clamp(0.0, 0.999);
            let area = Rect::centered(
                Vec2::ZERO,
                Vec2::splat(emitter.size.x + (emitter.size.y - emitter.size.x) * life_fraction),
            );
            let primitive = sheet.map_or(Primitive::RoundedBox { area, radius: 0.0 }, |sheet| {
                let frame = sheet.frame((life_fraction * sheet.frame_count() as f32) as i64);
                Primitive::Picture { image: sheet.image.clone(), source: frame, area, repeats: Vec2::ONE }
            });
            let placement = Affine2::from_translation(particle.position - particle.velocity * lag_seconds);
            let color = emitter.color.mixed(emitter.end_color, life_fraction).faded(opacity);
            let item = style.applied(Item::new(placement, color, primitive));
            let moves = particle.velocity.cmpne(Vec2::ZERO);
            context.draw(entity, emitter.layer, Item { blend: emitter.blend, moves, ..item });
        }
    }
}
