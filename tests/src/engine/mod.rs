//! The engine, driven through content.

mod components;
mod content;
pub mod drawing;
mod ecs;
mod fuzz;
mod input;
mod limits;
mod messages;
mod physics;
mod platformer;
mod reload;
mod rewinding;
mod saves;
mod scripts;
mod seats;
mod sharing;
mod sharing_guards;
mod shortcut;
mod sound;
mod spellings;
mod tiles;
mod timing;
mod watching;
mod work;
mod worlds;
