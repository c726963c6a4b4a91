//! The data of the Weft engine: values and schemas, the ECS, the draw list, templates, keyframes, and tiles by rule.
//! Nothing here reads a file or runs a tick.

// The derives name `weft_engine::schema`, which the facade takes from this crate.
extern crate self as weft_engine;

pub mod collections;
pub mod components;
pub mod draw;
pub mod ecs;
pub mod motion;
pub mod schema;
pub mod template;
pub mod tiling;
