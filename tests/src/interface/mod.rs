//! Layouts, widgets and menus.

mod dragging;
mod focus;
mod guests;
mod layout;
mod lists;
mod menu;
mod pictures;
mod scrolling;
mod typing;
mod widgets;
