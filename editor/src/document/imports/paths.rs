//! Paths outside the project, in the relative form that stays right in a teammate's clone.

use std::path::{Component, Path, PathBuf};

use weft_engine::prelude::Name;

/// The absolute path with its links resolved, as far as it exists.
pub(super) fn real_path(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    let resolve = |ancestor: &Path| Some(joined(&ancestor.canonicalize().ok()?, absolute.strip_prefix(ancestor).ok()?));
    absolute.ancestors().find_map(resolve).unwrap_or_else(|| absolute.clone())
}

/// Like [`real_path`], but a file that is a link keeps its own name and folder, which its references start from.
pub(super) fn in_real_folder(path: &Path) -> PathBuf {
    let absolute = std::path::absolute(path).unwrap_or_else(|_| path.into());
    match absolute.parent().zip(absolute.file_name()) {
        Some((folder, name)) => real_path(folder).join(name),
        None => real_path(path),
    }
}

/// Follows `relative` from `folder`, without a look at the disk.
pub(super) fn joined(folder: &Path, relative: impl AsRef<Path>) -> PathBuf {
    let mut path = folder.to_owned();
    for part in relative.as_ref().components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => _ = path.pop(),
            _ => path.push(part),
        }
    }
    path
}

/// The way from `folder` to `path`, with forward slashes. A path on another drive stays absolute.
pub(super) fn relative_path(path: &Path, folder: &Path) -> Name {
    let shared = path.components().zip(folder.components()).take_while(|(one, other)| one == other).count();
    if shared == 0 {
        return path.to_string_lossy().as_ref().into();
    }
    let up = folder.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    Vec::from_iter(up.chain(down)).join("/").into()
}

/// The last part of a path, to show.
pub(super) fn shown_name(path: &Path) -> String {
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}
