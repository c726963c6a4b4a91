//! Sparks, smoke and dust. They are no entities, and have random numbers of their own, so they never change a game.

use glam::{Affine2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Item, Primitive, Rect};
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::{Component, Field};
use weft_sim::{Context, Random, Registry, RenderContext};

use crate::appearance::inherited_opacity;

const MOST_PARTICLES: usize = 4096;

/// Gives off particles: steadily, and in a burst at the start and on each `burst` message.
#[derive(Component, Clone)]
#[component(group = "Effects", requires(Transform), sync = All)]
pub struct Particles {
    /// How many it gives off steadily.
    #[field(default = 20.0, min = 0.0, max = 1e4, unit = "/s")]
    pub rate: f32,
    /// How many a burst has.
    #[field(min = 0.0, max = 4096.0)]
    pub burst: i64,
    /// When off, it bursts only on the message, and gives off nothing steadily.
    #[field(default = true)]
    pub emitting: bool,
    /// Of each particle.
    #[field(default = 0.6, min = 0.01, unit = "s")]
    pub lifetime: f32,
    /// The least and the most.
    #[field(default = Vec2::new(20.0, 60.0), min = 0.0, max = 1e5, unit = "px/s")]
    pub speed: Vec2,
    /// 0 is to the right, and -90 is up.
    #[field(default = -90.0, min = -360.0, max = 360.0, unit = "°")]
    pub direction: f32,
    /// The width of the fan.
    #[field(default = 360.0, min = 0.0, max = 360.0, unit = "°")]
    pub spread: f32,
    /// Each starts somewhere in a box of this size.
    #[field(min = 0.0, max = 1e6, unit = "px")]
    pub area: Vec2,
    /// The pull on each.
    #[field(min = -1e5, max = 1e5, unit = "px/s²")]
    pub gravity: Vec2,
    /// At birth and at death.
    #[field(default = Vec2::new(2.0, 1.0), min = 0.0, unit = "px")]
    pub size: Vec2,
    /// At birth.
    pub color: Color,
    /// At death.
    #[field(default = Color::WHITE.faded(0.0))]
    pub end_color: Color,
    /// With none, each is a square. A sheet plays through over each one's life.
    pub image: ImagePath,
    /// Higher is drawn later.
    pub layer: i64,
    /// Removes the entity once no particle is left.
    pub despawn: bool,
    #[field(local, name = "_alive")]
    alive: Vec<Particle>,
    /// How many are yet to be given off; the fraction carries over.
    #[field(local, name = "_owed")]
    owed: f32,
    /// 0 until the first update.
    #[field(local, name = "_random")]
    random: i64,
    /// How many bursts it was sent, and how many of those it has given off. A guest gives them off itself.
    #[field(runtime, name = "_bursts", min = 0.0, max = crate::MOST_COUNTED)]
    bursts: i64,
    #[field(local, name = "_bursts_done", min = 0.0, max = crate::MOST_COUNTED)]
    bursts_done: i64,
}

/// In world coordinates, so that a moving source leaves a trail.
#[derive(Field, Clone)]
struct Particle {
    position: Vec2,
    velocity: Vec2,
    age: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Particles>().on("burst", |context, entity, _| {
        context.world.get_mut::<Particles>(entity).into_iter().for_each(|source| source.bursts += 1);
    });
    registry
        .system("particles", |context| {
            let sources: Vec<_> = context
                .world
                .iter::<&Particles>()
                .filter(|(_, source)| !source.is_idle())
                .map(|(entity, _)| entity)
                .collect();
            sources.into_iter().for_each(|entity| _ = advance(context, entity));
        })
        .uses::<Particles>()
        .on_guests()
        .priority(crate::physics::PRIORITY - 50);
    registry.render_system("draw_particles", draw).uses::<Particles>();
}

impl Particles {
    /// Whether an update would change nothing.
    fn is_idle(&self) -> bool {
        let has_work = self.random == 0 || self.emitting || self.owed >= 1.0 || self.bursts != self.bursts_done;
        !has_work && self.alive.is_empty() && !self.despawn
    }
}

fn advance(context: &mut Context<'_>, entity: Entity) -> Option<()> {
    let (pose, dt) = (context.world.global_transform(entity), context.dt);
    let source = context.world.get_mut::<Particles>(entity)?;
    if source.random == 0 {
        source.random = (pose.position.x.to_bits() ^ entity.index) as i64 | 1;
        source.owed += if source.emitting { source.burst as f32 } else { 0.0 };
    }
    /// More were sent before a guest came.
    const MOST_BURSTS_AT_ONCE: i64 = 4;
    source.owed += ((source.bursts - source.bursts_done).clamp(0, MOST_BURSTS_AT_ONCE) * source.burst) as f32;
    source.bursts_done = source.bursts;
    let (gravity, lifetime) = (source.gravity, source.lifetime);
    source.alive.retain_mut(|particle| {
        particle.velocity += gravity * dt;
        particle.position += particle.velocity * dt;
        particle.age += dt;
        particle.age < lifetime
    });
    source.owed += if source.emitting { source.rate * dt } else { 0.0 };
    let mut random = Random::from_state(source.random.cast_unsigned());
    for _ in 0..(source.owed as usize).min(MOST_PARTICLES.saturating_sub(source.alive.len())) {
        let heading = Vec2::from_angle((source.direction + source.spread * (random.unit() - 0.5)).to_radians());
        let position = pose.apply((Vec2::new(random.unit(), random.unit()) - 0.5) * source.area);
        source.alive.push(Particle {
            position,
            velocity: pose.turn(heading) * random.between(source.speed.x, source.speed.y),
            age: 0.0,
        });
    }
    (source.owed, source.random) = (source.owed.fract(), random.state().cast_signed());
    if source.despawn && !context.is_replica && source.alive.is_empty() && (source.rate == 0.0 || !source.emitting) {
        context.commands.despawn(entity);
    }
    Some(())
}

fn draw(context: &mut RenderContext<'_>) {
    let (world, content) = (context.world, context.content);
    for (entity, source) in world.iter::<&Particles>() {
        let Some(opacity) = inherited_opacity(world, entity) else { continue };
        let sheet = source.image.0.as_ref().and_then(|path| content.sheet(path));
        for particle in &source.alive {
            let part = (particle.age / source.lifetime).min(0.999);
            let area = Rect::centered(Vec2::ZERO, Vec2::splat(source.size.x + (source.size.y - source.size.x) * part));
            let primitive = sheet.map_or(Primitive::RoundedBox { area, radius: 0.0 }, |sheet| {
                let frame = sheet.frame((part * sheet.frame_count() as f32) as i64);
                Primitive::Picture { image: sheet.image.clone(), source: frame, area, repeats: Vec2::ONE }
            });
            let placement = Affine2::from_translation(particle.position - particle.velocity * context.lag());
            context.draw(
                entity,
                source.layer,
                Item::new(placement, source.color.mixed(source.end_color, part).faded(opacity), primitive),
            );
        }
    }
}
