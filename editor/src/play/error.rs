//! Errors of starting a game, and of trying a rename on the playtests.

use weft_engine::prelude::{Diagnostic, Name, StartError};

use crate::document::EditError;

/// Why a game did not start, or a playtest blocks a rename.
#[derive(Debug, thiserror::Error)]
pub enum PlayError {
    #[error("The game cannot start: {0}")]
    ContentError(Box<Diagnostic>),
    #[error(transparent)]
    Start(#[from] StartError),
    #[error("This world has no hero: nothing in it is steered by the player")]
    NoHero,
    /// Each of `uncertain_uses` is a file and a line.
    #[error("Nothing was renamed, since {playtest} would fail: {failure}. {}", rename_advice(uncertain_uses))]
    RenameBreaksPlaytest { playtest: Name, failure: String, uncertain_uses: Vec<(Name, usize)> },
}

fn rename_advice(uncertain_uses: &[(Name, usize)]) -> String {
    if uncertain_uses.is_empty() {
        return "A script may put the name together, or a text field may hold it".into();
    }
    let locations: Vec<_> = uncertain_uses.iter().map(|(file, line)| format!("{file}:{line}")).collect();
    format!("It may be meant in a way that cannot be followed, at {}", locations.join(", "))
}

impl From<PlayError> for EditError {
    fn from(error: PlayError) -> Self {
        Self::other(error)
    }
}
