//! The `light` component. Its system fills the draw list's lights, and a device draws them.

mod caster_shapes;
mod casters;
mod outlines;
mod shadow_map;

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{LightSource, Rect};
use weft_data::schema::{Color, Entity};
use weft_derive::Component;
use weft_sim::{Registry, RenderContext};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use self::caster_shapes::ShadowCaster;
use self::casters::Casters;
use self::shadow_map::{Occluder, Reaches, reaches};
use super::paged_bounds::{PagedBounds, UNBOUNDED, follows_camera, stamp};
use crate::ui::Screen;
use crate::visual::{Parallax, Sprite, inherited_opacity};

/// The shares of its brightness and of its radius that a light loses at the bottom of the strongest flicker.
const FLICKER_DIMMING: f32 = 0.7;
const FLICKER_SHRINKING: f32 = 0.15;

/// Lights up what is around it. It shows best where the `ambient` light of the system `draw` is dark.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
struct Light {
    /// The colour of its light.
    color: Color,
    /// The distance at which it has faded to nothing. The entity's scale does not change it.
    #[field(default = 128.0, min = 0.0, max = 8192.0, unit = "px", hint = Reach)]
    radius: f32,
    /// A factor on its light.
    #[field(default = 1.0, min = 0.0, max = 16.0)]
    brightness: f32,
    /// The width of its beam; 360 shines all round.
    #[field(default = 360.0, min = 0.0, max = 360.0, unit = "°")]
    cone: f32,
    /// The middle of its beam: 0 is to the right, and -90 is up. It turns and mirrors with the entity.
    #[field(min = -360.0, max = 360.0, unit = "°", hint = Aim)]
    direction: f32,
    /// How much it wavers: 0.3 is a torch, and 1 a failing lamp.
    #[field(min = 0.0, max = 1.0)]
    flicker: f32,
    /// How fast it wavers.
    #[field(default = 8.0, min = 0.0, max = 60.0, unit = "/s", advanced)]
    flicker_speed: f32,
    /// Solid tiles and colliders block it.
    shadows: bool,
    /// How blurred the edges of its shadows are.
    #[field(default = 0.3, min = 0.0, max = 1.0, advanced)]
    softness: f32,
    /// How far it is shifted from the entity's centre.
    #[field(min = -1e6, max = 1e6, unit = "px", hint = Offset)]
    offset: Vec2,
    /// When off, it gives no light.
    #[field(default = true)]
    enabled: bool,
}

#[derive(Clone, Default)]
struct LightCache {
    bounds: PagedBounds,
    casters: Casters,
    /// Of each light with shadows in the last frame.
    shadows: BTreeMap<Entity, CastShadows>,
}

/// A shadow map, with all that it was made from.
#[derive(Clone)]
struct CastShadows {
    radius: f32,
    occluders: Vec<Occluder>,
    reaches: Arc<Reaches>,
}

/// A light in view that casts shadows.
struct ShadowedLight {
    entity: Entity,
    /// Among the lights of the pass.
    index: usize,
    position: Vec2,
    /// With no flicker, so that a shadow map outlasts that.
    radius: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Light>();
    registry.component::<ShadowCaster>();
    registry.render_system("draw_lights", draw).uses::<Light>().uses::<ShadowCaster>();
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    if world.iter::<&Light>().next().is_none() {
        return;
    }
    let sources = context.with_cache(|cache: &mut LightCache| cache.sources(context));
    context.lighting.sources.extend(sources);
}

fn square_around(center: Vec2, radius: f32) -> Rect {
    Rect::centered(center, Vec2::splat(2.0 * radius))
}

impl LightCache {
    fn sources(&mut self, context: &RenderContext<'_>) -> Vec<LightSource> {
        let (world, visible) = (context.world, context.visible());
        let near = self
            .bounds
            .near(context, visible, &[stamp::<Sprite>], |entity, light: &Light| light.bounds(context, entity));
        let mut sources = Vec::new();
        let mut shadowed = Vec::new();
        for (entity, _) in near {
            let Some(light) = world.get::<Light>(entity) else { continue };
            let Some(source) = light.source(context, entity) else { continue };
            if !square_around(source.position, light.radius).overlaps(visible) {
                continue;
            }
            if light.shadows {
                let (index, position) = (sources.len(), source.position);
                shadowed.push(ShadowedLight { entity, index, position, radius: light.radius });
            }
            sources.push(source);
        }
        self.cast_shadows(context, &shadowed, &mut sources);
        sources
    }

