//! The output of a running game, for the Problems panel.

use std::collections::BTreeMap;

use weft_engine::prelude::*;

/// Bounds what a script that logs in every tick can put into the Problems panel.
const MAX_LOG_LINES: usize = 500;

/// The diagnostics and log of the last Play. They stay after Stop, to be read.
#[derive(Default)]
pub struct Console {
    /// Each distinct warning and error.
    pub diagnostics: Vec<Diagnostic>,
    pub log: Vec<String>,
    /// How often each diagnostic had happened, when the game last knew of it.
    counts: BTreeMap<Diagnostic, u64>,
}

impl Console {
    /// Appends a game's output.
    pub fn add(&mut self, outbox: Outbox) {
        for fault in outbox.faults() {
            match self.counts.get_mut(&fault.diagnostic) {
                Some(count) => *count = fault.count,
                None => _ = self.counts.insert(fault.diagnostic.clone(), fault.count),
            }
        }
        let new: Vec<_> =
            outbox.diagnostics.into_iter().filter(|diagnostic| !self.diagnostics.contains(diagnostic)).collect();
        self.diagnostics.extend(new);
        self.log.extend(outbox.log);
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }

    /// How often a problem has happened in the run, if that is more than once.
    pub fn repeat_count(&self, diagnostic: &Diagnostic) -> Option<u64> {
        self.counts.get(diagnostic).copied().filter(|count| *count > 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_fault_is_listed_once_with_the_games_count() {
        let fault = Diagnostic::error("a.json", "it failed");
        let mut console = Console::default();
        // The last outbox is that of a game that was rewound.
        for (times, expected) in [(1, None), (5, Some(5)), (3, Some(3))] {
            let mut outbox = Outbox::default();
            for _ in 0..times {
                outbox.report(fault.clone());
            }
            console.add(outbox);
            assert_eq!((console.diagnostics.len(), console.repeat_count(&fault)), (1, expected));
        }
    }
}
