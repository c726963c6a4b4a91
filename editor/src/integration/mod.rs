//! Sets a project up for other tools: git and text editors. Nothing here knows egui.

mod git;
mod json_schema;
mod vscode;

pub use git::install_merge_driver;
pub use json_schema::write_schemas;

/// A link that came with someone else's project could lead a write anywhere.
fn refuse_link(place: &std::path::Path) -> std::io::Result<()> {
    if place.is_symlink() { Err(std::io::Error::other("it is a symbolic link")) } else { Ok(()) }
}
