//! What the tests share. Content is written in place, with the bare keys and single quotes that the parser accepts.

mod folder;
mod play;

pub use folder::{Folder, binary, levels, repository, run};
pub use play::{Play, files};
