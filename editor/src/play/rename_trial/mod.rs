//! Tries a rename on the playtests. A script can put a name together, or keep one in plain text, where no search can
//! be sure of it; only playing shows whether the game still works.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use weft_engine::prelude::Name;
use weft_engine::tooling::{FileRole, split_addon};

use super::Verdict;
use crate::document::{Doubts, Draft, Edited, Model, Use};

/// Makes a rename, and returns the doubtful words.
pub type RenameEdit = dyn Fn(&mut Draft, Doubts) -> Edited<Vec<Use>> + Send;
type IsWanted<'a> = &'a (dyn Fn() -> bool + Sync);

/// How the rename must treat the doubtful words in scripts so that each playtest that passes goes on passing.
/// It is refused if neither way does.
pub fn try_rename(model: &Arc<Model>, rename: &RenameEdit, is_wanted: IsWanted<'_>) -> Edited<Doubts> {
    let (renamed, doubts) = model.preview(|draft| rename(draft, Doubts::Stay))?;
    let Some((playtest, fault)) = first_broken(model, &renamed, is_wanted) else { return Ok(Doubts::Stay) };
    if !doubts.is_empty()
        && let Ok((renamed, _)) = model.preview(|draft| rename(draft, Doubts::Follow))
        && first_broken(model, &renamed, is_wanted).is_none()
    {
        return Ok(Doubts::Follow);
    }
    let places: Vec<_> = doubts.iter().map(|doubt| format!("{}:{}", doubt.place.file, doubt.place.line)).collect();
    let advice = if places.is_empty() {
        "A script may put the name together, or a text field may hold it".into()
    } else {
        format!("It may be meant in a way that cannot be followed, at {}", places.join(", "))
    };
    Err(format!("Nothing was renamed, since {playtest} would fail: {fault}. {advice}"))
}

/// A playtest that passes before and not after, with its first fault. That of an add-on is played with the add-on on.
fn first_broken(before: &Arc<Model>, after: &Arc<Model>, is_wanted: IsWanted<'_>) -> Option<(Name, String)> {
    let fault_in = |model: &Arc<Model>, path: &str| {
        let model = model.with_addon(split_addon(path).0);
        Verdict::of(&model.program, model.files.get(path)?, is_wanted)?.faults.into_iter().next()
    };
    let paths: Vec<_> =
        after.files.iter().filter(|file| file.role() == FileRole::Playtest).map(|file| file.path()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        let mut own = std::iter::from_fn(|| paths.get(next.fetch_add(1, Ordering::Relaxed)));
        let broken = own.find_map(|path| {
            let fault = fault_in(after, path).filter(|_| fault_in(before, path).is_none())?;
            Some(((*path).clone(), fault))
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
