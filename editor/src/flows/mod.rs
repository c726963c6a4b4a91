//! What the editor does in several steps, such as a dialog, then a job, then an edit. A flow is a plain function of
//! the [`Workspace`](crate::workspace::Workspace), and draws nothing.

pub mod assets;
pub mod copying;
pub mod exporting;
pub mod importing;
pub mod interface;
pub mod navigation;
pub mod playing;
pub mod project;
pub mod prompts;
pub mod recordings;
pub mod renaming;
pub mod rooms;
pub mod rules;
pub mod scripts;
pub mod sequences;
pub mod shaders;
pub mod stories;
pub mod sync;
#[cfg(test)]
mod tests;
pub mod tiling;
pub mod translations;
