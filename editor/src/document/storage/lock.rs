//! Keeps two programs from saving one project at once, and finds the temporary files that a crash has left.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use same_file::Handle;
use weft_engine::content::{IMPORTS_FOLDER, is_content_folder, is_staged_name};

const LOCK_FILE: &str = ".weft-lock";

/// The lock on a project. Its file exists only while the lock is held, or after a crash. The operating system releases
/// the lock when its process ends.
pub struct DiskLock(Option<(PathBuf, File)>);

impl DiskLock {
    /// Waits up to ten seconds for the lock. Where locks do not work, as on some network drives, saving goes on
    /// unlocked.
    pub fn acquire(root: &Path) -> io::Result<Self> {
        const MAX_TRIES: usize = 500;
        let path = root.join(LOCK_FILE);
        // A link that came with someone else's project could make a file anywhere.
        if path.is_symlink() {
            std::fs::remove_file(&path)?;
        }
        for _ in 0..MAX_TRIES {
            let Ok(file) = File::options().write(true).create(true).truncate(false).open(&path) else {
                return Ok(Self(None));
            };
            match file.try_lock() {
                // The last holder may have deleted the file since it was opened here.
                Ok(()) if Handle::from_path(&path).ok() != Some(Handle::from_file(file.try_clone()?)?) => {}
                Ok(()) | Err(TryLockError::Error(_)) => return Ok(Self(Some((path, file)))),
                Err(TryLockError::WouldBlock) => std::thread::sleep(Duration::from_millis(20)),
            }
        }
        Err(io::Error::other("another program is saving this project"))
    }

    /// Whether `path` is a lock file.
    pub fn is_at(path: &Path) -> bool {
        path.ends_with(LOCK_FILE)
    }
}

impl Drop for DiskLock {
    fn drop(&mut self) {
        if let Some((path, _)) = &self.0 {
            _ = std::fs::remove_file(path);
        }
    }
}

/// The staged files and the lock file in a project. They are needed only while a save is running or unfinished.
pub fn stray_files(root: &Path) -> Vec<PathBuf> {
    let is_ours = |entry: &walkdir::DirEntry| {
        let name = entry.file_name().to_string_lossy();
        entry.depth() != 1
            || !entry.file_type().is_dir()
            || is_content_folder(&name)
            || ["scripts", "data", "strings", IMPORTS_FOLDER, "schemas", ".vscode"].contains(&&*name)
    };
    let entries = walkdir::WalkDir::new(root).into_iter().filter_entry(is_ours).flatten();
    let is_stray = |entry: &walkdir::DirEntry| {
        is_staged_name(&entry.file_name().to_string_lossy()) || entry.depth() == 1 && DiskLock::is_at(entry.path())
    };
    entries.filter(is_stray).map(walkdir::DirEntry::into_path).collect()
}
