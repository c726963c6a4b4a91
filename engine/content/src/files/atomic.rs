//! Writes files so that a crash or a power cut leaves each wholly old or wholly new.

use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// The waits between tries of a blocked rename, about a second in all. Virus scanners and indexers let go within that.
const RETRY_MILLISECONDS: [u64; 8] = [5, 10, 20, 40, 80, 160, 320, 400];

const STAGED_PREFIX: &str = ".weft-";
const STAGED_SUFFIX: &str = ".tmp";

/// Whether [`stage_file`] gives such names. A staged file that outlives its writer is left over from a crash.
pub fn is_staged_name(name: &str) -> bool {
    name.starts_with(STAGED_PREFIX) && name.ends_with(STAGED_SUFFIX)
}

/// The files directly in a folder that [`stage_file`] has made.
pub fn staged_files(folder: &Path) -> impl Iterator<Item = std::fs::DirEntry> {
    folder
        .read_dir()
        .into_iter()
        .flatten()
        .flatten()
        .filter(|entry| is_staged_name(&entry.file_name().to_string_lossy()))
}

/// Deletes the staged files in a folder that are too old for any program to be still writing them.
pub fn clear_abandoned_files(folder: &Path) {
    const MAX_AGE: Duration = Duration::from_secs(600);
    for entry in staged_files(folder) {
        let age = || entry.metadata().ok()?.modified().ok()?.elapsed().ok();
        if age().is_some_and(|age| age > MAX_AGE) {
            _ = std::fs::remove_file(entry.path());
        }
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// Writes and syncs a temporary file beside `path`, which [`replace_file`] can then rename.
pub fn stage_file(path: &Path, bytes: &[u8]) -> io::Result<tempfile::NamedTempFile> {
    let folder = folder_of(path);
    create_folder(folder)?;
    // Created with the usual permissions; `tempfile`'s own would make the file private to its owner.
    let create = |path: &Path| std::fs::File::options().write(true).create_new(true).open(path);
    let mut staged = tempfile::Builder::new().prefix(STAGED_PREFIX).suffix(STAGED_SUFFIX).make_in(folder, create)?;
    if let Ok(existing) = path.metadata() {
        if existing.permissions().readonly() {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        staged.as_file().set_permissions(existing.permissions())?;
    }
    staged.write_all(bytes)?;
    staged.as_file().sync_all()?;
    Ok(staged)
}

/// After a crash at any point, `path` holds all of its old content or all of the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // A rename would replace a device or a link rather than write to it.
    if path.symlink_metadata().is_ok_and(|existing| !existing.is_file()) {
        return std::fs::write(path, bytes);
    }
    let mut staged = stage_file(path, bytes)?.into_temp_path();
    replace_file(&staged, path)?;
    staged.disable_cleanup(true);
    Ok(())
}

/// Renames a file over another, waiting for a program that has either open, and syncs the folder.
pub fn replace_file(from: &Path, to: &Path) -> io::Result<()> {
    retry_while_blocked(|| std::fs::rename(from, to), std::thread::sleep)?;
    sync_folder(folder_of(to));
    Ok(())
}

fn retry_while_blocked(mut attempt: impl FnMut() -> io::Result<()>, mut wait: impl FnMut(Duration)) -> io::Result<()> {
    for milliseconds in RETRY_MILLISECONDS {
        match attempt() {
            Err(error) if is_blocked(&error) => wait(Duration::from_millis(milliseconds)),
            result => return result,
        }
    }
    attempt()
}

fn is_blocked(error: &io::Error) -> bool {
    /// `ERROR_SHARING_VIOLATION` and `ERROR_LOCK_VIOLATION`, for which Rust has no kind.
    const WINDOWS_IN_USE: [i32; 2] = [32, 33];
    use io::ErrorKind::{ExecutableFileBusy, Interrupted, PermissionDenied, ResourceBusy};
    matches!(error.kind(), PermissionDenied | ResourceBusy | ExecutableFileBusy | Interrupted)
        || cfg!(windows) && error.raw_os_error().is_some_and(|code| WINDOWS_IN_USE.contains(&code))
}

/// A new folder's own name has to reach the disk too, or its files are lost with it.
fn create_folder(folder: &Path) -> io::Result<()> {
    let missing: Vec<_> =
        folder.ancestors().take_while(|part| !part.as_os_str().is_empty() && !part.exists()).collect();
    std::fs::create_dir_all(folder)?;
    for made in missing {
        sync_folder(folder_of(made));
    }
    Ok(())
}

/// Windows and some network file systems cannot sync a folder. The rename has happened by then, so that is no failure.
fn sync_folder(folder: &Path) {
    _ = std::fs::File::open(folder).and_then(|folder| folder.sync_all());
}

#[cfg(test)]
mod tests {
    use super::*;

    fn tries_and_result(kind: io::ErrorKind, failures: usize) -> (usize, bool) {
        let mut tries = 0;
        let attempt = || {
            tries += 1;
            if tries > failures { Ok(()) } else { Err(kind.into()) }
        };
        let result = retry_while_blocked(attempt, drop);
        (tries, result.is_ok())
    }

    #[test]
    fn only_an_old_staged_file_is_cleared() {
        let folder = tempfile::tempdir().unwrap();
        let names = [".weft-old.tmp", "slot.json", ".weft-new.tmp"];
        let files = names.map(|name| std::fs::File::create(folder.path().join(name)).unwrap());
        for file in &files[..2] {
            file.set_modified(std::time::UNIX_EPOCH).unwrap();
        }
        clear_abandoned_files(folder.path());
        assert_eq!(names.map(|name| folder.path().join(name).exists()), [false, true, true]);
    }

    #[test]
    fn only_a_blocked_rename_is_tried_again_and_not_without_end() {
        assert_eq!(tries_and_result(io::ErrorKind::PermissionDenied, 3), (4, true));
        assert_eq!(tries_and_result(io::ErrorKind::ResourceBusy, 99), (9, false));
        assert_eq!(tries_and_result(io::ErrorKind::StorageFull, 3), (1, false));
    }
}
