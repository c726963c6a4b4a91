//! The output of a running game, for the Problems panel.

use weft_engine::prelude::*;

/// Bounds what a script that logs in every tick can put into the Problems panel.
const MAX_LOG_LINES: usize = 500;

/// The diagnostics and log of the last Play. They stay after Stop, to be read.
#[derive(Default)]
pub struct Console {
    /// Each distinct warning and error.
    pub diagnostics: Vec<Diagnostic>,
    pub log: Vec<String>,
}

impl Console {
    /// Appends a game's output.
    pub fn add(&mut self, outbox: Outbox) {
        let new: Vec<_> =
            outbox.diagnostics.into_iter().filter(|diagnostic| !self.diagnostics.contains(diagnostic)).collect();
        self.diagnostics.extend(new);
        self.log.extend(outbox.log);
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }
}
