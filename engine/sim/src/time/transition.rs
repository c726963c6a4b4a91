//! Fades and wipes between worlds: the choice of one, and the state of the one that is under way.

use weft_data::schema::{Color, Field as _, FieldType, Name};
use weft_derive::{Component, Field};

/// The most ticks in half a transition, at the highest tick rate.
const MAX_HALF_TICKS: f64 = 5000.0;

/// Covers the old world and uncovers the new one, while the game stands still. On `game` it is the usual way to change
/// worlds. On a door, a trigger or any other entity, it is for the changes that this entity or its children ask for.
#[derive(Component, Clone, Copy, Debug)]
#[component(group = "Worlds")]
#[non_exhaustive]
pub struct Transition {
    /// How the view is covered.
    #[field(default = CoverStyle::Fade)]
    pub style: CoverStyle,
    /// What it is covered with.
    #[field(default = Color::hex(0))]
    pub color: Color,
    /// How long covering and uncovering take together.
    #[field(default = Transition::DEFAULT_SECONDS, min = 0.0, max = Transition::MAX_SECONDS, unit = "s")]
    pub seconds: f32,
}

impl Transition {
    /// How long one takes unless the content says otherwise.
    pub const DEFAULT_SECONDS: f32 = 0.6;
    /// How long one can take.
    pub const MAX_SECONDS: f32 = 10.0;

    /// A transition, for [`Context::choose_transition`](crate::Context::choose_transition).
    pub fn new(style: CoverStyle, color: Color, seconds: f32) -> Self {
        Self { style, color, seconds }
    }

    pub(crate) fn shows(&self) -> bool {
        self.style != CoverStyle::None && self.seconds > 0.0
    }
}

/// A way to cover the view.
#[derive(Field, Clone, Copy, Debug, PartialEq, Eq)]
pub enum CoverStyle {
    /// Nothing is covered.
    None,
    /// The colour grows opaque everywhere at once.
    Fade,
    /// An edge moves to the left.
    WipeLeft,
    /// An edge moves to the right.
    WipeRight,
    /// An edge moves up.
    WipeUp,
    /// An edge moves down.
    WipeDown,
    /// A circle closes on the hero.
    Iris,
}

impl CoverStyle {
    /// Each style as content writes it.
    pub fn names() -> Vec<Name> {
        if let FieldType::Enum(names) = Self::field_type() { names } else { Vec::new() }
    }
}

/// How the view is covered in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct ViewCover {
    /// The shape.
    pub style: CoverStyle,
    /// The colour.
    pub color: Color,
    /// From 0, where nothing is covered, to 1.
    pub amount: f32,
    /// Whether a wipe has passed over the whole view, and now leaves it on the far side.
    pub is_leaving: bool,
}

/// The transition that is under way. It is on `game` for only that long.
#[derive(Component, Clone, Copy)]
#[component(name = "_transition", group = "Worlds", sync = All)]
pub(crate) struct RunningTransition {
    /// How the view is covered.
    #[field(runtime)]
    pub style: CoverStyle,
    /// What it is covered with.
    #[field(runtime)]
    pub color: Color,
    /// The ticks that covering takes, and uncovering too.
    #[field(runtime, default = 1, min = 1.0, max = MAX_HALF_TICKS)]
    pub half: i64,
    /// The ticks since it began.
    #[field(runtime, min = 0.0, max = 2.0 * MAX_HALF_TICKS)]
    pub elapsed: i64,
}

impl RunningTransition {
    /// Whether this is the first half, which shows the old world.
    pub fn is_covering(&self) -> bool {
        self.elapsed < self.half
    }

    /// The cover in a frame that is `behind` the last tick's end by this fraction of a tick.
    pub fn cover(&self, behind: f32) -> ViewCover {
        // The worlds are swapped in the tick in the middle, so all of its frames are covered.
        let time = self.elapsed as f32 - if self.elapsed == self.half { 0.0 } else { behind };
        let amount = (1.0 - (time / self.half.max(1) as f32 - 1.0).abs()).clamp(0.0, 1.0);
        ViewCover { style: self.style, color: self.color, amount, is_leaving: !self.is_covering() }
    }
}
