//! The machine's screen, speakers and input devices. Nothing here is part of a tick: frames and sounds come out of the
//! game as plain data, and devices reach it only as recorded input. The window itself belongs to the program.
//!
//! | module and cargo feature | job |
//! |---|---|
//! | `gpu` | Draws a frame with wgpu, into a window or off screen |
//! | `audio` | Mixes sounds and music with kira, to the speakers or into memory |
//! | `view` | The egui widget that runs a game in real time, shows it, plays its sound and feeds it input |

#[cfg(feature = "audio")]
pub mod audio;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "view")]
pub mod view;
