//! Running and jumping: turns input into a desired velocity. `mover` carries out the move.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::body::Body;
use super::collider::Collider;
use super::medium::Immersion;

/// The highest speed, in px/s, that a landing passes to a dynamic body. More would sink in before a joint can react.
const MAX_LANDING_SPEED: f32 = 120.0;
/// A stick must be tilted this far up or down to take a ladder, or to drop through a platform.
pub(super) const FIRM_WISH: f32 = 0.5;

/// Runs and jumps, on `left`, `right` and `jump`, and climbs and swims on `up` and `down`. With `input` off, rules and
/// scripts write `move`, `jump` and `climb`.
#[derive(Component, Clone, Debug)]
#[component(group = "Movement", requires(Body, Collider))]
pub struct Platformer {
    /// The top running speed.
    #[field(default = 220.0, min = 0.0, max = 1e5, unit = "px/s", hint = RunSpeed)]
    pub speed: f32,
    /// How high a held jump peaks.
    #[field(default = 96.0, min = 0.0, max = 1e5, unit = "px", hint = JumpHeight)]
    pub jump_height: f32,
    /// How often it can jump again before it lands; 1 is a double jump.
    #[field(min = 0.0, max = 1e6)]
    pub air_jumps: i64,
    /// Whether `jump` with `down` drops it through a one-way platform.
    pub drop_through: bool,
    /// A jump that misses a ledge, or clips the corner of a ceiling, by no more than this is helped past it.
    #[field(min = 0.0, max = 1000.0, unit = "px", advanced)]
    pub corner_forgiveness: f32,
    /// How fast it climbs a ladder. At 0 it cannot climb.
    #[field(default = 110.0, min = 0.0, max = 1e5, unit = "px/s")]
    pub climb_speed: f32,
    /// Whether the player steers it.
    #[field(default = true)]
    pub input: bool,
    /// The time from a standstill to top speed, on the ground.
    #[field(default = 0.08, min = 0.0, unit = "s", advanced)]
    pub acceleration_time: f32,
    /// The share of that acceleration that is left in the air.
    #[field(default = 0.7, min = 0.0, max = 1.0, advanced)]
    pub air_control: f32,
    /// The share of its upward speed that a jump keeps when it is let go.
    #[field(default = 0.45, min = 0.0, max = 1.0, advanced)]
    pub jump_cut: f32,
    /// How long after leaving a ledge it can still jump.
    #[field(default = 0.1, min = 0.0, unit = "s", advanced)]
    pub coyote_time: f32,
    /// How long before landing a press still counts.
    #[field(default = 0.1, min = 0.0, unit = "s", advanced)]
    pub jump_buffer: f32,
    /// The steepest ground that it can stand on.
    #[field(default = 50.0, min = 0.0, max = 80.0, unit = "°", advanced)]
    pub max_slope: f32,
    /// The highest step that it walks over.
    #[field(default = 3.0, min = 0.0, max = 1000.0, unit = "px", advanced)]
    pub step_height: f32,
    /// The top falling speed.
    #[field(default = 1200.0, min = 0.0, unit = "px/s", advanced)]
    pub max_fall_speed: f32,
    /// Which way it is steered, from -1 (left) to 1 (right).
    #[field(runtime, min = -1.0, max = 1.0)]
    pub r#move: f32,
    /// Whether the jump is held.
    #[field(runtime)]
    pub jump: bool,
    /// Which way it is steered on a ladder or in water, from -1 (up) to 1 (down).
    #[field(runtime, min = -1.0, max = 1.0)]
    pub climb: f32,
    /// For this long it keeps its speed and cannot be steered, as in a dash.
    #[field(runtime, min = 0.0, unit = "s", advanced)]
    pub coasting: f32,
    /// For this long gravity does not pull it. A jump ends that.
    #[field(runtime, min = 0.0, unit = "s", advanced)]
    pub floating: f32,
    /// Lets it jump in the air in this tick, with this velocity, as off a wall. Each tick clears it.
    #[field(runtime, unit = "px/s", advanced)]
    pub push_off: Vec2,
    /// The air jumps since it last stood, climbed, swam or was launched.
    #[field(runtime, min = 0.0, max = 1e6, advanced)]
    pub air_jumps_used: i64,
    /// Whether it is on a ladder.
    #[field(runtime)]
    pub climbing: bool,
    /// Whether it is in a `medium` that it can swim in.
    #[field(runtime)]
    pub swimming: bool,
    /// How far it moved in the last tick.
    #[field(runtime, unit = "px", advanced)]
    pub moved: Vec2,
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
    pub(crate) normal: Vec2,
    /// The ground's velocity during the last tick.
    #[field(runtime, name = "_carry")]
    pub(crate) ground_velocity: Vec2,
    /// The downward speed that physics left it with. If that has changed, something has launched it.
    #[field(runtime, name = "_sinking")]
    pub(crate) last_fall_speed: f32,
    #[field(runtime, name = "_was_held")]
    was_held: bool,
    /// It is going up from a jump that is still held.
    #[field(runtime, name = "_rising")]
    pub(super) is_rising: bool,
    #[field(runtime, name = "_buffered")]
    pub(super) jump_buffer_seconds: f32,
    #[field(runtime, name = "_grace")]
    pub(super) coyote_seconds: f32,
    /// The last press of `jump` came with one of `up`, as from a key that is bound to both.
    #[field(runtime, name = "_jump_is_up")]
    pub(super) is_jump_also_up: bool,
    /// The direction of `climb` that was held as it left a ladder, and that does not take hold again at once.
    #[field(runtime, name = "_refused")]
    pub(super) refused_climb: f32,
    #[field(runtime, name = "_immersion")]
    pub(crate) immersion: Immersion,
}

