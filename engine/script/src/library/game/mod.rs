//! The functions that read or change the game.

mod entities;
mod input;
mod messages;
mod motion;
mod navigation;
mod physics;
mod project;
mod queries;
mod random;
mod rooms;
mod saves;
mod sound;
mod talks;
mod targets;
mod tiles;
mod worlds;

use crate::vm::FunctionTable;

pub(super) fn register(table: &mut FunctionTable) {
    entities::register(table);
    targets::register(table);
    messages::register(table);
    input::register(table);
    worlds::register(table);
    rooms::register(table);
    saves::register(table);
    queries::register(table);
    physics::register(table);
    tiles::register(table);
    navigation::register(table);
    motion::register(table);
    talks::register(table);
    sound::register(table);
    project::register(table);
    random::register(table);
}
