//! The faults that a game has met at run time, each with how often it happened.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};

use weft_content::Diagnostic;

/// Keeps a flood of different faults from drowning the first ones.
const MAX_FAULTS: usize = 200;
/// Several keys may lead to one diagnostic.
const MAX_KEYS: usize = 10_000;

/// A problem that showed at run time.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Fault {
    /// What went wrong the first time, and where.
    pub diagnostic: Diagnostic,
    /// How often it has happened.
    pub count: u64,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct FaultLog {
    /// In the order in which they first happened.
    pub faults: Vec<Fault>,
    /// From the hash of a key to an index into `faults`.
    by_key: BTreeMap<u64, usize>,
}

impl FaultLog {
    /// Counts one occurrence. Returns the diagnostic if the fault is new.
    pub fn record(&mut self, key: impl Hash, describe: impl FnOnce() -> Diagnostic) -> Option<&Diagnostic> {
        let mut hasher = DefaultHasher::new();
        key.hash(&mut hasher);
        let key = hasher.finish();
        if let Some(&index) = self.by_key.get(&key) {
            self.faults[index].count += 1;
            return None;
        }
        if self.faults.len() >= MAX_FAULTS || self.by_key.len() >= MAX_KEYS {
            return None;
        }
        let diagnostic = describe();
        let known = self.faults.iter().position(|fault| fault.diagnostic == diagnostic);
        self.by_key.insert(key, known.unwrap_or(self.faults.len()));
        if let Some(index) = known {
            self.faults[index].count += 1;
            return None;
        }
        Some(&self.faults.push_mut(Fault { diagnostic, count: 1 }).diagnostic)
    }
}