/// What a platformer stands on during the coming tick.
#[derive(Clone, Copy)]
pub(crate) struct GroundInfo {
    pub velocity: Vec2,
    pub is_dynamic: bool,
    /// The ground is dynamic, and nothing holds it up.
    pub is_falling: bool,
}

/// The move that a character wants to make in one tick.
pub(crate) struct DesiredMove {
    /// At the tick's end.
    pub velocity: Vec2,
    /// The mean velocity over the tick. It differs from `velocity` in flight, so that a jump follows its parabola at
    /// any tick rate.
    pub average: Vec2,
    pub stays_on_ground: bool,
    /// The `kind` of the message `jumped`, if it jumps.
    pub jump: Option<&'static str>,
    /// It climbs a ladder that leads through one-way platforms.
    pub passes_one_ways: bool,
    /// The move ends on the top of a ladder.
    pub reaches_ladder_top: bool,
}

impl DesiredMove {
    pub fn steady(velocity: Vec2) -> Self {
        Self {
            velocity,
            average: velocity,
            stays_on_ground: false,
            jump: None,
            passes_one_ways: false,
            reaches_ladder_top: false,
        }
    }
}

/// What is left of a time after a tick. It is rounded, so that the time lasts the nearest number of ticks.
pub(super) fn count_down(seconds: f32, dt: f32) -> f32 {
    if seconds < 1.5 * dt { 0.0 } else { seconds - dt }
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Platformer>();
    registry.system("platformer", read_input).run_in_real_time().run_on_guests().uses::<Platformer>();
}

fn read_input(context: &mut Context<'_>) {
    let mut inputs = context.inputs_of::<Platformer>(|character| character.input);
    let dt = context.dt;
    context.due().each::<&mut Platformer>(context.world, |entity, character| {
        let input = inputs.remove(&entity);
        if let Some(input) = input {
            character.r#move = input.axis("left", "right");
            character.climb = input.axis("up", "down");
            character.jump = input.held("jump");
        }
        // A key that is still down from a menu is no press.
        let is_pressed = input.map_or(character.jump && !character.was_held, |input| input.pressed("jump"));
        character.jump_buffer_seconds =
            if is_pressed { character.jump_buffer + dt / 2.0 } else { (character.jump_buffer_seconds - dt).max(0.0) };
        if is_pressed {
            character.is_jump_also_up = input.is_some_and(|input| input.pressed("up"));
        }
        character.was_held = character.jump;
        if character.r#move != 0.0 && character.coasting == 0.0 {
            character.facing = character.r#move.signum();
        }
    });
}

impl Platformer {
    /// Leaves the ground if that is `on`, whose touch a handler has cancelled.
    pub(crate) fn lose_ground(&mut self, on: Entity) {
        if self.ground == Some(on) {
            self.ground = None;
            self.grounded = false;
            self.coyote_seconds = 0.0;
        }
    }

