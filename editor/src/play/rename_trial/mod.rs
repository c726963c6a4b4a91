//! Tries a rename on the playtests. A script can build a name from parts, or keep a name in plain text, where no
//! search is certain. Only playing shows whether the game still works.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use weft_engine::content::{FileRole, split_addon};
use weft_engine::prelude::Name;

use super::error::PlayError;
use super::verdict::PlaytestResult;
use crate::document::{Draft, Edited, Model, SymbolUse, UncertainUses};

/// Makes a rename, and returns the uncertain uses.
pub type RenameEdit = dyn Fn(&mut Draft, UncertainUses) -> Edited<Vec<SymbolUse>> + Send;
/// Returns false once the caller has cancelled the trial.
type IsWanted<'a> = &'a (dyn Fn() -> bool + Sync);

/// How the rename must treat uncertain uses so that each passing playtest still passes. The rename is refused if
/// neither treatment works.
pub fn try_rename(model: &Arc<Model>, rename: &RenameEdit, is_wanted: IsWanted<'_>) -> Edited<UncertainUses> {
    let (renamed, uncertain_uses) = model.preview(|draft| rename(draft, UncertainUses::Keep))?;
    let Some((playtest, failure)) = first_broken(model, &renamed, is_wanted) else { return Ok(UncertainUses::Keep) };
    if !uncertain_uses.is_empty()
        && let Ok((renamed, _)) = model.preview(|draft| rename(draft, UncertainUses::Rename))
        && first_broken(model, &renamed, is_wanted).is_none()
    {
        return Ok(UncertainUses::Rename);
    }
    let uncertain_uses = uncertain_uses.into_iter().map(|found| (found.location.file, found.location.line)).collect();
    Err(PlayError::RenameBreaksPlaytest { playtest, failure, uncertain_uses }.into())
}

/// A playtest that passes before and not after, with its first failure. An add-on's playtest runs with the add-on
/// enabled.
fn first_broken(before: &Arc<Model>, after: &Arc<Model>, is_wanted: IsWanted<'_>) -> Option<(Name, String)> {
    let failure_in = |model: &Arc<Model>, path: &str| {
        let model = model.with_addon(split_addon(path).0);
        PlaytestResult::run(&model.program, model.files.get(path)?, is_wanted)?.failures.into_iter().next()
    };
    let paths: Vec<_> =
        after.files.iter().filter(|file| file.role() == FileRole::Playtest).map(|file| file.path()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut own = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
        let broken = own.find_map(|path| {
            let failure = failure_in(after, path)?;
            failure_in(before, path).is_none().then(|| ((*path).clone(), failure))
        });
        next.store(paths.len(), Ordering::Relaxed);
        broken
    };
    let threads = std::thread::available_parallelism().map_or(1, usize::from).min(paths.len());
    std::thread::scope(|scope| {
        let workers: Vec<_> = (0..threads).map(|_| scope.spawn(work)).collect();
        workers
            .into_iter()
            .filter_map(|worker| worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
            .min()
    })
}

#[cfg(test)]
mod tests;
