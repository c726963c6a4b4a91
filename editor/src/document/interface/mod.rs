//! Menus and HUDs in the documents: the ready pieces, edits of layouts, what a widget can be bound to, and previews.

mod arranging;
mod bindings;
mod pieces;
mod preview;

pub use pieces::{InterfacePiece, PieceTarget};
pub use preview::InterfacePreview;
