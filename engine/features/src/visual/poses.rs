//! Picks an animation by its name and by what the entity is doing, for an `animator` that names none.

use glam::Vec2;
use weft_data::draw::SpriteSheet;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use crate::movement::walker::Walker;
use crate::physics::{Body, Facing, Motion, Platformer, Topdown};

const IDLE: &[&str] = &["idle", "stand"];
const RUN: &[&str] = &["run", "walk", "move", "fly"];
/// The empty name stands for an animation that is named by its direction alone.
const WALK: &[&str] = &["walk", "run", "move", "fly", ""];

/// What an entity is doing, as the names that would show it.
pub(super) struct Activity {
    /// The best first, each with whether it is held on one frame.
    choices: &'static [(&'static [&'static str], bool)],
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
            let choices: &[_] =
                if walker.moving { &[(WALK, false), (IDLE, false)] } else { &[(IDLE, false), (WALK, true)] };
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
            return Self { choices: &[(WALK, false), (IDLE, false)], facing: walker.mirrors.then_some(facing) };
        }
        let is_moving =
            world.get::<Motion>(entity).map_or_else(velocity, |motion| motion.velocity).length() > MIN_SPEED;
        Self { choices: if is_moving { &[(RUN, false), (IDLE, false)] } else { &[(IDLE, false)] }, facing: None }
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

fn platformer_choices(character: &Platformer, velocity: Vec2) -> &'static [(&'static [&'static str], bool)] {
    let is_steered = character.r#move != 0.0;
    if character.climbing && (is_steered || character.climb != 0.0) {
        &[(&["climb"], false), (RUN, false), (IDLE, false)]
    } else if character.climbing {
        &[(&["climb"], true), (IDLE, false), (RUN, true)]
    } else if character.grounded && is_steered {
        &[(RUN, false), (IDLE, false)]
    } else if character.grounded {
        &[(IDLE, false), (RUN, true)]
    } else if character.swimming {
        &[(&["swim", "fall", "jump"], false), (RUN, false), (IDLE, false)]
    } else if velocity.y >= 0.0 {
        &[(&["fall", "jump"], false), (RUN, true), (IDLE, false)]
    } else if character.air_jumps_used > 0 {
        &[(&["double_jump", "jump", "fall"], false), (RUN, true), (IDLE, false)]
    } else {
        &[(&["jump", "fall"], false), (RUN, true), (IDLE, false)]
    }
}

/// The endings of the names that can show a facing, the best first, each with whether to mirror it. Art with no
/// direction, or with `side`, looks to the right.
fn directions(facing: Option<Facing>) -> &'static [(&'static str, Option<bool>)] {
    const PLAIN: Option<bool> = Some(false);
    const MIRRORED: Option<bool> = Some(true);
    match facing {
        None => &[("", None)],
        Some(Facing::Left) => {
            &[("left", PLAIN), ("side", MIRRORED), ("right", MIRRORED), ("", MIRRORED), ("down", PLAIN)]
        }
        Some(Facing::Right) => &[("right", PLAIN), ("side", PLAIN), ("left", MIRRORED), ("", PLAIN), ("down", PLAIN)],
        Some(Facing::Up) => &[("up", PLAIN), ("", None), ("side", None), ("right", None), ("down", PLAIN)],
        Some(Facing::Down) => &[("down", PLAIN), ("", None), ("side", None), ("right", None)],
    }
}

/// Whether `name` is the action and then the direction, in any letter case and with or without marks between words.
fn is_named(name: &str, action: &str, direction: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(name).eq(letters(action).chain(letters(direction)))
}

/// Whether an animation is drawn for one side, and so must not be mirrored.
pub(super) fn shows_a_side(name: &str) -> bool {
    let ends_with = |side: &str| {
        name.as_bytes().rchunks(side.len()).next().is_some_and(|end| end.eq_ignore_ascii_case(side.as_bytes()))
    };
    ends_with("left") || ends_with("right")
}

/// Whether an `animator` that names no animation may pick one of this name for what its entity does.
pub fn is_picked_by_name(name: &str) -> bool {
    const OTHERS: &[&str] = &["jump", "double_jump", "fall", "climb", "swim"];
    const DIRECTIONS: [&str; 6] = ["", "left", "right", "up", "down", "side"];
    let mut actions = IDLE.iter().chain(WALK).chain(OTHERS);
    actions.any(|action| DIRECTIONS.iter().any(|direction| is_named(name, action, direction)))
}
