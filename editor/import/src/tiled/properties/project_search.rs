//! Finds the Tiled project of a map. No map names its project: a project lists folders, which may lie anywhere.

use std::path::{Path, PathBuf};

use serde_json::Value as Json;

use crate::common::files::{canonical, list_folder};
use crate::common::inputs::{track_failure, untracked};
use crate::common::json::JsonExt;
use crate::error::ReadFileError;
use crate::tiled::source::{self, resolve_reference};

/// How many folders are searched, from the map's folder upward.
const MAX_LEVELS_UP: usize = 5;
/// How far below each of those a project is looked for, and among how many entries of folders in all.
const MAX_LEVELS_DOWN: usize = 2;
const MAX_ENTRIES: usize = 10_000;

/// The files that define the custom types of `file`, with those that override others last. They are the nearest
/// projects that list a folder around `file`, or else the nearest of any kind above it.
pub(super) fn type_files(file: &Path) -> Vec<PathBuf> {
    let file = canonical(file);
    let folders_above = || file.ancestors().skip(1);
    let mut search = ProjectSearch { file: &file, entries_left: MAX_ENTRIES, unreadable: Vec::new() };
    let listing = untracked(|| {
        folders_above().enumerate().find_map(|(level, folder)| {
            search.projects_under(folder, if level < MAX_LEVELS_UP { MAX_LEVELS_DOWN } else { 0 })
        })
    });
    // One of these may be the project that an earlier import has used.
    for (project, error) in search.unreadable {
        track_failure(&project, error);
    }
    let projects_above = || {
        let projects = folders_above().take(MAX_LEVELS_UP).map(list_folder);
        projects
            .map(|entries| entries.into_iter().filter(|path| is_project(path)).collect::<Vec<_>>())
            .find(|found| !found.is_empty())
    };
    // Tiled kept classes in this file before 1.9.
    let legacy =
        folders_above().take(MAX_LEVELS_UP).map(|folder| folder.join("objecttypes.xml")).find(|path| path.is_file());
    legacy.into_iter().chain(listing.or_else(projects_above).unwrap_or_default()).collect()
}

struct ProjectSearch<'a> {
    file: &'a Path,
    entries_left: usize,
    unreadable: Vec<(PathBuf, ReadFileError)>,
}

impl ProjectSearch<'_> {
    /// The projects that list the file, from `folder` or else from the first folder up to `depth` below it with any.
    fn projects_under(&mut self, folder: &Path, depth: usize) -> Option<Vec<PathBuf>> {
        let (mut projects, others): (Vec<_>, Vec<_>) =
            list_folder(folder).into_iter().partition(|path| is_project(path));
        self.entries_left = self.entries_left.saturating_sub(others.len());
        projects.retain(|project| self.is_listed_by(project));
        if !projects.is_empty() {
            return Some(projects);
        }
        let file = self.file;
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.to_string_lossy().starts_with('.'));
        for other in others.iter().filter(|path| !is_hidden(path) && !file.starts_with(path)) {
            if depth == 0 || self.entries_left == 0 {
                break;
            }
            if let Some(found) = self.projects_under(other, depth - 1) {
                return Some(found);
            }
        }
        None
    }

    fn is_listed_by(&mut self, project: &Path) -> bool {
        match source::parse(project) {
            Ok(json) => {
                let mut folders = json.list("folders").iter().filter_map(Json::as_str);
                folders.any(|folder| self.file.starts_with(resolve_reference(project, folder)))
            }
            Err(error) => {
                self.unreadable.push((project.into(), error));
                false
            }
        }
    }
}

fn is_project(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tiled-project"))
}
