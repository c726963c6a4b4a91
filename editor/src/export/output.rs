//! What an export consists of.

/// What a game is exported for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum ExportTarget {
    /// A program for the system that the player was built for
    #[default]
    Native,
    /// A page for a browser
    Web,
}

/// One file of an export.
pub(super) struct ExportFile {
    pub(super) name: String,
    pub(super) bytes: Vec<u8>,
    pub(super) is_program: bool,
}

impl ExportFile {
    pub(super) fn new(name: &str, bytes: impl Into<Vec<u8>>) -> Self {
        Self { name: name.into(), bytes: bytes.into(), is_program: false }
    }
}
