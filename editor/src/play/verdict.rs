//! Runs a playtest, and collects its result.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Diagnostic, Game, Program, Saves, Start};
use weft_engine::sim::Runner;

/// The result of a playtest. It passed if there are no failures.
#[derive(Clone, Default)]
pub struct PlaytestResult {
    /// Errors in the playtest's file, expectations that do not hold, and scripts that fail.
    pub failures: Vec<String>,
    /// The step of the first expectation that does not hold.
    pub first_failure: Option<u64>,
    /// Warnings, and what scripts logged.
    pub output: Vec<String>,
}

impl PlaytestResult {
    /// Runs the playtest in `file`. `None` if `is_wanted` turns false.
    pub fn run(program: &Arc<Program>, file: &ProjectFile, is_wanted: &dyn Fn() -> bool) -> Option<Self> {
        let (playtest, diagnostics) = program.read_playtest(file);
        let mut verdict = Self::default();
        verdict.add(&diagnostics);
        match Game::new(program, &Start::from(&playtest)) {
            Ok(game) if verdict.failures.is_empty() => {
                let mut runner = Runner::new(game, Saves::default(), Some(playtest));
                let failures = runner.play_while(is_wanted);
                verdict.first_failure = failures.first().map(|failure| failure.tick);
                verdict.failures.extend(failures.iter().map(ToString::to_string));
                let outbox = runner.game.take_outbox();
                verdict.output.extend(outbox.log);
                verdict.add(&outbox.diagnostics);
            }
            Ok(_) => {}
            Err(error) => verdict.failures.push(error.to_string()),
        }
        is_wanted().then_some(verdict)
    }

    fn add(&mut self, diagnostics: &[Diagnostic]) {
        self.output.extend(diagnostics.iter().map(Diagnostic::to_string));
        self.failures.extend(diagnostics.iter().filter(|diagnostic| diagnostic.is_error()).map(Diagnostic::to_string));
    }
}
