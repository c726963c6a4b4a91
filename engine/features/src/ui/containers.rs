//! The components that place children.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{LayoutBox, Rect};
use weft_derive::{Component, Field};

use crate::visual::CrossAlign;

/// Places its children in a column, a row or a grid, and fits around them. An `element` sets the size of either.
#[derive(Component, Clone, PartialEq)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct Layout {
    /// How the children follow each other.
    pub kind: LayoutKind,
    /// How many children stand side by side in a grid.
    #[field(default = 2, min = 1.0, max = 256.0, only_for = "grid")]
    pub columns: i64,
    /// The room between children.
    #[field(default = 6.0, min = 0.0, max = 1e4, unit = "px")]
    pub gap: f32,
    /// The room inside its sides, and inside its top and bottom.
    #[field(min = 0.0, max = 1e4, unit = "px")]
    pub padding: Vec2,
    /// Where the children stand across the row or column.
    pub align: CrossAlign,
    /// Where the children stand along it, if there is room to spare.
    pub(crate) justify: Justify,
    /// What the theme draws behind the children. A sprite of its own is stretched behind them too.
    pub(crate) background: LayoutBackground,
    /// Children that do not fit begin a new row or column.
    #[field(advanced, only_for = "column", only_for = "row")]
    pub wraps: bool,
    /// The columns of a grid are equally wide. When off, each fits its children.
    #[field(default = true, advanced, only_for = "grid")]
    pub equal_columns: bool,
    /// What reaches beyond it is cut off.
    #[field(advanced)]
    pub clips: bool,
    /// It runs from right to left in a language that does.
    #[field(default = true, advanced)]
    pub mirrors: bool,
}

/// How the children of a layout follow each other.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub enum LayoutKind {
    /// From top to bottom.
    Column,
    /// Side by side.
    Row,
    /// In rows of a fixed number.
    Grid,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Justify {
    Start,
    Center,
    End,
    SpaceBetween,
    SpaceEvenly,
}

#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum LayoutBackground {
    None,
    Panel,
    Shade,
}

/// Lets a layout be smaller than its children. The wheel, a drag and the selection scroll it: a row sideways, and any
/// other layout up and down.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Layout), sync = All)]
pub struct Scroll {
    /// Whether a bar shows how far it is scrolled.
    #[field(default = true)]
    pub has_bar: bool,
    /// How far it is scrolled. A large number scrolls to the end.
    #[field(runtime, min = 0.0, unit = "px")]
    pub offset: f32,
    #[field(runtime, local, name = "_grab")]
    pub(crate) grab: ScrollGrab,
    /// Where the pointer last was along its axis.
    #[field(runtime, local, name = "_pointer")]
    pub(crate) pointer: f32,
    /// How far it glides in each update.
    #[field(runtime, local, name = "_glide")]
    pub(crate) glide: f32,
}

/// What the pointer holds of a scrolled layout.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ScrollGrab {
    None,
    /// It is down, and has not yet moved enough to tell a drag from a click.
    Waiting,
    Content,
    Bar,
}

impl Layout {
    /// The index of the axis along which it scrolls.
    pub(crate) fn scroll_axis(&self) -> usize {
        match (self.kind, self.wraps) {
            (LayoutKind::Row, false) | (LayoutKind::Column, true) => 0,
            _ => 1,
        }
    }
}

impl Scroll {
    /// The room that is kept free for the bar, on both sides so that the children stay in the middle.
    pub(crate) const GUTTER: f32 = 10.0;

    /// The largest offset.
    pub(crate) fn limit(layout_box: &LayoutBox, axis: usize) -> f32 {
        (layout_box.content_size[axis] - layout_box.size[axis]).max(0.0)
    }

    /// The bar's track and its thumb, in the entity's frame. `None` if all fits.
    pub(crate) fn bar(&self, layout_box: &LayoutBox, axis: usize, is_mirrored: bool) -> Option<[Rect; 2]> {
        let limit = Some(Self::limit(layout_box, axis)).filter(|limit| *limit > 0.0 && self.has_bar)?;
        let mut track = Rect::centered(Vec2::ZERO, layout_box.size);
        track.max[1 - axis] -= Self::GUTTER * 0.2;
        track.min[1 - axis] = track.max[1 - axis] - Self::GUTTER * 0.4;
        let length = layout_box.size[axis];
        let thumb_length = (length * length / layout_box.content_size[axis]).max(2.0 * Self::GUTTER).min(length);
        let mut thumb = track;
        thumb.min[axis] += (length - thumb_length) * self.offset.min(limit) / limit;
        thumb.max[axis] = thumb.min[axis] + thumb_length;
        let flip = Vec2::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0);
        Some([track, thumb].map(|part| Rect::centered(part.center() * flip, part.size())))
    }
}
