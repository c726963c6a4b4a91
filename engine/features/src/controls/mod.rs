//! The controls of each action as the player has set them, and their names.

mod map;
mod rebinding;
mod settings;
mod touch_settings;
mod words;

pub use self::map::ControlMap;
pub(crate) use self::map::present_controls;
pub(crate) use self::rebinding::{rebind, reset};
pub use self::settings::ControlDevice;
pub(crate) use self::settings::{ControlSlot, plugin};
pub(crate) use self::touch_settings::touch_plugin;
pub use self::touch_settings::{StickKind, TouchButton, TouchControls, TouchPlace};
pub(crate) use self::words::{action_words, control_key, control_words};
