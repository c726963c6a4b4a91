//! Lists the files that an import reads or misses, so that the editor can watch them and knows where they lie.
//! Files are read deep inside every importer, so the list belongs to the thread and is not handed around.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::fmt::Display;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// The endings of the files that an importer may look for in a folder.
const SOUGHT_EXTENSIONS: [&str; 5] = ["tiled-project", "xml", "tmx", "tmj", "json"];

thread_local! {
    static TRACKED: RefCell<Option<ImportInputs>> = const { RefCell::new(None) };
}

/// What an import has read, whether it succeeded or not.
#[derive(Clone, Debug, Default)]
pub struct ImportInputs {
    /// Where each file that was read lies, with links resolved, by the path that was asked for.
    pub read: BTreeMap<PathBuf, PathBuf>,
    /// Why a file was of no use, by the path that was asked for.
    pub failures: BTreeMap<PathBuf, String>,
    /// The state of the files and folders just before each was read.
    pub stamps: InputStamps,
}

/// Stands for the content of some files and folders.
#[derive(Clone, Debug, Default)]
pub struct InputStamps {
    files: BTreeMap<PathBuf, FileStamp>,
    /// Each folder's own stamp, and its files that an importer may look for.
    folders: BTreeMap<PathBuf, (FileStamp, Vec<PathBuf>)>,
}

/// The size and the modification time, or `None` for a missing file.
type FileStamp = Option<(u64, Option<SystemTime>)>;

fn stamp_of(path: &Path) -> FileStamp {
    path.metadata().ok().map(|metadata| (metadata.len(), metadata.modified().ok()))
}

fn sought_files(folder: &Path) -> Vec<PathBuf> {
    let is_sought = |path: &PathBuf| {
        path.extension().is_some_and(|end| SOUGHT_EXTENSIONS.iter().any(|sought| end.eq_ignore_ascii_case(sought)))
    };
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut paths: Vec<_> = entries.map(|entry| entry.path()).filter(is_sought).collect();
    paths.sort();
    paths
}

impl InputStamps {
    /// Looks at the disk again. Returns whether anything differs from the last look.
    pub fn refresh(&mut self) -> bool {
        let mut has_changed = false;
        for (path, known) in &mut self.files {
            let stamp = stamp_of(path);
            has_changed |= std::mem::replace(known, stamp) != stamp;
        }
        for (path, (known, files)) in &mut self.folders {
            let stamp = stamp_of(path);
            if std::mem::replace(known, stamp) != stamp {
                let before = std::mem::replace(files, sought_files(path));
                has_changed |= before != *files;
            }
        }
        has_changed
    }
}

/// Runs `work`, and lists what the importers read during it on this thread.
pub fn track_inputs<T>(work: impl FnOnce() -> T) -> (T, ImportInputs) {
    TRACKED.set(Some(ImportInputs::default()));
    let result = work();
    (result, TRACKED.take().unwrap_or_default())
}

/// Runs a search among files that the import may have nothing to do with, and lists none of them.
pub fn untracked<T>(search: impl FnOnce() -> T) -> T {
    let inputs = TRACKED.take();
    let result = search();
    TRACKED.set(inputs);
    result
}

fn track(change: impl FnOnce(&mut ImportInputs)) {
    TRACKED.with_borrow_mut(|inputs| inputs.as_mut().map(change));
}

/// Call this before the file is read, so that a write during the reading counts as a change.
pub fn track_file(path: &Path) {
    track(|inputs| {
        inputs.stamps.files.entry(path.into()).or_insert_with(|| stamp_of(path));
        if let Ok(real) = path.canonicalize() {
            inputs.read.insert(path.into(), real);
        }
    });
}

pub fn track_folder(path: &Path) {
    track(|inputs| {
        inputs.stamps.folders.entry(path.into()).or_insert_with(|| (stamp_of(path), sought_files(path)));
    });
}

/// Notes that the import goes on without a file, since it is missing or broken.
pub fn track_failure(path: &Path, cause: impl Display) {
    track_file(path);
    track(|inputs| {
        inputs.failures.entry(path.into()).or_insert_with(|| cause.to_string());
    });
}
