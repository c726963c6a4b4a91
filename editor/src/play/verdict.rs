//! Runs a playtest, and collects its result.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Diagnostic, Game, Program, Saves, Start};
use weft_engine::sim::{Fault, Runner};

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
        verdict.add(&diagnostics, &[]);
        match Game::new(program, &Start::from(&playtest)) {
            Ok(game) if verdict.failures.is_empty() => {
                let mut runner = Runner::new(game, Saves::default(), Some(playtest));
                let failures = runner.play_while(is_wanted);
                verdict.first_failure = failures.first().map(|failure| failure.tick);
                verdict.failures.extend(failures.iter().map(ToString::to_string));
                let outbox = runner.game.take_outbox();
                verdict.output.extend_from_slice(&outbox.log);
                verdict.add(&outbox.diagnostics, outbox.faults());
            }
            Ok(_) => {}
            Err(error) => verdict.failures.push(error.to_string()),
        }
        is_wanted().then_some(verdict)
    }

    fn add(&mut self, diagnostics: &[Diagnostic], faults: &[Fault]) {
        for diagnostic in diagnostics {
            let line = match faults.iter().find(|fault| fault.diagnostic == *diagnostic) {
                Some(Fault { count: count @ 2.., .. }) => format!("{diagnostic} ({count} times)"),
                _ => diagnostic.to_string(),
            };
            if diagnostic.is_error() {
                self.failures.push(line.clone());
            }
            self.output.push(line);
        }
    }
}