    fn cast_shadows(&mut self, context: &RenderContext<'_>, lights: &[ShadowedLight], sources: &mut [LightSource]) {
        let mut known = std::mem::take(&mut self.shadows);
        let areas = lights.iter().map(|light| square_around(light.position, light.radius));
        let Some(area) = areas.reduce(Rect::union) else { return };
        let casters = self.casters.near(context, area);
        for &ShadowedLight { entity, index, position, radius } in lights {
            let occluders = casters.around(context.world, entity, square_around(position, radius));
            if occluders.is_empty() {
                continue;
            }
            let same = known.remove(&entity).filter(|old| old.radius == radius && old.occluders == occluders);
            let shadows = same.unwrap_or_else(|| CastShadows {
                reaches: Arc::new(reaches(&occluders, radius)),
                radius,
                occluders,
            });
            sources[index].reaches = Some(shadows.reaches.clone());
            self.shadows.insert(entity, shadows);
        }
    }
}

impl Light {
    /// A box that holds its light.
    fn bounds(&self, context: &RenderContext<'_>, entity: Entity) -> Option<Rect> {
        if !(self.enabled && self.radius > 0.0 && self.brightness > 0.0 && self.cone > 0.0) {
            return None;
        }
        if follows_camera(context.world, entity) {
            return Some(UNBOUNDED);
        }
        let pose = mirrored_pose(context, entity);
        Some(square_around(pose.position, self.radius + (self.offset * pose.scale).length()))
    }

    /// The light in this frame, with no shadows yet. `None` if it is hidden, or on the screen, which stays unlit.
    fn source(&self, context: &RenderContext<'_>, entity: Entity) -> Option<LightSource> {
        let world = context.world;
        // Unlike a sprite, it does not blink with a hurt entity: that would make the whole room flash.
        let opacity = inherited_opacity(world, entity).filter(|opacity| *opacity > 0.0)?;
        if world.lineage(entity).any(|above| world.has::<Screen>(above)) {
            return None;
        }
        let mut pose = mirrored_pose(context, entity);
        if let Some(parallax) = world.lineage(entity).find_map(|above| world.get::<Parallax>(above)) {
            pose.position += parallax.shift(context, entity);
        }
        let dip = if self.flicker > 0.0 {
            let id = world.id(entity).unwrap_or_default();
            self.flicker * wavering(id.as_bytes(), context.time_of(entity) * self.flicker_speed)
        } else {
            0.0
        };
        let source = LightSource {
            position: pose.apply(self.offset),
            radius: self.radius * (1.0 - dip * FLICKER_SHRINKING),
            color: self.color,
            brightness: self.brightness * opacity * (1.0 - dip * FLICKER_DIMMING),
            direction: pose.turn(Vec2::from_angle(self.direction.to_radians()) * pose.scale.signum()),
            cone: self.cone,
            reaches: None,
            softness: self.softness,
        };
        (source.position.is_finite() && source.direction.is_finite()).then_some(source)
    }
}

/// The pose of a light's entity, mirrored with the nearest sprite at or above it, which is the picture that carries it.
fn mirrored_pose(context: &RenderContext<'_>, entity: Entity) -> Transform {
    let world = context.world;
    let carrier = world.lineage(entity).find_map(|above| Some((above, world.get::<Sprite>(above)?.flip_x)));
    let locals = world.lineage(entity).filter_map(|above| {
        let mut local = context.local_pose(above)?;
        if carrier == Some((above, true)) {
            local.scale.x = -local.scale.x;
        }
        Some(local)
    });
    locals.reduce(|inner, outer| outer.then(&inner)).unwrap_or_default()
}

/// Smooth noise from 0 to 1, with about one turn for each unit of `time`. Each `name` has noise of its own.
fn wavering(name: &[u8], time: f32) -> f32 {
    let random = |step: i64| (xxh3_64_with_seed(name, step.cast_unsigned()) >> 40) as f32 / (1 << 24) as f32;
    let noise = |time: f32| {
        let (step, part) = (time.floor() as i64, time - time.floor());
        let (from, to) = (random(step), random(step.wrapping_add(1)));
        from + (to - from) * part * part * (3.0 - 2.0 * part)
    };
    let time = time + random(-1);
    0.65 * noise(time) + 0.35 * noise(time * 2.3 + 1000.0)
}