    /// Leaves a ladder.
    pub(super) fn let_go(&mut self) {
        if std::mem::take(&mut self.climbing) && self.climb.abs() >= FIRM_WISH {
            self.refused_climb = self.climb.signum();
        }
    }

    pub(crate) fn wishes_to_drop(&self) -> bool {
        self.drop_through && self.climb >= FIRM_WISH && self.jump_buffer_seconds > 0.0
    }

    /// Spends the press of `jump` on leaving the ground downward.
    pub(crate) fn start_drop(&mut self) {
        self.ground = None;
        self.jump_buffer_seconds = 0.0;
        self.coyote_seconds = 0.0;
    }

    /// Whether something other than physics has thrown it upward since the last tick.
    pub(super) fn is_launched(&self, velocity: Vec2) -> bool {
        velocity.y < self.last_fall_speed - 1.0
    }

    /// Uses up what lasts for one tick or for a time, once the move is planned.
    pub(crate) fn spend_tick(&mut self, dt: f32) {
        self.coasting = count_down(self.coasting, dt);
        self.floating = count_down(self.floating, dt);
        self.push_off = Vec2::ZERO;
        self.immersion = Immersion::default();
    }

    pub(crate) fn can_stand_on(&self, normal: Vec2) -> bool {
        -normal.y >= libm::cosf(self.max_slope.to_radians()) - 1e-4
    }

    /// Applies input, gravity and the ground's velocity for one tick.
    pub(crate) fn desired_move(
        &mut self,
        velocity: Vec2,
        ground_info: Option<GroundInfo>,
        gravity: f32,
        dt: f32,
    ) -> DesiredMove {
        /// The shares of its body that must be in a medium for it to start swimming, and to go on.
        const SWIM_DEPTHS: [f32; 2] = [0.5, 0.3];
        self.swimming =
            self.immersion.swim_speed > 0.0 && self.immersion.share >= SWIM_DEPTHS[usize::from(self.swimming)];
        let is_launched = self.is_launched(velocity);
        let is_lifted = self.immersion.share > 0.0 && self.fall_speed_after(0.0, gravity, dt) < 0.0;
        let ground_info = ground_info.filter(|_| !is_launched && !is_lifted && self.can_stand_on(self.normal));
        if ground_info.is_some() || self.swimming {
            self.air_jumps_used = 0;
        }
        self.coyote_seconds = match ground_info {
            Some(_) => self.coyote_time + dt / 2.0,
            None if is_launched => 0.0,
            None => (self.coyote_seconds - dt).max(0.0),
        };
        // In the air a character keeps the velocity of the lift that it left, so that a straight jump lands where it
        // began.
        if ground_info.is_none() && (self.at_wall || is_launched) {
            self.ground_velocity = Vec2::ZERO;
        }
        let ground_velocity = ground_info.map_or(self.ground_velocity.with_y(0.0), |ground_info| ground_info.velocity);
        let run = self.accelerate(velocity.x - self.ground_velocity.x, ground_info.is_some(), dt);

        let jump = self.take_jump(Vec2::new(ground_velocity.x + run, velocity.y), ground_velocity, gravity);
        if jump.is_none()
            && let Some(ground_info) = ground_info
        {
            let mut along = ground_velocity + Vec2::new(run, -run * self.normal.x / self.normal.y);
            if ground_info.is_dynamic {
                // The weight acts along the ground's normal, so that the character tips a see-saw without sliding down
                // it. Falling ground bears no weight, and is only followed.
                let impact = (velocity - along).dot(self.normal).clamp(-MAX_LANDING_SPEED, 0.0);
                along += self.normal * if ground_info.is_falling { 0.0 } else { impact - gravity * dt };
            }
            self.is_rising = false;
            return DesiredMove { stays_on_ground: true, ..DesiredMove::steady(along) };
        }

        if ground_info.is_some_and(|ground_info| ground_info.is_dynamic) {
            self.ground_velocity = Vec2::ZERO;
        }
        let mut start = Vec2::new(ground_velocity.x + run, velocity.y);
        if let Some((_, take_off)) = jump {
            start = take_off;
        } else {
            self.is_rising &= start.y < 0.0 && !is_launched;
            if self.is_rising && !self.jump {
                start.y *= self.jump_cut;
                self.is_rising = false;
            }
        }
        let end = start.with_y(self.fall_speed_after(start.y, gravity, dt));
        DesiredMove {
            average: end.with_y(f32::midpoint(start.y, end.y)),
            jump: jump.map(|(kind, _)| kind),
            ..DesiredMove::steady(end)
        }
    }

