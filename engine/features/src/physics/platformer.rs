//! Running and jumping: how wishes become a velocity. `character` carries the move out.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::{Body, Collider};

/// The most, in pixels a second, that a landing hands to a dynamic body. More would sink in before a joint can answer.
const HARDEST_LANDING: f32 = 120.0;

/// Runs and jumps, on `left`, `right` and `jump`. With `input` off, rules and scripts write `move` and `jump`.
#[derive(Component, Clone, Debug)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Platformer {
    /// The top running speed.
    #[field(default = 220.0, min = 0.0, max = 1e5, unit = "px/s", hint = RunSpeed)]
    pub speed: f32,
    /// How high a held jump peaks.
    #[field(default = 96.0, min = 0.0, max = 1e5, unit = "px", hint = JumpHeight)]
    pub jump_height: f32,
    /// Whether the player steers it.
    #[field(default = true)]
    pub input: bool,
    /// From a standstill to top speed, on the ground.
    #[field(default = 0.08, min = 0.0, unit = "s")]
    pub acceleration_time: f32,
    /// The share of that acceleration that is left in the air.
    #[field(default = 0.7, min = 0.0, max = 1.0)]
    pub air_control: f32,
    /// The share of its upward speed that a jump keeps when it is let go.
    #[field(default = 0.45, min = 0.0, max = 1.0)]
    pub jump_cut: f32,
    /// How long after leaving a ledge it can still jump.
    #[field(default = 0.1, min = 0.0, unit = "s")]
    pub coyote_time: f32,
    /// How long before landing a press still counts.
    #[field(default = 0.1, min = 0.0, unit = "s")]
    pub jump_buffer: f32,
    /// The steepest ground that it can stand on.
    #[field(default = 50.0, min = 0.0, max = 80.0, unit = "°")]
    pub max_slope: f32,
    /// The highest step that it walks over.
    #[field(default = 3.0, min = 0.0, max = 1000.0, unit = "px")]
    pub step_height: f32,
    /// The top falling speed.
    #[field(default = 1200.0, min = 0.0, unit = "px/s")]
    pub max_fall_speed: f32,
    /// The wish to run, from -1 (left) to 1.
    #[field(runtime, min = -1.0, max = 1.0)]
    pub r#move: f32,
    /// Whether the jump is held.
    #[field(runtime)]
    pub jump: bool,
    /// Whether it stands on something.
    #[field(runtime)]
    pub grounded: bool,
    /// Whether a wall is in the way that it faces.
    #[field(runtime)]
    pub at_wall: bool,
    /// Whether the ground ends in the way that it faces.
    #[field(runtime)]
    pub at_ledge: bool,
    /// The way that it last ran: -1 or 1.
    #[field(runtime, default = 1.0)]
    pub facing: f32,
    /// What it stands on.
    #[field(runtime)]
    pub ground: Option<Entity>,
    #[field(runtime, name = "_normal")]
    pub(super) normal: Vec2,
    /// The ground's velocity during the last tick.
    #[field(runtime, name = "_carry")]
    pub(super) carry: Vec2,
    /// The downward speed that physics left it with. If that has changed, something has launched it.
    #[field(runtime, name = "_sinking")]
    pub(super) sinking: f32,
    #[field(runtime, name = "_was_held")]
    was_held: bool,
    /// It is going up from a jump that is still held.
    #[field(runtime, name = "_rising")]
    is_rising: bool,
    #[field(runtime, name = "_buffered")]
    buffered: f32,
    #[field(runtime, name = "_grace")]
    grace: f32,
}

/// What a platformer stands on during the coming tick.
#[derive(Clone, Copy)]
pub(super) struct Footing {
    pub velocity: Vec2,
    pub is_dynamic: bool,
    /// It is dynamic, and nothing holds it up.
    pub is_falling: bool,
}

/// One tick's move.
pub(super) struct Stride {
    /// At the tick's end.
    pub velocity: Vec2,
    /// Over the tick. It differs in flight, so that a jump follows its parabola at any tick rate.
    pub average: Vec2,
    pub stays_on_ground: bool,
    pub has_jumped: bool,
}

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Platformer>();
    registry.system("platformer", read_wishes).on_guests().uses::<Platformer>();
}

