//! `weft lsp`: a language server that gives other editors the checks of `weft check` and the help of the script tab.
//! It reads the project and writes no file.

mod answers;
mod buffers;
mod positions;
mod project;
mod server;
mod transport;

pub use server::{LspError, serve};
