//! The output of a running game, for the Problems panel.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

/// Bounds what a script that logs in every tick can put into the Problems panel.
const MAX_LOG_LINES: usize = 500;

/// The diagnostics and log of the last Play. They stay after Stop, to be read.
#[derive(Default)]
pub struct Console {
    /// Each distinct warning and error.
    pub diagnostics: Vec<Diagnostic>,
    /// The warnings and errors of files that have changed since. They may be mended, so they count as no problem.
    pub outdated: Vec<Diagnostic>,
    pub log: Vec<String>,
    /// The version of each file that `diagnostics` speak of.
    versions: BTreeMap<Name, Arc<ProjectFile>>,
    /// How often each diagnostic had happened, when the game last knew of it.
    counts: BTreeMap<Diagnostic, u64>,
}

impl Console {
    /// Appends the output of a game that runs on `files`.
    pub fn add(&mut self, outbox: Outbox, files: &Files) {
        self.outdate(files);
        for fault in outbox.faults() {
            match self.counts.get_mut(&fault.diagnostic) {
                Some(count) => *count = fault.count,
                None => _ = self.counts.insert(fault.diagnostic.clone(), fault.count),
            }
        }
        let new: Vec<_> =
            outbox.diagnostics.into_iter().filter(|diagnostic| !self.diagnostics.contains(diagnostic)).collect();
        for diagnostic in &new {
            // An edit may have moved the fault to another line.
            self.outdated.retain(|old| (&old.file, &old.text) != (&diagnostic.file, &diagnostic.text));
            if let Some(file) = files.get(&diagnostic.file) {
                self.versions.insert(diagnostic.file.clone(), file.clone());
            }
        }
        self.diagnostics.extend(new);
        self.log.extend(outbox.log);
        self.log.drain(..self.log.len().saturating_sub(MAX_LOG_LINES));
    }

    /// Marks the diagnostics of each file that is different in `files` as outdated.
    pub fn outdate(&mut self, files: &Files) {
        self.versions.retain(|path, version| {
            let same =
                files.get(path).filter(|file| Arc::ptr_eq(file, version) || file.bytes().ok() == version.bytes().ok());
            match same {
                Some(file) => *version = file.clone(),
                None => self.outdated.extend(self.diagnostics.extract_if(.., |diagnostic| diagnostic.file == *path)),
            }
            same.is_some()
        });
    }

    /// Whether the run has said nothing.
    pub fn is_empty(&self) -> bool {
        self.diagnostics.is_empty() && self.outdated.is_empty() && self.log.is_empty()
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
            console.add(outbox, &Files::default());
            assert_eq!((console.diagnostics.len(), console.repeat_count(&fault)), (1, expected));
        }
    }
}
