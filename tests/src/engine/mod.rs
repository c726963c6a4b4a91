//! The engine, driven through content.

mod components;
mod content;
mod drawing;
mod ecs;
mod messages;
mod physics;
mod platformer;
mod reload;
mod saves;
mod scripts;
mod sound;
mod worlds;
