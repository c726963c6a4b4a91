//! The names by which an `animator` picks animations. The editor reads them too, to tell what a rename would change.

use crate::physics::Facing;

const IDLE: &[&str] = &["idle", "stand"];
const RUN: &[&str] = &["run", "walk", "move", "fly"];
/// The empty name stands for an animation that is named by its direction alone.
const WALK: &[&str] = &["walk", "run", "move", "fly", ""];

/// The names that can show an activity, the best first, each with whether it is held on one frame.
pub type PoseNames = &'static [(&'static [&'static str], bool)];

/// A platformer on the ground, not steered.
pub const STANDING: PoseNames = &[(IDLE, false), (RUN, true)];
/// A platformer that is steered along the ground, or a body that moves.
pub const RUNNING: PoseNames = &[(RUN, false), (IDLE, false)];
/// A platformer that moves on a ladder.
pub const CLIMBING: PoseNames = &[(&["climb"], false), (RUN, false), (IDLE, false)];
/// A platformer that rests on a ladder.
pub const HANGING: PoseNames = &[(&["climb"], true), (IDLE, false), (RUN, true)];
/// A platformer in water.
pub const SWIMMING: PoseNames = &[(&["swim", "fall", "jump"], false), (RUN, false), (IDLE, false)];
/// A platformer on its way down.
pub const FALLING: PoseNames = &[(&["fall", "jump"], false), (RUN, true), (IDLE, false)];
/// A platformer on its way up from a jump in the air.
pub const JUMPING_AGAIN: PoseNames = &[(&["double_jump", "jump", "fall"], false), (RUN, true), (IDLE, false)];
/// A platformer on its way up.
pub const JUMPING: PoseNames = &[(&["jump", "fall"], false), (RUN, true), (IDLE, false)];
/// A top-down character or a walker that moves.
pub const WALKING: PoseNames = &[(WALK, false), (IDLE, false)];
/// A top-down character that does not move.
pub const WAITING: PoseNames = &[(IDLE, false), (WALK, true)];
/// Anything else that does not move.
pub const RESTING: PoseNames = &[(IDLE, false)];

/// The endings of the names that can show a facing, the best first, each with whether to mirror it. Art with no
/// direction, or with `side`, looks to the right.
pub fn directions(facing: Option<Facing>) -> &'static [(&'static str, Option<bool>)] {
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
pub fn is_named(name: &str, action: &str, direction: &str) -> bool {
    fn letters(text: &str) -> impl Iterator<Item = u8> {
        text.bytes().filter(|byte| !b"_- ".contains(byte)).map(|byte| byte.to_ascii_lowercase())
    }
    letters(name).eq(letters(action).chain(letters(direction)))
}

/// Whether an `animator` that names no animation may pick one of this name for what its entity does.
pub fn is_picked_by_name(name: &str) -> bool {
    const OTHERS: &[&str] = &["jump", "double_jump", "fall", "climb", "swim"];
    const DIRECTIONS: [&str; 6] = ["", "left", "right", "up", "down", "side"];
    let mut actions = IDLE.iter().chain(WALK).chain(OTHERS);
    actions.any(|action| DIRECTIONS.iter().any(|direction| is_named(name, action, direction)))
}
