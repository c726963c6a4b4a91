//! The built-in components and their systems. They register through the same [`Registry`] as a game's own plugin. The
//! tick itself is in `weft-sim`; scripts, the network and the GPU are in later crates.
//!
//! Each folder imports only those above it in this table.
//!
//! | folder | job |
//! |---|---|
//! | `tiles` | The `tilemap` component and its grid |
//! | [`physics`] | Bodies, colliders, joints, characters and touches |
//! | `movement` | Lifts, crushers, falling platforms and `move_to` |
//! | [`motion`] | Tweens of any field, and sequences |
//! | `logic` | Rules, triggers, timers, spawners, health and damage |
//! | `controls` | Each action's controls as the player has set them |
//! | `text` | Fills in templates |
//! | `visual` | Sprites, texts, cameras, animators, particles and tweens |
//! | [`navigation`] | Paths, lines of sight and the `walker` |
//! | `ui` | Entities on the screen, layouts, widgets, and what covers the view |
//! | `touch` | Which input a world reads, and the touch controls that give it |
//! | `dialogue` | Talks: runs Ink stories, and shows them in a box |
//! | `audio` | Music, loops, buses, and the player's settings of volume and rumble |
//! | `render` | Draws sprites, texts, widgets, tile layers and particles, with their effects |
//! | `rooms` | The area that a world covers, its open edges, and the hero who visits it |

// The derives name `weft_engine::schema`, which the facade takes from this dependency.
extern crate weft_data as weft_engine;

mod audio;
mod controls;
mod dialogue;
mod logic;
pub mod motion;
mod movement;
pub mod navigation;
pub mod physics;
mod precision_check;
mod render;
mod rooms;
mod save_slots;
mod seats;
mod text;
mod tiles;
mod touch;
mod ui;
mod visual;

use weft_sim::Registry;

pub use self::controls::{ControlDevice, ControlMap};
pub use self::logic::{HERO_TAG, Health, TalkRequest, hero_of_seat, heroes, is_authored_hero, is_hero};
pub use self::physics::Motion;
pub use self::rooms::{arrival_offset, entrance_of, origin_of_hero, room_area, world_extent};
pub use self::seats::InterestZones;
pub use self::text::{action_name, control_name};
pub use self::tiles::{AutoTiles, BoundRules, DrawOrder, Orientation, Stagger, Tilemap};
pub use self::touch::{
    InputSurvey, StickKind, StickPlan, TouchButton, TouchControls, TouchPlace, WantedInput, reads_typing,
    touch_button_face,
};
pub use self::ui::{
    Button, Layout, LayoutKind, TextField, Theme, bound_components, edited_field, is_rebinding, preview_lists,
    screen_origin, title_screen,
};
pub use self::visual::{
    Camera, CameraLimits, CameraZone, CrossAlign, DisplaySettings, Element, Material, MaterialTarget, Sprite, Text,
    maybe_invisible, pose_names, seat_viewpoint, viewpoint,
};

/// The bound on counter fields. A script or an edited save may write any value, and adding 1 must not overflow.
const MAX_COUNTER: f64 = 1e15;

/// The messages that the engine and the built-in components send or know by name, besides those with a registered
/// handler. The editor offers these names, and refuses to rename them.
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
    "changed",
    "submitted",
    "item_changed",
    "drag_started",
    "drag_ended",
    "typed",
    "animation_end",
    "timeout",
    "lock",
    "unlock",
    "state_entered",
    "state_left",
    "talk_started",
    "talk_line",
    "talk_ended",
];

/// Registers every built-in. The order is that of the columns in the editor's matrix, and of systems with equal
/// priority, so changing it changes how games play.
pub fn plugin(registry: &mut Registry) {
    let plugins = [
        visual::sprite::plugin,
        render::sprites::plugin,
        tiles::plugin,
        render::tiles::plugin,
        visual::text::plugin,
        ui::text_typing::plugin,
        render::text::plugin,
        ui::screen::plugin,
        visual::camera::plugin,
        physics::plugin,
        movement::elevator::plugin,
        movement::fall::plugin,
        movement::crusher::plugin,
        physics::motion::plugin,
        movement::move_to::plugin,
        navigation::plugin,
        logic::health::plugin,
        logic::damager::plugin,
        logic::trigger::plugin,
        logic::rules::plugin,
        logic::timer::plugin,
        logic::spawner::plugin,
        ui::button_plugin,
        logic::lock::plugin,
        logic::snapshot::plugin,
        logic::enabling::plugin,
        visual::animator::plugin,
        visual::parallax::plugin,
        visual::particles::plugin,
        render::particles::plugin,
        visual::tweens::plugin,
        render::lights::plugin,
        render::shapes::plugin,
        visual::camera_areas::plugin,
        render::effects::plugin,
        rooms::edges::plugin,
        rooms::visits::plugin,
        audio::plugin,
        seats::plugin,
        save_slots::plugin,
        visual::material::plugin,
        precision_check::plugin,
        render::material_check::plugin,
        motion::plugin,
        ui::curtain::plugin,
        ui::plugin,
        render::widgets::plugin,
        visual::display::plugin,
        ui::text_check::plugin,
        controls::plugin,
        controls::touch_plugin,
        ui::game_screens::plugin,
        dialogue::plugin,
    ];
    for plugin in plugins {
        plugin(registry);
    }
}
