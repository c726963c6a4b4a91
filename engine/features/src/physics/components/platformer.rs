//! Running and jumping: turns input into a desired velocity. `mover` carries out the move.

use glam::Vec2;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::{Context, Registry};

use super::body::Body;
use super::collider::Collider;

/// The highest speed, in px/s, that a landing passes to a dynamic body. More would sink in before a joint can react.
const MAX_LANDING_SPEED: f32 = 120.0;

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
    is_rising: bool,
    #[field(runtime, name = "_buffered")]
    jump_buffer_seconds: f32,
    #[field(runtime, name = "_grace")]
    coyote_seconds: f32,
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
    pub has_jumped: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Platformer>();
    registry.system("platformer", read_input).run_on_guests().uses::<Platformer>();
}

fn read_input(context: &mut Context<'_>) {
    let mut inputs = context.inputs_of::<Platformer>(|character| character.input);
    let dt = context.dt;
    context.world.each::<&mut Platformer>(|entity, character| {
        let input = inputs.remove(&entity);
        if let Some(input) = input {
            character.r#move = input.axis("left", "right");
            character.jump = input.held("jump");
        }
        // A key that is still down from a menu is no press.
        let is_pressed = input.map_or(character.jump && !character.was_held, |input| input.pressed("jump"));
        character.jump_buffer_seconds =
            if is_pressed { character.jump_buffer + dt / 2.0 } else { (character.jump_buffer_seconds - dt).max(0.0) };
        character.was_held = character.jump;
        if character.r#move != 0.0 {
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
        let is_launched = velocity.y < self.last_fall_speed - 1.0;
        let ground_info = if !is_launched && self.can_stand_on(self.normal) { ground_info } else { None };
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

        let has_jumped = self.jump_buffer_seconds > 0.0 && self.coyote_seconds > 0.0 && gravity > 0.0;
        if !has_jumped && let Some(ground_info) = ground_info {
            let mut along = ground_velocity + Vec2::new(run, -run * self.normal.x / self.normal.y);
            if ground_info.is_dynamic {
                // The weight acts along the ground's normal, so that the character tips a see-saw without sliding down
                // it. Falling ground bears no weight, and is only followed.
                let impact = (velocity - along).dot(self.normal).clamp(-MAX_LANDING_SPEED, 0.0);
                along += self.normal * if ground_info.is_falling { 0.0 } else { impact - gravity * dt };
            }
            self.is_rising = false;
            return DesiredMove { velocity: along, average: along, stays_on_ground: true, has_jumped };
        }

        if ground_info.is_some_and(|ground_info| ground_info.is_dynamic) {
            self.ground_velocity = Vec2::ZERO;
        }
        let mut falling = velocity.y;
        self.is_rising &= falling < 0.0 && !is_launched;
        if has_jumped {
            falling = ground_velocity.y.min(0.0) - (2.0 * gravity * self.jump_height).sqrt();
            self.jump_buffer_seconds = 0.0;
            self.coyote_seconds = 0.0;
            self.is_rising = true;
        } else if self.is_rising && !self.jump {
            falling *= self.jump_cut;
            self.is_rising = false;
        }
        let end = Vec2::new(ground_velocity.x + run, (falling + gravity * dt).min(self.max_fall_speed.max(falling)));
        DesiredMove {
            velocity: end,
            average: end.with_y(f32::midpoint(falling, end.y)),
            stays_on_ground: false,
            has_jumped,
        }
    }

    fn accelerate(&self, run: f32, is_grounded: bool, dt: f32) -> f32 {
        /// A floor on the speed that sets the acceleration, so that a slow character also recovers from a push.
        const MIN_REFERENCE_SPEED: f32 = 100.0;
        let control = if is_grounded { 1.0 } else { self.air_control };
        let change = self.speed.max(MIN_REFERENCE_SPEED) * control * dt / self.acceleration_time.max(1e-6);
        run + (self.r#move * self.speed - run).clamp(-change, change)
    }
}
