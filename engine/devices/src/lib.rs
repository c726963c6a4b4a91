//! Shows and sounds a game, and reads the player's devices. Each module is a cargo feature, and none is part of a tick.

#[cfg(feature = "audio")]
pub mod audio;
#[cfg(feature = "gpu")]
pub mod gpu;
#[cfg(feature = "view")]
pub mod view;
