//! The `button` component, which every widget that can be selected has.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::schema::Name;
use weft_derive::{Component, Field};

use crate::MAX_COUNTER;
use crate::ui::theme::{Theme, ThemeFace};

/// One of a world's buttons is always selected: by the pointer, by `left`, `right`, `up` and `down`, or by the message
/// `focus`. It gets `selected` and `deselected`, and `clicked` on `click` over it or on `accept`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Transform), sync = All)]
pub struct Button {
    /// What it says. With a label, the `theme` draws it.
    #[field(hint = Template)]
    pub label: Name,
    /// A second text, at the end of its row.
    #[field(hint = Template, advanced)]
    pub detail: Name,
    /// Where the pointer hits it. At 0 it is as large as its label, its sprite, or its place in a layout.
    #[field(min = 0.0, unit = "px")]
    pub size: Vec2,
    /// When off, it cannot be selected.
    #[field(default = true)]
    pub enabled: bool,
    /// Keys and pads pass it by, as suits a button that shows during play.
    #[field(advanced)]
    pub pointer_only: bool,
    /// Whether it is the selected one.
    #[field(runtime)]
    pub selected: bool,
    #[field(runtime, name = "_press")]
    pub(crate) press: ButtonPress,
    /// The updates for which a direction has been held, which repeats it.
    #[field(runtime, local, name = "_held", min = 0.0, max = MAX_COUNTER)]
    pub(crate) held: i64,
    /// Whether it is selected only for being the first. A list that fills later may then take its place.
    #[field(runtime, local, name = "_default")]
    pub(crate) is_default: bool,
    /// Whether it has yet to be scrolled into view.
    #[field(runtime, local, name = "_reveal")]
    pub(crate) needs_revealing: bool,
}

/// What holds a button down.
#[derive(Field, Clone, Copy, PartialEq, Eq)]
pub(crate) enum ButtonPress {
    None,
    Key,
    /// The pointer, whose press has clicked it.
    Pointer,
    /// The pointer, whose release will click it unless a drag begins.
    Pending,
    /// The pointer, which moves its slider or its caret.
    Track,
}

impl Button {
    /// The look of its state.
    pub(crate) fn face(&self, theme: &Theme) -> ThemeFace {
        match self.enabled {
            false => theme.disabled_face(),
            true if self.looks_pressed() => theme.pressed_face(),
            true if self.selected => theme.selected.clone(),
            true => theme.normal.clone(),
        }
    }

    pub(crate) fn looks_pressed(&self) -> bool {
        matches!(self.press, ButtonPress::Key | ButtonPress::Pointer | ButtonPress::Pending)
    }
}
