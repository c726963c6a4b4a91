//! `weft fmt`, `weft merge` and `weft schema`.

use std::path::Path;

use weft_engine::prelude::{Engine, Files};
use weft_engine::tooling::write_atomically;

use super::{Failure, load, open, say};
use crate::document::{Draft, Model, merge_for_git, read_outside};
use crate::integration::write_schemas;

/// Returns whether every file could be read and, with `only_checks`, whether all were canonical.
pub fn format(engine: &Engine, root: &Path, only_checks: bool) -> Result<bool, Failure> {
    let mut project = open(engine, root)?;
    let faults = project.edit("Format", Draft::format_all).map_err(Failure::Other)?;
    faults.iter().for_each(|fault| eprintln!("{fault}"));
    let changed = project.unsaved().clone();
    if !only_checks {
        project.save().map_err(Failure::Other)?;
    }
    changed
        .iter()
        .for_each(|path| say(format_args!("{} {path}", if only_checks { "would format" } else { "formatted" })));
    Ok(faults.is_empty() && (changed.is_empty() || !only_checks))
}

/// Returns whether the merge is clean.
pub fn merge(engine: &Engine, base: &Path, ours: &Path, theirs: &Path) -> Result<bool, Failure> {
    let read = |path| read_outside(path).map_err(Failure::WrongCall);
    // Git passes the versions alone, so only the built-in components are known.
    let model = Model::new(engine, Files::default());
    let (merged, conflicts) = merge_for_git(&model, &read(base)?, &read(ours)?, &read(theirs)?);
    write_atomically(ours, &merged)
        .map_err(|error| Failure::Other(format!("{} cannot be written: {error}", ours.display())))?;
    conflicts.iter().for_each(|conflict| eprintln!("conflict: the two sides disagree about {conflict}"));
    Ok(conflicts.is_empty())
}

pub fn schema(engine: &Engine, root: &Path) -> Result<bool, Failure> {
    let written = write_schemas(root, &*load(engine, root)?).map_err(Failure::Other)?;
    written.iter().for_each(|path| say(format_args!("wrote {path}")));
    Ok(true)
}
