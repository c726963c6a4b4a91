//! Shared scripts and data tables. Their folders may hold anything else too, so such a file is part of the game only
//! while a script names it.

use std::collections::BTreeSet;
use std::sync::{Arc, MutexGuard, PoisonError};

use weft_data::schema::Name;

use super::Content;
use crate::diagnostic::Diagnostic;
use crate::files::{ProjectFile, nfc};

impl Content {
    /// The file `scripts/NAME.rhai`.
    pub fn shared_script(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        self.index.shared_scripts.get(&*nfc(name))
    }

    /// The file `data/NAME.json` or `data/NAME.csv`. The name may hold folders.
    pub fn table_file(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        self.index.tables.get(&*nfc(name))
    }

    /// The names that [`Content::shared_script`] knows. This reads no file.
    pub fn shared_script_names(&self) -> impl Iterator<Item = &Name> {
        self.index.shared_scripts.keys()
    }

    /// The names that [`Content::table_file`] knows. This reads no file.
    pub fn table_names(&self) -> impl Iterator<Item = &Name> {
        self.index.tables.keys()
    }

    /// Makes a shared script or a table part of the game, so that it is packed, fingerprinted and sent to guests.
    /// A handler source calls this on each load, for each such file that it needs.
    pub fn mark_used(&self, file: &ProjectFile) {
        self.used_paths().insert(file.path().clone());
    }

    /// Whether the file was [marked as used](Content::mark_used).
    pub fn is_used(&self, file: &ProjectFile) -> bool {
        self.used_paths().contains(file.path())
    }

    /// The paths of the files that were [marked as used](Content::mark_used).
    pub fn used_files(&self) -> BTreeSet<Name> {
        self.used_paths().clone()
    }

    /// An error for each used table that has a second file of the same name.
    pub fn ambiguous_tables(&self) -> Vec<Diagnostic> {
        let used = self.used_paths();
        let clashes = self.index.table_clashes.iter().filter(|(path, _)| used.contains(path));
        let describe = |(path, other): &(Name, Name)| {
            Diagnostic::error(path, format!("this table is also defined in {other}; rename or delete one"))
        };
        clashes.map(describe).collect()
    }

    fn used_paths(&self) -> MutexGuard<'_, BTreeSet<Name>> {
        self.used_paths.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
