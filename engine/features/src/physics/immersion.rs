//! The `medium` system: finds how much of each body is in water or wind, before characters steer and physics steps.

use std::collections::BTreeMap;

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_sim::{Context, Registry};

use super::components::{Body, Immersion, Medium, Platformer, Topdown};
use super::space::Space;
use super::state::{ColliderPart, ColliderProxy};
use super::step::is_any_body_due;
use super::sync::layer_or_self;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Medium>();
    registry.system("medium", update).run_in_real_time().run_on_guests().uses::<Medium>().priority(20);
}

fn update(context: &mut Context<'_>) {
    let Some(space) = context.resources().get::<Space>().filter(|_| is_any_body_due(context)) else { return };
    let (immersed, gravity, dt) = (space.immersed_bodies(context.world), space.solver.gravity, context.dt);
    for (entity, immersion) in immersed {
        if context.dt_of(entity) == 0.0 {
            continue;
        }
        if let Some(character) = context.world.get_mut::<Platformer>(entity) {
            character.immersion = immersion;
        } else if let Some(walker) = context.world.get_mut::<Topdown>(entity) {
            walker.immersion = immersion;
        } else if let Some(body) = context.world.get_mut::<Body>(entity) {
            body.velocity = immersion.act_on(body.velocity, gravity * body.gravity_scale, dt);
            body.angular_velocity *= immersion.kept(dt);
        }
    }
}

/// The medium that a collider is filled with, and the entity that has it.
fn medium_of<'a>(world: &'a World, sensor: &ColliderProxy) -> Option<(Entity, &'a Medium)> {
    let entity = layer_or_self(world, sensor.entity);
    let medium = world.get::<Medium>(entity).filter(|_| sensor.collider.sensor)?;
    let is_filled = match (sensor.is_surface, medium.tile_tag.is_empty()) {
        (false, _) => true,
        (true, true) => !sensor.collider.climbable,
        (true, false) => world.has_tag(sensor.entity, &medium.tile_tag),
    };
    is_filled.then_some((entity, medium))
}

fn area(bounds: Rect) -> f32 {
    bounds.size().max(Vec2::ZERO).element_product()
}

/// About how much of a box lies in `part`. It is exact if the part is an upright box too.
fn covered_area(bounds: Rect, part: ColliderPart<'_>) -> f32 {
    const SAMPLES: [f32; 3] = [1.0 / 6.0, 0.5, 5.0 / 6.0];
    let other = part.posed.bounds();
    let both = Rect { min: bounds.min.max(other.min), max: bounds.max.min(other.max) };
    let points = SAMPLES.iter().flat_map(|&x| SAMPLES.map(|y| both.min + both.size() * Vec2::new(x, y)));
    area(both) * points.filter(|point| part.posed.distance_to(*point) == 0.0).count() as f32 / 9.0
}

impl Space {
    fn immersed_bodies(&self, world: &World) -> Vec<(Entity, Immersion)> {
        let mut near = BTreeMap::new();
        for (entity, _) in world.iter::<&Medium>() {
            let of_layer = self.tiles.0.get(&entity).map(|layer| layer.bounds());
            let of_collider = self.proxy_of(entity).map(|proxy| self.bounds(proxy));
            for bounds in of_layer.into_iter().chain(of_collider) {
                self.colliders_in(bounds, |proxy| near.extend(proxy.owner.filter(|_| self.is_dynamic(proxy))));
            }
        }
        let immersion_of = |(entity, body)| {
            let mut parts: Vec<_> = self.solid_parts(body).collect();
            if parts.is_empty() {
                parts.extend(self.proxy_of(entity).map(|sensor| self.part(sensor)));
            }
            Some((entity, self.immersion(world, &parts)?))
        };
        near.into_iter().filter_map(immersion_of).collect()
    }

    /// Blends the media around the parts of one body, each by how much of the body it covers.
    fn immersion(&self, world: &World, parts: &[ColliderPart<'_>]) -> Option<Immersion> {
        let (mut volume, mut mass) = (0.0, 0.0);
        let mut covers = Vec::new();
        for own in parts {
            let bounds = own.posed.bounds();
            volume += area(bounds);
            mass += area(bounds) * own.proxy.collider.density;
            self.query(bounds, |other| {
                if let Some((entity, medium)) =
                    medium_of(world, other.proxy).filter(|_| own.proxy.can_meet(other.proxy))
                {
                    covers.push((entity, medium, covered_area(bounds, other)));
                }
            });
        }
        // A query has no set order, and a sum of floats depends on its order.
        covers.sort_by(|one, other| one.0.cmp(&other.0).then(one.2.total_cmp(&other.2)));
        let covered: f32 = covers.iter().map(|(.., cover)| cover).sum();
        if covered <= 0.0 {
            return None;
        }
        let mut blend = Immersion { share: (covered / volume).min(1.0), ..Immersion::default() };
        for (entity, medium, cover) in covers {
            let weight = cover / covered;
            let frame = world.global_transform(entity);
            blend.flow += frame.turn(medium.flow * frame.scale.signum()) * weight;
            blend.drag += medium.drag * weight;
            blend.lift += medium.buoyancy * weight * volume / mass;
            blend.slowing += medium.slowing * weight;
            blend.swim_speed += medium.swim_speed * weight;
            blend.sink_speed += medium.sink_speed * weight;
        }
        Some(blend)
    }
}
