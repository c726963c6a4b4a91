//! What the tests share. Content is written in place, with the bare keys and single quotes that the parser accepts.

mod browser;
mod crowds;
mod folder;
mod mazes;
mod party;
mod play;
mod relay;
mod window;

pub use browser::{Browser, serve};
#[allow(unused_imports, reason = "only the benchmarks use some")]
pub use crowds::{crate_world, crowd, partly_seen_world, start, ten_minutes};
pub use folder::{Folder, binary, eventually, levels, repository, run};
pub use mazes::{maze, middle_of};
pub use party::{Party, SHARED, synced};
pub use play::{Play, files};
pub use relay::Relay;
pub use window::EditorWindow;
