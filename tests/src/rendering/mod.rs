//! Small pictures of what the renderer does: blending, filtering, effects, and its devices.

mod blending;
mod devices;
mod entity_effects;
mod filtering;
mod lighting;
pub mod scene;
mod shaders;
mod steadiness;
mod view_effects;
