//! The earlier imports, and which of them have made which file of the project.

use std::collections::BTreeMap;

use weft_engine::prelude::Name;

use crate::document::imports::matching::NamePairs;
use crate::document::imports::names::symbol_of;
use crate::document::imports::record::{MadeContent, MadeFile};
use crate::document::imports::version::ImportVersion;
use crate::document::mentions::SymbolKind;

/// A file of one version of an import.
#[derive(Clone, Copy)]
pub struct FileOwner<'a> {
    pub version: &'a ImportVersion,
    pub key: &'a Name,
}

impl<'a> FileOwner<'a> {
    pub fn made(&self) -> &'a MadeFile {
        &self.version.record.files[self.key]
    }

    pub fn content(&self) -> MadeContent {
        self.version.content_of(self.key)
    }

    pub(super) fn name(&self) -> Name {
        self.version.names.of(&symbol_of(self.key))
    }

    /// The project's name of something that this file defines. `kind` takes the source's name of the owner.
    pub(super) fn inner_name(&self, kind: fn(Name) -> SymbolKind, name: &str) -> Name {
        self.version.names.of(&kind(symbol_of(self.key).name).named(name))
    }
}

/// The other imports' files, by their paths in the project.
pub type FileOwners<'a> = BTreeMap<Name, Vec<FileOwner<'a>>>;

pub fn owners_of(others: &[ImportVersion]) -> FileOwners<'_> {
    let mut owners = FileOwners::new();
    for version in others {
        for key in version.record.files.keys() {
            owners.entry(version.path_of(key)).or_default().push(FileOwner { version, key });
        }
    }
    owners
}

/// The earlier imports that a new one has to fit in with.
pub struct ImportHistory<'a> {
    /// The last import of the same source.
    pub old: Option<&'a ImportVersion>,
    /// From the new import's files to those of `old`.
    pub pairs: &'a NamePairs,
    pub others: &'a [ImportVersion],
    pub owners: &'a FileOwners<'a>,
    /// The source has a record that cannot be read, so any file that no import owns may be its own.
    pub is_damaged: bool,
}

impl<'a> ImportHistory<'a> {
    pub(super) fn earlier(&self, key: &str) -> Option<FileOwner<'a>> {
        Some(FileOwner { version: self.old?, key: self.pairs.get(key)? })
    }

    pub fn sharers(&self, path: &str) -> &'a [FileOwner<'a>] {
        self.owners.get(path).map_or(&[], Vec::as_slice)
    }
}
