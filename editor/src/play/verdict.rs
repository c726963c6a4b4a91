//! Runs a playtest, and collects its result.

use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::{Diagnostic, Game, Program, Saves, Start};
use weft_engine::sim::{Fault, Runner};

use super::checks::{CheckedExpectation, check_step};

/// The result of a playtest. It passed if there are no failures.
#[derive(Clone, Default)]
pub struct PlaytestResult {
    /// Errors in the playtest's file, expectations that do not hold, and scripts that fail.
    pub failures: Vec<String>,
    /// The expectations that do not hold, for the editor to word.
    pub broken: Vec<CheckedExpectation>,
    /// How many of the first `failures` are of those expectations.
    pub broken_lines: usize,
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
                let expectations = playtest.expectations.clone();
                let mut runner = Runner::new(game, Saves::default(), Some(playtest));
                loop {
                    // This checks the present step and plays no further, so the game still has the values that failed.
                    let failures = runner.play_while(&|| false);
                    if let Some(first) = failures.first() {
                        let checks = check_step(&expectations, first.tick, &runner.game);
                        verdict.broken.extend(checks.into_iter().filter(|check| !check.holds));
                    }
                    verdict.failures.extend(failures.iter().map(ToString::to_string));
                    if runner.steps_left().is_none_or(|left| left == 0) || !is_wanted() {
                        break;
                    }
                    runner.step();
                }
                verdict.broken_lines = verdict.failures.len();
                let outbox = runner.game.take_outbox();
                verdict.output.extend_from_slice(&outbox.log);
                verdict.add(&outbox.diagnostics, outbox.faults());
            }
            Ok(_) => {}
            Err(error) => verdict.failures.push(error.to_string()),
        }
        is_wanted().then_some(verdict)
    }

    /// The failures that are not of an expectation.
    pub fn errors(&self) -> &[String] {
        &self.failures[self.broken_lines..]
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
