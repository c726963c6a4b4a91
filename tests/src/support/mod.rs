//! What the tests share. Content is written in place, with the bare keys and single quotes that the parser accepts.

mod browser;
mod folder;
mod play;
mod window;

pub use browser::{Browser, serve};
pub use folder::{Folder, binary, eventually, levels, repository, run};
pub use play::{Play, files};
pub use window::Window;
