//! The built-in features, one to a file. They register through the same [`Registry`] as a game's own plugin.

// The derives name `weft_engine::schema`, which the facade takes from this dependency.
extern crate weft_data as weft_engine;

mod animator;
mod appearance;
mod button;
mod camera;
mod condition;
mod crusher;
mod damager;
mod elevator;
mod fall;
mod far_content;
mod health;
mod lock;
mod motion;
mod move_to;
mod parallax;
mod particles;
mod period;
pub mod physics;
mod rules;
mod saving;
mod screen;
mod seats;
mod snapshot;
mod sound;
mod spawner;
mod sprite;
mod text;
mod tiles;
mod timer;
mod trigger;
mod tweens;

pub use camera::Camera;
pub use camera::viewpoint;
use damager::Damager;
pub use health::Health;
pub use motion::Motion;
pub use screen::screen_origin;
pub use seats::Zones;
pub use sprite::{Sprite, maybe_unseen};
pub use text::Text;
pub use tiles::{DrawOrder, Orientation, Stagger, Tilemap};

use weft_sim::Registry;

/// The bound on fields that count. A script or an edited save may write any of them, and one more must not overflow.
const MOST_COUNTED: f64 = 1e15;

/// The messages that the engine and the built-in components send or know by name, besides those that they handle.
pub const ENGINE_MESSAGES: &[&str] = &[
    "start",
    "tick",
    "pressed",
    "released",
    "resumed",
    "loaded",
    "load_failed",
    "save_failed",
    "joined",
    "left",
    "touch",
    "touching",
    "untouch",
    "damage",
    "hurt",
    "died",
    "recovered",
    "jumped",
    "landed",
    "crushed",
    "squeezed",
    "selected",
    "deselected",
    "clicked",
    "typed",
    "animation_end",
    "timeout",
    "lock",
    "unlock",
];

/// The order here is that of the matrix's columns, and of systems with equal priority.
pub fn plugin(registry: &mut Registry) {
    let plugins = [
        sprite::plugin,
        tiles::plugin,
        text::plugin,
        screen::plugin,
        camera::plugin,
        physics::plugin,
        elevator::plugin,
        fall::plugin,
        crusher::plugin,
        motion::plugin,
        move_to::plugin,
        health::plugin,
        damager::plugin,
        trigger::plugin,
        rules::plugin,
        timer::plugin,
        spawner::plugin,
        button::plugin,
        lock::plugin,
        snapshot::plugin,
        animator::plugin,
        parallax::plugin,
        particles::plugin,
        tweens::plugin,
        sound::plugin,
        seats::plugin,
        saving::plugin,
        far_content::plugin,
    ];
    plugins.into_iter().for_each(|plugin| plugin(registry));
}
