//! The one egui widget that shows a running game, feeds it input and plays its sound. The editor's Play and the
//! player's window are both this, which is why they cannot disagree.

mod device_seats;
mod frame_timer;
mod game_view;
mod gamepads;
mod input_mapper;
mod paint;
mod panes;
mod rumble;
mod touch;
mod typing;
mod typist;
#[cfg(not(target_family = "wasm"))]
mod window;
mod window_input;

pub use device_seats::LocalPlayers;
pub use game_view::{GameView, ShownFrame};
pub use paint::{graphics_configuration, install_renderer, paint_frame, watch_device};
pub use panes::split_panes;
pub use rumble::{RumbleMixer, RumblePulse};
#[cfg(not(target_family = "wasm"))]
pub use window::{WindowError, earlier_devices, run_window};
