//! The render stage: systems that only read the worlds, and whose items are sorted into a frame.

mod between_steps;
mod context;
pub(crate) mod frame;
pub(crate) mod interpolation;
