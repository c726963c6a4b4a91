//! Duplicates types, worlds, components and assets, and carries them between projects with all that they need.

mod clipping;
mod copy;
mod duplicate;
mod part;
mod paste;
mod references;
mod renamed;

pub use clipping::Clipping;
pub use paste::PasteOutcome;
