//! Keeps two programs from saving one project at once, and tells a crash's temporary files from those in use.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;
use weft_engine::tooling::{is_content_folder, is_staged_name};

const LOCK_FILE: &str = ".weft-lock";

/// The file exists only while the lock is held, or after a crash. The system ends a lock with its process.
pub(super) struct DiskLock(Option<(PathBuf, File)>);

impl DiskLock {
    /// Where there can be no lock, as on some network drives, saving goes on without one.
    pub fn acquire(root: &Path) -> io::Result<Self> {
        const TRIES: usize = 500;
        let place = root.join(LOCK_FILE);
        // A link that came with someone else's project could make a file anywhere.
        if place.is_symlink() {
            std::fs::remove_file(&place)?;
        }
        for _ in 0..TRIES {
            let Ok(file) = File::options().write(true).create(true).truncate(false).open(&place) else {
                return Ok(Self(None));
            };
            match file.try_lock() {
                // The last holder may have deleted the file since it was opened here.
                Ok(()) if Handle::from_path(&place).ok() != Some(Handle::from_file(file.try_clone()?)?) => {}
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Self(Some((place, file)))),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        Err(io::Error::other("another program is saving this project"))
    }

    pub fn is_at(place: &Path) -> bool {
        place.ends_with(LOCK_FILE)
    }
}

impl Drop for DiskLock {
    fn drop(&mut self) {
        if let Some((place, _)) = &self.0 {
            _ = std::fs::remove_file(place);
        }
    }
}

/// The staged files and the lock's file in a project. Unless a save is under way or unfinished, none is needed.
pub(super) fn stray_files(root: &Path) -> Vec<PathBuf> {
    let is_ours = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() != 1
            || !entry.file_type().is_dir()
            || is_content_folder(&name)
            || ["schemas", ".vscode"].contains(&&*name)
    };
    let entries = walkdir::WalkDir::new(root).into_iter().filter_entry(is_ours).flatten();
    let is_stray = |entry: &walkdir::DirEntry| {
        is_staged_name(&entry.file_name().to_string_lossy()) || entry.depth() == 1 && DiskLock::is_at(entry.path())
    };
    entries.filter(is_stray).map(walkdir::DirEntry::into_path).collect()
}
