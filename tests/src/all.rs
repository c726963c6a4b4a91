//! Tests of Weft as its users meet it: content in, behaviour out.

mod architecture;
mod behaviours;
mod browser;
mod commands;
mod dialogue;
mod editor;
mod engine;
mod importing;
mod input;
mod interface;
mod language_server;
mod leaks;
mod network;
mod player;
mod promises;
mod rendering;
mod saving;
mod screens;
mod shipping;
mod support;
mod text;
mod translations;
