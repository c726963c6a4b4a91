//! Sets of changed files, and comparisons of a file's versions.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_engine::content::ProjectFile;
use weft_engine::prelude::*;

/// The new content of each changed file by path, or `None` for a deleted file.
pub type ChangeSet = BTreeMap<Name, Option<Arc<ProjectFile>>>;

/// Whether two versions of a file have equal bytes, or are both absent.
pub fn has_same_content(one: Option<&Arc<ProjectFile>>, other: Option<&Arc<ProjectFile>>) -> bool {
    is_same_version(one, other) || one.zip(other).is_some_and(|(one, other)| one.has_same_content(other))
}

/// Whether two versions of a file are the same allocation, or both absent.
pub fn is_same_version(one: Option<&Arc<ProjectFile>>, other: Option<&Arc<ProjectFile>>) -> bool {
    one.map(Arc::as_ptr) == other.map(Arc::as_ptr)
}
