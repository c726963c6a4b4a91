//! What the tile tools need of several parts of the workspace.

mod marquee_steps;
mod target;

pub(super) use marquee_steps::MarqueeStep;
