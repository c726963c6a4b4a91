//! Picks a tileset for a world that has none yet.

use std::cmp::Reverse;

use weft_engine::prelude::Name;

/// The tileset whose path has most in common with the name of a world or a type, such as `keep/crypt`: first its
/// folders, then its last part. Among equals it is `current`, or else the one in the fewest folders.
pub fn nearest_tileset<'a>(scope: &str, all: impl Iterator<Item = &'a Name>, current: Option<&Name>) -> Option<Name> {
    let parts: Vec<_> = scope.split('/').collect();
    let distance = |path: &&Name| {
        let (folder, name) = path.rsplit_once('/').unwrap_or_default();
        let folders: Vec<_> = folder.split('/').skip(1).collect();
        let shared = folders.iter().filter(|folder| parts.contains(folder)).count();
        let is_namesake = name.split('.').next() == parts.last().copied();
        (Reverse(shared), Reverse(is_namesake), Some(*path) != current, folders.len())
    };
    all.min_by_key(distance).cloned()
}
