//! The set of a project's files, read from a folder or a pack.

use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_data::schema::Name;

use super::disk::{read_below, wait_for_save};
use super::file::ProjectFile;
use super::pack::read_pack;
use super::paths::{GAME_FILE, nfc};

/// Why a folder is no project, or a file no pack.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum OpenError {
    /// The folder cannot be read.
    #[error("cannot open {}: {source}", path.display())]
    Unreadable {
        /// What was asked for.
        path: PathBuf,
        /// What the system said.
        source: io::Error,
    },
    /// The folder has no `game.json`.
    #[error("{} is not a Weft project: it has no {GAME_FILE}", .0.display())]
    NotAProject(PathBuf),
    /// A save was cut off, so some of the project's files are old and some are new.
    #[error("a save of {} was interrupted; open the project in the editor, or run `weft check` on it, to finish that", .0.display())]
    UnfinishedSave(PathBuf),
    /// The file is no pack, or not all of one.
    #[error("{} is damaged, or is no pack of a game ({source}); download or export it again", path.display())]
    DamagedPack {
        /// What was asked for.
        path: PathBuf,
        /// What is wrong with it.
        source: io::Error,
    },
}

/// The files of a project by path.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<Name, Arc<ProjectFile>>);

impl Files {
    /// Reads the project in a folder.
    pub fn read(root: &Path) -> Result<Self, OpenError> {
        root.read_dir().map_err(|source| OpenError::Unreadable { path: root.to_owned(), source })?;
        if !wait_for_save(root) {
            return Err(OpenError::UnfinishedSave(root.to_owned()));
        }
        let mut files = Self::default();
        files.refresh(root, "");
        if files.get(GAME_FILE).is_some() { Ok(files) } else { Err(OpenError::NotAProject(root.to_owned())) }
    }

    /// Reads a project's folder, or a pack.
    pub fn open(path: &Path) -> Result<Self, OpenError> {
        if !path.is_file() {
            return Self::read(path);
        }
        let bytes = std::fs::read(path).map_err(|source| OpenError::Unreadable { path: path.to_owned(), source })?;
        Self::from_pack(&bytes).map_err(|source| OpenError::DamagedPack { path: path.to_owned(), source })
    }

    /// Reads a pack whole, so that damage shows now and not in the middle of a game.
    pub fn from_pack(bytes: &[u8]) -> io::Result<Self> {
        let files = Self::from_files(read_pack(bytes)?);
        if files.get(GAME_FILE).is_some() { Ok(files) } else { Err(io::Error::other(format!("it has no {GAME_FILE}"))) }
    }

    pub(crate) fn from_files(files: impl IntoIterator<Item = Arc<ProjectFile>>) -> Self {
        Self(files.into_iter().map(|file| (file.path().clone(), file)).collect())
    }

    /// Reads a file or folder of the project again, and returns the paths whose content differs.
    pub fn refresh(&mut self, root: &Path, subpath: &str) -> Vec<Name> {
        let found = read_below(root, subpath);
        let is_below = |path: &str| {
            subpath.is_empty()
                || path.strip_prefix(subpath).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut changed: Vec<Name> =
            self.0.keys().filter(|path| is_below(path) && !found.contains_key(*path)).cloned().collect();
        for path in &changed {
            self.0.remove(path);
        }
        for (path, stored) in found {
            let file = ProjectFile::from_stored(&path, stored);
            if self.get(&path).is_none_or(|known| !known.is_same_version(&file)) {
                self.insert(file);
                changed.push(path);
            }
        }
        changed
    }

    /// The file at `path`.
    pub fn get(&self, path: &str) -> Option<&Arc<ProjectFile>> {
        self.0.get(&*nfc(path))
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, file: Arc<ProjectFile>) {
        self.0.insert(file.path().clone(), file);
    }

    /// Adds or replaces the file at `path`, in memory.
    pub fn set(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.insert(ProjectFile::new(path, bytes));
    }

    /// Removes the file at `path`.
    pub fn remove(&mut self, path: &str) {
        self.0.remove(&*nfc(path));
    }

    /// All files, ordered by path.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<ProjectFile>> {
        self.0.values()
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self::from_files(files.into_iter().map(|(path, bytes)| ProjectFile::new(path.as_ref(), bytes)))
    }
}
