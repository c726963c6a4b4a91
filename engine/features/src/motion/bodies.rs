//! Moves a body by its velocity, so that it walks, pushes, carries riders and stops at walls. All that is changed for
//! the step of physics is put back after it, so nothing is left over however a tween or a sequence ends.

use glam::{BVec2, Vec2};
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;

use crate::physics::{Body, BodyKind, Facing, Platformer, Topdown};

/// A body that is this near to where it should be has only been put off by rounding.
const ROUNDING_PX: f32 = 0.05;
/// Less than this is what is left when an offset is taken off and put on again.
const MIN_SHIFT_PX: f32 = 0.002;
/// A character that stands this near to the height of its keys stays on the ground.
const GROUND_PX: f32 = 1.0;

/// Where tweens and tracks have put an entity in this update, in its parent's frame.
#[derive(Clone, Copy)]
pub(super) struct Displacement {
    pub entity: Entity,
    pub origin: Vec2,
    /// The axes that they have a say in.
    pub axes: BVec2,
    /// It has not passed through the points between.
    pub is_jump: bool,
    /// Its height was changed by an offset, so even a small step is meant.
    pub is_offset: bool,
    /// It has reached a key or the end of its way.
    pub is_arrival: bool,
}

impl Displacement {
    /// Takes in a later one if that is of the same entity, and returns whether it is.
    pub fn absorb(&mut self, later: &Self) -> bool {
        if self.entity != later.entity {
            return false;
        }
        self.axes |= later.axes;
        self.is_jump |= later.is_jump;
        self.is_offset |= later.is_offset;
        self.is_arrival |= later.is_arrival;
        true
    }
}

/// A body during the step of physics, with what it had before.
#[derive(Clone)]
pub(super) struct SteeredBody {
    displacement: Displacement,
    goal: Vec2,
    /// In the world's frame.
    axes: BVec2,
    gravity_scale: f32,
    damping: f32,
    /// A platformer's `move`.
    steering: f32,
}

/// Whether physics moves the entity.
pub(super) fn is_moving_body(world: &World, entity: Entity) -> bool {
    world.get::<Body>(entity).is_some_and(|body| body.kind != BodyKind::Static)
}

impl SteeredBody {
    /// Puts the body back to its origin, with the velocity that takes it to where it is now. After a jump it stays.
    pub fn take(world: &mut World, displacement: Displacement, dt: f32) -> Option<Self> {
        let Displacement { entity, origin, .. } = displacement;
        let frame = world.parent_transform(entity).affine();
        let transform = world.get_mut::<Transform>(entity)?;
        let goal = transform.position;
        if !displacement.is_jump {
            transform.position = origin;
        }
        let shift = frame.transform_vector2(goal - transform.position);
        let mut axes = displacement.axes | shift.abs().cmpgt(Vec2::splat(MIN_SHIFT_PX));
        if !axes.any() {
            return None;
        }
        let mut steering = 0.0;
        if let Some(character) = world.get_mut::<Platformer>(entity) {
            axes.y &= !character.grounded || shift.y.abs() >= GROUND_PX || displacement.is_offset;
            steering = character.r#move;
            steer_platformer(character, shift, axes, dt);
        } else if let Some(character) = world.get_mut::<Topdown>(entity) {
            steer_topdown(character, shift);
        }
        let body = world.get_mut::<Body>(entity)?;
        let (gravity_scale, damping) = (body.gravity_scale, std::mem::take(&mut body.damping));
        if axes.y {
            body.gravity_scale = 0.0;
        }
        body.velocity = Vec2::select(axes, (shift / dt).clamp(Vec2::splat(-1e9), Vec2::splat(1e9)), body.velocity);
        Some(Self { displacement, goal, axes, gravity_scale, damping, steering })
    }

    pub fn let_go(self, world: &mut World) {
        let Displacement { entity, is_arrival, .. } = self.displacement;
        if let Some(body) = world.get_mut::<Body>(entity) {
            body.velocity = Vec2::select(self.axes, Vec2::ZERO, body.velocity);
            // A value that a handler has written since then stays.
            if body.gravity_scale == 0.0 {
                body.gravity_scale = self.gravity_scale;
            }
            if body.damping == 0.0 {
                body.damping = self.damping;
            }
        }
        if let Some(character) = world.get_mut::<Platformer>(entity).filter(|_| self.axes.x) {
            character.r#move = self.steering;
        }
        if is_arrival && let Some(transform) = world.get_mut::<Transform>(entity) {
            let is_near = (self.goal - transform.position).abs().cmple(Vec2::splat(ROUNDING_PX));
            transform.position = Vec2::select(self.axes & is_near, self.goal, transform.position);
        }
    }
}

fn steer_platformer(character: &mut Platformer, shift: Vec2, axes: BVec2, dt: f32) {
    if axes.x {
        character.coasting = character.coasting.max(dt);
        character.r#move = if shift.x.abs() > ROUNDING_PX { shift.x.signum() } else { 0.0 };
        if character.r#move != 0.0 {
            character.facing = character.r#move;
        }
    }
    if axes.y {
        character.floating = character.floating.max(dt);
    }
}

fn steer_topdown(character: &mut Topdown, shift: Vec2) {
    character.moving = shift.length() > ROUNDING_PX;
    if character.moving {
        character.facing = match shift {
            Vec2 { x, y } if x.abs() >= y.abs() && x < 0.0 => Facing::Left,
            Vec2 { x, y } if x.abs() >= y.abs() => Facing::Right,
            Vec2 { y, .. } if y < 0.0 => Facing::Up,
            _ => Facing::Down,
        };
    }
}
