//! The engine, driven through content.

mod art;
mod clock;
mod components;
mod content;
mod culling;
pub mod drawing;
mod ecs;
mod faults;
mod illumination;
mod input;
mod messages;
mod motion;
mod net;
mod physics;
mod plugins;
mod rewinding;
mod saves;
mod scripts;
mod shapes;
mod sound;
pub mod tiles;
mod timing;
mod typed_columns;
mod work;
mod worlds;
