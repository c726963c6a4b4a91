//! Tests of Weft as its users meet it: content in, behaviour out.

mod architecture;
mod commands;
mod editor;
mod engine;
mod importing;
mod player;
mod support;
