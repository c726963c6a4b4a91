//! Hot reload: moves a running game to new content. Only values whose authored source changed are written, so the rest
//! keeps what play has done to it.

mod columns;
mod entities;
mod game;
mod scene;
