//! Entities that are fixed in the view, menus, and what covers the view.

pub(crate) mod button;
pub(crate) mod curtain;
pub(crate) mod display;
pub(crate) mod screen;

pub use self::screen::screen_origin;
pub(crate) use self::screen::{Screen, is_kept_off_menu, screen_transform};
