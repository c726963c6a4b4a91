//! What is heard, rendered into memory, and what gamepads are asked to do.

mod buses;
mod cues;
mod formats;
mod music;
mod places;
mod rumble;
mod support;
