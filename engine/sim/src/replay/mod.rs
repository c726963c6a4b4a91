//! Runs a game from recorded input: playtests with their expectations, and recordings that can be rewound.

pub(crate) mod expectations;
mod keyframe;
mod playtest;
pub(crate) mod recording;
pub(crate) mod runner;