    /// Spends a waiting press on the first jump that is possible, and returns its kind and its velocity at take-off.
    fn take_jump(&mut self, velocity: Vec2, ground_velocity: Vec2, gravity: f32) -> Option<(&'static str, Vec2)> {
        /// With more of its body than this in the water, a jump is a stroke and not a leap out.
        const SUBMERGED: f32 = 0.95;
        /// A stroke's speed, as a multiple of the swimming speed.
        const STROKE: f32 = 2.0;
        if self.jump_buffer_seconds <= 0.0 || gravity <= 0.0 {
            return None;
        }
        let speed = (2.0 * gravity * self.jump_height).sqrt();
        // A jump in the air never slows a faster rise, such as from a spring.
        let at_least = |speed: f32| velocity.with_y(velocity.y.min(-speed));
        let (kind, take_off) = if self.swimming && self.immersion.share > SUBMERGED {
            ("stroke", at_least(STROKE * self.immersion.swim_speed))
        } else if self.coyote_seconds > 0.0 {
            ("ground", velocity.with_y(ground_velocity.y.min(0.0) - speed))
        } else if self.swimming {
            ("water", at_least(speed))
        } else if self.push_off != Vec2::ZERO {
            self.ground_velocity = Vec2::ZERO;
            ("push_off", self.push_off)
        } else if self.air_jumps_used < self.air_jumps {
            self.air_jumps_used += 1;
            ("air", at_least(speed))
        } else {
            return None;
        };
        self.jump_buffer_seconds = 0.0;
        self.coyote_seconds = 0.0;
        self.floating = 0.0;
        self.is_rising = kind != "stroke";
        Some((kind, take_off))
    }

    /// The downward speed after a tick off the ground.
    fn fall_speed_after(&self, falling: f32, gravity: f32, dt: f32) -> f32 {
        let immersion = &self.immersion;
        let pulled = (falling + gravity * dt).min(self.max_fall_speed.max(falling));
        let leaps_out = self.is_rising && immersion.swim_speed > 0.0;
        if self.floating > 0.0 {
            falling * immersion.kept_coasting(dt)
        } else if immersion.share == 0.0 || leaps_out {
            pulled
        } else if self.swimming {
            self.swim(falling, dt)
        } else {
            immersion.act_on(Vec2::new(0.0, pulled), Vec2::new(0.0, gravity), dt).y
        }
    }

    fn swim(&self, falling: f32, dt: f32) -> f32 {
        /// The share of its body that stays under as it treads water at the surface.
        const TREADING: f32 = 0.7;
        /// How quickly it takes on the speed that it steers for, and the least for the speed of drifting; in 1/s.
        const STEERED_RATE: f32 = 12.0;
        const MIN_DRIFT_RATE: f32 = 1.0;
        let Immersion { share, flow, drag, swim_speed, sink_speed, .. } = self.immersion;
        let (wish, rate) = if self.climb == 0.0 {
            (sink_speed, drag.max(MIN_DRIFT_RATE))
        } else {
            (self.climb * swim_speed, drag.max(STEERED_RATE))
        };
        let near_surface = (TREADING - share) / (1.0 - TREADING) * swim_speed.max(-wish);
        let target = flow.y + wish.max(near_surface);
        target + (falling - target) * libm::expf(-rate * dt)
    }

    fn accelerate(&self, run: f32, is_grounded: bool, dt: f32) -> f32 {
        /// A floor on the speed that sets the acceleration, so that a slow character also recovers from a push.
        const MIN_REFERENCE_SPEED: f32 = 100.0;
        if self.coasting > 0.0 {
            return run * self.immersion.kept_coasting(dt);
        }
        let wish = self.immersion.steered(Vec2::new(self.r#move * self.speed, 0.0)).x;
        let control = if is_grounded { 1.0 } else { self.air_control };
        let change = self.speed.max(MIN_REFERENCE_SPEED) * control * dt / self.acceleration_time.max(1e-6);
        run + (wish - run).clamp(-change, change)
    }
}
