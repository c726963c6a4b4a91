//! The stick and the buttons on a touch screen: where they are, what the fingers do with them, and their picture.

mod contacts;
mod layout;
mod paint;

pub(super) use contacts::TouchScreen;
pub(super) use layout::TouchLayout;
pub(super) use paint::paint_touch_controls;
