//! Picks an animation by its name and by what the entity is doing, for an `animator` that names none.

use glam::Vec2;
use weft_data::draw::SpriteSheet;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use super::pose_names::{self, PoseNames, directions, is_named};
use crate::movement::walker::Walker;
use crate::physics::{Body, Facing, Motion, Platformer, Topdown};

/// What an entity is doing, as the names that would show it.
pub(super) struct Activity {
    choices: PoseNames,
    /// `None` for what has no front, or does not show which way that points.
    facing: Option<Facing>,
}

pub(super) struct PoseChoice<'a> {
    pub animation: &'a Name,
    /// `None` leaves the sprite as it is.
    pub is_mirrored: Option<bool>,
    pub is_still: bool,
}

impl Activity {
    pub fn of(world: &World, entity: Entity) -> Self {
        /// A body that is slower than this, in px/s, is at rest.
        const MIN_SPEED: f32 = 1.0;
        let velocity = || world.get::<Body>(entity).map_or(Vec2::ZERO, |body| body.velocity);
        if let Some(character) = world.get::<Platformer>(entity) {
            let facing = Some(if character.facing < 0.0 { Facing::Left } else { Facing::Right });
            return Self { choices: platformer_choices(character, velocity()), facing };
        }
        if let Some(walker) = world.get::<Topdown>(entity) {
            let choices = if walker.moving { pose_names::WALKING } else { pose_names::WAITING };
            return Self { choices, facing: Some(walker.facing) };
        }
        if let Some(walker) = world.get::<Walker>(entity).filter(|walker| walker.velocity.length() > MIN_SPEED) {
            let facing = match walker.velocity {
                Vec2 { x, y } if y.abs() > 2.0 * x.abs() => {
                    if y < 0.0 {
                        Facing::Up
                    } else {
                        Facing::Down
                    }
                }
                Vec2 { x, .. } => {
                    if x < 0.0 {
                        Facing::Left
                    } else {
                        Facing::Right
                    }
                }
            };
            return Self { choices: pose_names::WALKING, facing: walker.mirrors.then_some(facing) };
        }
        let is_moving =
            world.get::<Motion>(entity).map_or_else(velocity, |motion| motion.velocity).length() > MIN_SPEED;
        Self { choices: if is_moving { pose_names::RUNNING } else { pose_names::RESTING }, facing: None }
    }

    /// The best animation that the sheet has. `pose`, unless it is empty, comes before all others.
    pub fn choose<'a>(&self, sheet: &'a SpriteSheet, pose: &str) -> Option<PoseChoice<'a>> {
        let find = |action: &str, is_still: bool| {
            directions(self.facing).iter().find_map(|&(direction, is_mirrored)| {
                let animation = sheet.animations.keys().find(|name| is_named(name, action, direction))?;
                Some(PoseChoice { animation, is_mirrored, is_still })
            })
        };
        let posed = if pose.is_empty() { None } else { find(pose, false) };
        posed.or_else(|| {
            self.choices.iter().find_map(|(names, is_still)| names.iter().find_map(|name| find(name, *is_still)))
        })
    }
}

fn platformer_choices(character: &Platformer, velocity: Vec2) -> PoseNames {
    let is_steered = character.r#move != 0.0;
    if character.climbing && (is_steered || character.climb != 0.0) {
        pose_names::CLIMBING
    } else if character.climbing {
        pose_names::HANGING
    } else if character.grounded && is_steered {
        pose_names::RUNNING
    } else if character.grounded {
        pose_names::STANDING
    } else if character.swimming {
        pose_names::SWIMMING
    } else if velocity.y >= 0.0 {
        pose_names::FALLING
    } else if character.air_jumps_used > 0 {
        pose_names::JUMPING_AGAIN
    } else {
        pose_names::JUMPING
    }
}

/// Whether an animation is drawn for one side, and so must not be mirrored.
pub(super) fn shows_a_side(name: &str) -> bool {
    let ends_with = |side: &str| {
        name.as_bytes().rchunks(side.len()).next().is_some_and(|end| end.eq_ignore_ascii_case(side.as_bytes()))
    };
    ends_with("left") || ends_with("right")
}
