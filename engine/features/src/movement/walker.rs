//! The `walker` component: where behaviours and scripts leave their wish to move. `navigation` carries it out.

use glam::Vec2;
use weft_data::components::Transform;
use weft_derive::{Component, Field};

/// Lets behaviours such as `patrol` and `chase` move the entity: by its `platformer`, `topdown` or `body`, or else by
/// itself. The keys no longer steer it, unless it is tagged `player`.
#[derive(Component, Clone)]
#[component(group = "Movement", requires(Transform))]
#[non_exhaustive]
pub struct Walker {
    /// Whether a `platformer` jumps over walls and gaps on its way to a point.
    #[field(default = true)]
    pub jumps: bool,
    /// Whether its picture is mirrored while it goes left. An `animator` decides that by itself.
    #[field(default = true)]
    pub mirrors: bool,
    /// Whether a behaviour has steered it in this tick. The first to do so has its way.
    #[field(runtime, advanced)]
    pub steered: bool,
    /// How it was steered in the last tick.
    #[field(runtime, unit = "px/s")]
    pub velocity: Vec2,
    #[field(runtime, name = "_wish")]
    pub(crate) wish: Vec2,
    #[field(runtime, name = "_jump")]
    pub(crate) wishes_to_jump: bool,
    #[field(runtime, name = "_climb")]
    pub(crate) climb: f32,
    #[field(runtime, name = "_was_steered")]
    pub(crate) was_steered: bool,
    /// It has switched off the `input` of a hero, who gets it back when nothing steers.
    #[field(runtime, name = "_took_input")]
    pub(crate) has_taken_input: bool,
    /// The character's own top speed, while a faster wish stands in its place.
    #[field(runtime, name = "_own_speed")]
    pub(crate) own_speed: f32,
    #[field(runtime, name = "_hurried")]
    pub(crate) is_hurried: bool,
    #[field(runtime, name = "_leg")]
    pub(crate) leg: PathLeg,
}

/// The straight part of a path that a walker is on. Keeping it spares a crowd most look-ups of its way.
#[derive(Field, Clone, Copy, Debug)]
pub(crate) struct PathLeg {
    /// Where the leg ends.
    pub corner: Vec2,
    /// Where the whole path led when it was looked up.
    pub goal: Vec2,
    /// Until the path is looked up again. At 0 there is no leg.
    #[field(min = 0.0)]
    pub ticks_left: i64,
}
