//! Rewrites the record of the last import as if the source had always had its new names.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::rename_keys;
use weft_engine::prelude::Name;

use super::finding::has_symbol;
use crate::document::imports::names::{ProjectNames, StoredNames, key_of, symbol_of};
use crate::document::imports::record::{ImportRecord, MadeFile};
use crate::document::imports::version::ImportVersion;
use crate::document::mentions::Symbol;
use crate::document::model::Model;

/// `model` is the project after the renames. `deleted` has the new names of what it lacks, and `maps` its maps' names.
pub(super) fn restated(
    old: &ImportVersion,
    renames: &StoredNames,
    deleted: BTreeMap<Symbol, Name>,
    maps: BTreeMap<Name, Name>,
    model: &Arc<Model>,
) -> ImportRecord {
    let mut in_source = ImportVersion::unnamed(old.path.clone(), old.record.clone(), model);
    in_source.names.stored = renames.clone();
    let in_project = ProjectNames::following(old.names.stored.clone(), &old.record.known_renames, model);
    let mut names = StoredNames { maps, ..StoredNames::default() };
    for symbol in old.symbols().iter().chain(old.names.stored.symbols.keys()) {
        let current = in_project.symbol(symbol);
        let vacant = deleted.get(symbol).filter(|name| !has_symbol(model, &current.kind.clone().named(name)));
        names.set(in_source.names.symbol(symbol), vacant.cloned().unwrap_or(current.name));
    }
    let file = |(key, file): (&Name, &MadeFile)| {
        let symbol = symbol_of(key);
        let new_key = renames.symbols.get(&symbol).map(|name| key_of(&symbol.kind.clone().named(name)));
        (new_key.unwrap_or_else(|| key.clone()), MadeFile { content: in_source.content_of(key), ..file.clone() })
    };
    let identity = |(identity, symbol): (&Name, &Symbol)| (identity.clone(), in_source.names.symbol(symbol));
    ImportRecord {
        known_renames: rename_keys(&model.renames),
        names,
        identities: old.record.identities.iter().map(identity).collect(),
        files: old.record.files.iter().map(file).collect(),
        ..old.record.clone()
    }
}
