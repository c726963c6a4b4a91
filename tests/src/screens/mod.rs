//! The ready-made screens, and what the engine does for menus.

mod adding;
mod fitting;
mod menu_worlds;
mod player;
mod using;
