//! Watches a project's folder, and reports the paths that changed in debounced batches.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use notify::Watcher as _;
use weft_data::schema::Name;

use super::disk::project_path;
use super::file_set::Files;
use super::paths::{GAME_FILE, UNFINISHED_SAVE_FILE};

/// A save is often several operations, so a batch ends only after this much quiet.
const DEBOUNCE: Duration = Duration::from_millis(30);
/// A file that is written without pause must not hold back the others.
const MAX_BATCH_DURATION: Duration = Duration::from_millis(500);

/// Watches a project's folder until it is dropped.
pub struct ProjectWatcher {
    root: PathBuf,
    batches: Receiver<BTreeSet<Name>>,
    _subscription: notify::RecommendedWatcher,
}

impl ProjectWatcher {
    /// Starts watching. `wake` is called from another thread whenever changes wait for [`ProjectWatcher::refresh`].
    pub fn new(root: &Path, wake: impl Fn() + Send + 'static) -> io::Result<Self> {
        let root = root.canonicalize()?;
        let (send_path, paths) = channel();
        let watched = root.clone();
        let on_event = move |event: notify::Result<notify::Event>| match event {
            Ok(event) if event.kind.is_access() => {}
            Ok(event) if !event.need_rescan() => {
                for path in &event.paths {
                    // `refresh` holds changes back during a save, so the end of the save must wake the caller.
                    let is_save = path.ends_with(UNFINISHED_SAVE_FILE);
                    if let Some(subpath) = if is_save { Some(GAME_FILE.into()) } else { project_path(&watched, path) } {
                        _ = send_path.send(subpath);
                    }
                }
            }
            // Events were lost, so anything may have changed.
            _ => _ = send_path.send(Name::default()),
        };
        let mut subscription = notify::recommended_watcher(on_event).map_err(io::Error::other)?;
        subscription.watch(&root, notify::RecursiveMode::Recursive).map_err(io::Error::other)?;

        let (send_batch, batches) = channel();
        std::thread::Builder::new().name("weft-watch".into()).spawn(move || {
            while let Ok(first) = paths.recv() {
                let began = Instant::now();
                let more = std::iter::from_fn(|| {
                    if began.elapsed() < MAX_BATCH_DURATION { paths.recv_timeout(DEBOUNCE).ok() } else { None }
                });
                if send_batch.send(more.chain([first]).collect()).is_ok() {
                    wake();
                }
            }
        })?;
        Ok(Self { root, batches, _subscription: subscription })
    }

    /// Brings `files` up to date with the disk, and returns the paths whose content differs. Changes wait for as
    /// long as a save is unfinished.
    pub fn refresh(&self, files: &mut Files) -> Vec<Name> {
        if self.root.join(UNFINISHED_SAVE_FILE).exists() {
            return Vec::new();
        }
        let touched: BTreeSet<Name> = self.batches.try_iter().flatten().collect();
        touched.iter().flat_map(|subpath| files.refresh(&self.root, subpath)).collect()
    }
}
