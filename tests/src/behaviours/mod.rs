//! What a designer makes with no script: behaviours, rules and rooms.

mod animator;
mod moving;
mod navigation;
mod platforming;
mod play;
mod reach;
mod ready_made;
mod rooms;
mod rooms_window;
mod rules;
mod rules_tab;
mod templates;
