//! The panels that look into a recorded run, and the playtests that are made from runs.

pub mod messages;
pub mod playtests;
pub mod profiler;
pub mod timeline;