fn read_wishes(context: &mut Context<'_>) {
    let (mut inputs, dt) = (context.inputs_of::<Platformer>(|hero| hero.input), context.dt);
    context.world.each::<&mut Platformer>(|entity, hero| {
        let input = inputs.remove(&entity);
        if let Some(input) = input {
            (hero.r#move, hero.jump) = (input.axis("left", "right"), input.held("jump"));
        }
        // A key that is still down from a menu is no press.
        let is_pressed = input.map_or(hero.jump && !hero.was_held, |input| input.pressed("jump"));
        hero.buffered = if is_pressed { hero.jump_buffer + dt / 2.0 } else { (hero.buffered - dt).max(0.0) };
        hero.was_held = hero.jump;
        if hero.r#move != 0.0 {
            hero.facing = hero.r#move.signum();
        }
    });
}

impl Platformer {
    /// What it took for ground has turned out to let it through.
    pub(super) fn lose_footing(&mut self, on: Entity) {
        if self.ground == Some(on) {
            (self.ground, self.grounded, self.grace) = (None, false, 0.0);
        }
    }

    pub(super) fn can_stand_on(&self, normal: Vec2) -> bool {
        -normal.y >= libm::cosf(self.max_slope.to_radians()) - 1e-4
    }

    pub(super) fn stride(&mut self, velocity: Vec2, footing: Option<Footing>, gravity: f32, dt: f32) -> Stride {
        let is_launched = velocity.y < self.sinking - 1.0;
        let footing = footing.filter(|_| !is_launched && self.can_stand_on(self.normal));
        self.grace = match footing {
            Some(_) => self.coyote_time + dt / 2.0,
            None if is_launched => 0.0,
            None => (self.grace - dt).max(0.0),
        };
        // In the air it keeps the drift of the lift that it left, so that a straight jump lands where it began.
        if footing.is_none() && (self.at_wall || is_launched) {
            self.carry = Vec2::ZERO;
        }
        let carry = footing.map_or(self.carry.with_y(0.0), |footing| footing.velocity);
        let run = self.accelerate(velocity.x - self.carry.x, footing.is_some(), dt);

        let has_jumped = self.buffered > 0.0 && self.grace > 0.0 && gravity > 0.0;
        if let Some(footing) = footing.filter(|_| !has_jumped) {
            let mut along = carry + Vec2::new(run, -run * self.normal.x / self.normal.y);
            if footing.is_dynamic {
                // Its weight goes straight into the ground, so that it tips a see-saw without sliding down it.
                // Ground that is itself falling bears none of it, and is only followed.

                let impact = (velocity - along).dot(self.normal).clamp(-HARDEST_LANDING, 0.0);
                along += self.normal * if footing.is_falling { 0.0 } else { impact - gravity * dt };
            }
            self.is_rising = false;
            return Stride { velocity: along, average: along, stays_on_ground: true, has_jumped };
        }

        if footing.is_some_and(|footing| footing.is_dynamic) {
            self.carry = Vec2::ZERO;
        }
        let mut falling = velocity.y;
        self.is_rising &= falling < 0.0 && !is_launched;
        if has_jumped {
            falling = carry.y.min(0.0) - (2.0 * gravity * self.jump_height).sqrt();
            (self.buffered, self.grace, self.is_rising) = (0.0, 0.0, true);
        } else if self.is_rising && !self.jump {
            (falling, self.is_rising) = (falling * self.jump_cut, false);
        }
        let end = Vec2::new(carry.x + run, (falling + gravity * dt).min(self.max_fall_speed.max(falling)));
        Stride { velocity: end, average: end.with_y(f32::midpoint(falling, end.y)), stays_on_ground: false, has_jumped }
    }

    fn accelerate(&self, run: f32, is_grounded: bool, dt: f32) -> f32 {
        /// Lets a slow walker, too, recover from a push.
        const LEAST_PACE: f32 = 100.0;
        let control = if is_grounded { 1.0 } else { self.air_control };
        let change = self.speed.max(LEAST_PACE) * control * dt / self.acceleration_time.max(1e-6);
        run + (self.r#move * self.speed - run).clamp(-change, change)
    }
}
