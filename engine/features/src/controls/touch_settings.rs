//! The `touch_controls` component.

use glam::Vec2;
use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::schema::{Color, Entity, ImagePath, Name};
use weft_derive::{Component, Field};
use weft_sim::Registry;

/// Chooses, places and styles the stick and the buttons of a touch screen, which appear without it too. Put it on
/// `game`, or on any entity of a world that needs others.
#[derive(Component, Clone)]
#[component(group = "Interface", sync = All)]
pub struct TouchControls {
    /// When off, there are none, and a finger acts as the left mouse button.
    #[field(default = true)]
    pub enabled: bool,
    /// Whether each action that the world uses gets a button, and `pause` too.
    #[field(default = true)]
    pub automatic: bool,
    /// The actions that get no button.
    #[field(hint = Action)]
    pub except: Vec<Name>,
    /// Buttons of your own. Each takes the place of its action's automatic one.
    pub buttons: Vec<TouchButton>,
    /// How the stick gives `left`, `right`, `up` and `down`.
    pub stick: StickKind,
    /// Moves the stick away from its corner.
    #[field(min = -1000.0, max = 1000.0, unit = "pt", advanced)]
    pub stick_offset: Vec2,
    /// Swaps left and right.
    pub left_handed: bool,
    /// A factor on the size of all controls.
    #[field(default = 1.0, min = 0.5, max = 2.0)]
    pub size: f32,
    /// Of the rims, the arrows and the words.
    #[field(default = Color::WHITE)]
    pub color: Color,
    /// Behind those.
    #[field(default = Color([24, 28, 38, 255]))]
    pub fill: Color,
    /// How strongly they show.
    #[field(default = 0.75, min = 0.0, max = 1.0)]
    pub opacity: f32,
}

impl TouchControls {
    /// Those of the world's own, or else those of `game`.
    pub(crate) fn of(world: &World) -> Option<(Entity, &Self)> {
        world.iter::<&Self>().min_by_key(|(entity, _)| world.lineage(*entity).last() == world.find(GAME_ID))
    }
}

/// How the stick on a touch screen moves.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum StickKind {
    /// As the world needs it, if it needs one.
    Auto,
    /// In any direction, and by any amount.
    Free,
    /// In one of four directions at a time.
    FourWay,
    /// There is no stick.
    None,
}

/// A button on a touch screen.
#[derive(Field, Clone)]
pub struct TouchButton {
    /// What it presses.
    #[field(hint = Action, default = Name::new_static("jump"))]
    pub action: Name,
    /// What it says. With none, the action's name.
    #[field(hint = Template)]
    pub label: Name,
    /// Is shown in place of the label.
    pub image: ImagePath,
    /// The corner of the screen that it is in.
    pub place: TouchPlace,
    /// Moves it away from that corner.
    #[field(min = -1000.0, max = 1000.0, unit = "pt")]
    pub offset: Vec2,
    /// A factor on its size.
    #[field(default = 1.0, min = 0.5, max = 3.0)]
    pub size: f32,
    /// It shows only in worlds that use its action.
    pub only_if_used: bool,
}

/// Where a button is on a touch screen.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum TouchPlace {
    /// The next free place under the right thumb, or for `pause` the top right corner.
    Auto,
    /// In the top left corner.
    TopLeft,
    /// In the top right corner.
    TopRight,
    /// In the bottom left corner.
    BottomLeft,
    /// In the bottom right corner.
    BottomRight,
}

pub(crate) fn touch_plugin(registry: &mut Registry) {
    registry.component::<TouchControls>();
}
