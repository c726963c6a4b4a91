//! Sparks, smoke and dust. Particles are not entities and have their own random numbers, so they never affect gameplay.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Blend;
use weft_data::schema::{Color, Entity, ImagePath};
use weft_derive::{Component, Field};
use weft_sim::{Context, Message, Random, Registry};

use crate::MAX_COUNTER;
use crate::physics::PHYSICS_PRIORITY;

const MAX_PARTICLES: usize = 4096;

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
    /// How long each particle lives.
    #[field(default = 0.6, min = 0.01, unit = "s")]
    pub lifetime: f32,
    /// The lowest and the highest speed that a particle starts with.
    #[field(default = Vec2::new(20.0, 60.0), min = 0.0, max = 1e5, unit = "px/s")]
    pub speed: Vec2,
    /// 0 is to the right, and -90 is up.
    #[field(default = -90.0, min = -360.0, max = 360.0, unit = "°")]
    pub direction: f32,
    /// The width of the fan.
    #[field(default = 360.0, min = 0.0, max = 360.0, unit = "°")]
    pub spread: f32,
    /// Each starts somewhere in a box of this size.
    #[field(min = 0.0, max = 1e6, unit = "px", advanced)]
    pub area: Vec2,
    /// How strongly each particle is pulled, and which way.
    #[field(min = -1e5, max = 1e5, unit = "px/s²")]
    pub gravity: Vec2,
    /// A particle's size when it appears, and when it vanishes.
    #[field(default = Vec2::new(2.0, 1.0), min = 0.0, unit = "px")]
    pub size: Vec2,
    /// A particle's colour when it appears.
    pub color: Color,
    /// A particle's colour when it vanishes.
    #[field(default = Color::WHITE.faded(0.0))]
    pub end_color: Color,
    /// With none, each is a square. A sheet plays through over each one's life.
    pub image: ImagePath,
    /// How they are mixed with what is behind them. Added ones look like fire.
    pub blend: Blend,
    /// A higher layer is drawn in front of a lower one.
    #[field(advanced)]
    pub layer: i64,
    /// Removes the entity once no particle is left.
    #[field(advanced)]
    pub despawn: bool,
    #[field(local, name = "_alive")]
    pub(crate) alive: Vec<Particle>,
    /// How many are yet to be given off; the fraction carries over.
    #[field(local, name = "_owed")]
    pending: f32,
    /// 0 until the first update.
    #[field(local, name = "_random")]
    random: i64,
    /// How many bursts it was sent, and how many of those it has given off. A guest gives them off itself.
    #[field(runtime, name = "_bursts", min = 0.0, max = MAX_COUNTER)]
    bursts: i64,
    #[field(local, name = "_bursts_done", min = 0.0, max = MAX_COUNTER)]
    bursts_done: i64,
}

/// In world coordinates, so that a moving source leaves a trail.
#[derive(Field, Clone)]
pub(crate) struct Particle {
    pub position: Vec2,
    pub velocity: Vec2,
    pub age: f32,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Particles>().on("burst", request_burst);
    registry
        .system("particles", update)
        .run_in_real_time()
        .uses::<Particles>()
        .run_on_guests()
        .priority(PHYSICS_PRIORITY - 50);
}

impl Particles {
    /// Whether an update would change nothing.
    fn is_idle(&self) -> bool {
        let has_work = self.random == 0 || self.emitting || self.pending >= 1.0 || self.bursts != self.bursts_done;
        !has_work && self.alive.is_empty() && !self.despawn
    }
}

fn request_burst(context: &mut Context<'_>, entity: Entity, _: &mut Message) {
    if let Some(emitter) = context.world.get_mut::<Particles>(entity) {
        emitter.bursts += 1;
    }
}

fn update(context: &mut Context<'_>) {
    // An emitter needs its global transform, and `each_with_world` would copy its list of particles.
    let busy = context
        .world
        .iter::<&Particles>()
        .filter(|(entity, emitter)| !emitter.is_idle() && context.dt_of(*entity) > 0.0);
    for entity in Vec::from_iter(busy.map(|(entity, _)| entity)) {
        advance(context, entity);
    }
}

fn advance(context: &mut Context<'_>, entity: Entity) {
    let pose = context.world.global_transform(entity);
    let dt = context.dt;
    let Some(emitter) = context.world.get_mut::<Particles>(entity) else { return };
    if emitter.random == 0 {
        emitter.random = (pose.position.x.to_bits() ^ entity.index) as i64 | 1;
        emitter.pending += if emitter.emitting { emitter.burst as f32 } else { 0.0 };
    }
    /// Keeps a guest that joins late from replaying every earlier burst.
    const MAX_BURSTS_AT_ONCE: i64 = 4;
    emitter.pending += ((emitter.bursts - emitter.bursts_done).clamp(0, MAX_BURSTS_AT_ONCE) * emitter.burst) as f32;
    emitter.bursts_done = emitter.bursts;
    let gravity = emitter.gravity;
    let lifetime = emitter.lifetime;
    emitter.alive.retain_mut(|particle| {
        particle.velocity += gravity * dt;
        particle.position += particle.velocity * dt;
        particle.age += dt;
        particle.age < lifetime
    });
    emitter.pending += if emitter.emitting { emitter.rate * dt } else { 0.0 };
    let mut random = Random::from_state(emitter.random.cast_unsigned());
    for _ in 0..(emitter.pending as usize).min(MAX_PARTICLES.saturating_sub(emitter.alive.len())) {
        let heading = Vec2::from_angle((emitter.direction + emitter.spread * (random.unit() - 0.5)).to_radians());
        let position = pose.apply((Vec2::new(random.unit(), random.unit()) - 0.5) * emitter.area);
        emitter.alive.push(Particle {
            position,
            velocity: pose.turn(heading) * random.between(emitter.speed.x, emitter.speed.y),
            age: 0.0,
        });
    }
    emitter.pending = emitter.pending.fract();
    emitter.random = random.state().cast_signed();
    if emitter.despawn && !context.is_replica && emitter.alive.is_empty() && (emitter.rate == 0.0 || !emitter.emitting)
    {
        context.commands.despawn(entity);
    }
}
