//! Sets a project up for other tools: git and text editors. Nothing here knows egui.

mod error;
mod git;
mod json_schema;
mod links;
mod vscode;

pub use error::IntegrationError;
pub use git::install_merge_driver;
pub use json_schema::write_schemas;
