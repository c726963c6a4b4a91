//! Input from the host: typing, the wheel, rebinding, touch, and a view that follows the window.

mod browser;
mod editor;
mod rebinding;
mod recorded;
mod screen;
mod touch;
mod typing;
mod view;
