//! The `element` component: how a part of an interface is sized, stacked and shown. `ui::layout` reads its sizes.

use glam::Vec2;
use weft_data::components::Transform;
use weft_derive::{Component, Field};

/// Says how large a part of an interface is in its `layout`, and shows, hides or fades it with its children.
#[derive(Component, Clone, PartialEq)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct Element {
    /// Its width and height. At 0 it fits what it holds.
    #[field(min = 0.0, max = 1e5, unit = "px", hint = Size)]
    pub size: Vec2,
    /// Its share of the room that is left over in a row or a column.
    #[field(min = 0.0, max = 1e3)]
    pub grow: f32,
    /// Where it stands across its row or column, if not where the layout says.
    pub align: CrossAlign,
    /// The room that is kept free at its sides, and above and below it.
    #[field(min = 0.0, max = 1e5, unit = "px")]
    pub margin: Vec2,
    /// With a `screen`, it is as large as the view.
    pub fills_view: bool,
    /// When off, it and its children are hidden, and take no room.
    #[field(default = true)]
    pub visible: bool,
    /// Fades it and its children.
    #[field(default = 1.0, min = 0.0, max = 1.0, advanced)]
    pub opacity: f32,
    /// Is added to the layer of all that it and its children draw.
    #[field(min = -1e9, max = 1e9)]
    pub layer: i64,
    /// While it shows, only the widgets inside it can be used.
    pub modal: bool,
    /// It is never smaller.
    #[field(min = 0.0, max = 1e5, unit = "px", advanced)]
    pub min_size: Vec2,
    /// It is never larger, unless this is 0.
    #[field(min = 0.0, max = 1e5, unit = "px", advanced)]
    pub max_size: Vec2,
    /// How many columns of a grid it takes.
    #[field(default = 1, min = 1.0, max = 256.0, advanced)]
    pub span: i64,
    /// Shifts it from where the layout puts it, and moves nothing else. A tween can drive this.
    #[field(min = -1e6, max = 1e6, unit = "px", advanced)]
    pub nudge: Vec2,
    /// It stays at its own position, and takes no room in its parent's layout.
    #[field(advanced)]
    pub floats: bool,
}

/// Where something stands across a row or a column.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum CrossAlign {
    /// In the middle of a row, and stretched in a column or a grid.
    Auto,
    /// At the top, or where a line of text begins.
    Start,
    /// In the middle.
    Center,
    /// At the bottom, or where a line of text ends.
    End,
    /// From one side to the other.
    Stretch,
}
