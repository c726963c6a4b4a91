//! A project's files in memory. A file never changes: an edit or a reload makes a new one, so that whatever was
//! derived from a file is still good for as long as the pointer is the same.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use weft_data::draw::Image;
use weft_data::schema::{Name, Value};

use crate::disk::{Deferred, GAME_FILE, read_below, wait_for_save};
use crate::json::{self, Parsed};
use crate::{Diagnostic, FileRole, assets, decode_text, nfc, split_addon};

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

/// One version of one file, parsed or decoded on first use.
#[derive(Debug)]
pub struct File {
    path: Name,
    role: FileRole,
    source: Source,
    parsed: OnceLock<Parsed>,
    /// The text, if it is not simply a part of the bytes.
    decoded: OnceLock<String>,
    image: OnceLock<Result<Arc<Image>, String>>,
}

#[derive(Debug)]
pub(crate) enum Source {
    Bytes(Arc<[u8]>),
    /// The text is made only when something asks for it, which keeps a drag from rewriting it each frame.
    Edited {
        original: Arc<File>,
        bytes: OnceLock<Arc<[u8]>>,
    },
    Deferred(Deferred),
    Unreadable(String),
}

impl File {
    /// A file with these bytes.
    pub fn new(path: &str, bytes: impl AsRef<[u8]>) -> Arc<Self> {
        Self::with_source(path, Source::Bytes(bytes.as_ref().into()), OnceLock::new())
    }

    fn with_source(path: &str, source: Source, parsed: OnceLock<Parsed>) -> Arc<Self> {
        let (path, role) = (nfc(path).as_ref().into(), FileRole::of(path));
        Arc::new(Self { path, role, source, parsed, decoded: OnceLock::new(), image: OnceLock::new() })
    }

    /// This JSON file with another value, and as much of its text as still holds.
    pub fn edited(self: &Arc<Self>, root: Value) -> Arc<Self> {
        let original = if let Source::Edited { original, .. } = &self.source { original } else { self };
        if original.root() == Some(&root) {
            return original.clone();
        }
        let parsed = Parsed { root: Some(root), diagnostics: Vec::new() };
        Self::with_source(
            &self.path,
            Source::Edited { original: original.clone(), bytes: OnceLock::new() },
            parsed.into(),
        )
    }

    /// Its path from the project's root, with forward slashes and in NFC.
    pub fn path(&self) -> &Name {
        &self.path
    }

    /// What it is to the game.
    pub fn role(&self) -> FileRole {
        self.role
    }

    /// Whether it lies in the project itself, or in one of these add-ons.
    pub fn is_switched_on(&self, addons: &[Name]) -> bool {
        split_addon(&self.path).0.is_none_or(|addon| addons.iter().any(|listed| listed == addon))
    }

    /// Why reading it has failed. Unlike [`File::bytes`], this reads nothing.
    pub(crate) fn read_error(&self) -> Option<&str> {
        if let Source::Unreadable(cause) = &self.source { Some(cause) } else { None }
    }

    fn is_same_version(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            (Source::Deferred(one), Source::Deferred(other)) => one.stamp == other.stamp,
            _ => self.bytes() == other.bytes(),
        }
    }

    /// Its content, or why that could not be read.
    pub fn bytes(&self) -> Result<&Arc<[u8]>, &str> {
        match &self.source {
            Source::Bytes(bytes) => Ok(bytes),
            Source::Deferred(deferred) => deferred.bytes(),
            Source::Unreadable(cause) => Err(cause),
            Source::Edited { original, bytes } => Ok(bytes.get_or_init(|| {
                let new = self.root().unwrap_or(&Value::Null);
                let before = original.text().ok().zip(original.root());
                let text = before.map_or_else(|| json::print(new), |(text, old)| json::splice(text, old, new));
                text.into_bytes().into()
            })),
        }
    }

    /// Its content as text.
    pub fn text(&self) -> Result<&str, Diagnostic> {
        if let Some(text) = self.decoded.get() {
            return Ok(text);
        }
        let bytes = self.bytes().map_err(|cause| Diagnostic::error(&self.path, cause))?;
        Ok(match decode_text(&self.path, bytes)? {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.decoded.get_or_init(|| text),
        })
    }

    /// Its JSON value, or `None` if its syntax is broken.
    pub fn root(&self) -> Option<&Value> {
        self.parsed().root.as_ref()
    }

    /// Its JSON value if its syntax has no fault at all, so that writing the value back loses nothing.
    pub fn valid_root(&self) -> Option<&Value> {
        self.root().filter(|_| self.syntax_errors().is_empty())
    }

    /// The diagnostics with the line and column of their paths in this JSON file.
    pub fn locate(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        json::locate(self.text().unwrap_or_default(), diagnostics.into_iter().map(|found| (found, false)).collect())
    }

    /// What is wrong with its JSON syntax.
    pub fn syntax_errors(&self) -> &[Diagnostic] {
        &self.parsed().diagnostics
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| match self.text() {
            Ok(text) => json::parse(&self.path, text),
            Err(diagnostic) => Parsed { root: None, diagnostics: vec![diagnostic] },
        })
    }

    pub(crate) fn image(&self) -> &Result<Arc<Image>, String> {
        self.image.get_or_init(|| assets::decode_png(self.bytes()?).map(Arc::new))
    }
}

/// The files of a project by path.
#[derive(Clone, Debug, Default)]
pub struct Files(BTreeMap<Name, Arc<File>>);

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

    pub(crate) fn of(files: impl IntoIterator<Item = Arc<File>>) -> Self {
        Self(files.into_iter().map(|file| (file.path.clone(), file)).collect())
    }

    /// Reads a file or folder of the project again, and returns the paths whose content differs.
    pub fn refresh(&mut self, root: &Path, part: &str) -> Vec<Name> {
        let found = read_below(root, part);
        let is_below = |path: &str| {
            part.is_empty() || path.strip_prefix(part).is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
        };
        let mut changed: Vec<Name> =
            self.0.keys().filter(|path| is_below(path) && !found.contains_key(*path)).cloned().collect();
        changed.iter().for_each(|path| _ = self.0.remove(path));
        for (path, source) in found {
            let file = File::with_source(&path, source, OnceLock::new());
            if self.get(&path).is_none_or(|known| !known.is_same_version(&file)) {
                self.insert(file);
                changed.push(path);
            }
        }
        changed
    }

    /// The file at `path`.
    pub fn get(&self, path: &str) -> Option<&Arc<File>> {
        self.0.get(&*nfc(path))
    }

    /// Adds or replaces a file.
    pub fn insert(&mut self, file: Arc<File>) {
        self.0.insert(file.path.clone(), file);
    }

    /// Adds or replaces the file at `path`, in memory.
    pub fn set(&mut self, path: &str, bytes: impl AsRef<[u8]>) {
        self.insert(File::new(path, bytes));
    }

    /// Takes a file out.
    pub fn remove(&mut self, path: &str) {
        self.0.remove(&*nfc(path));
    }

    /// All files, ordered by path.
    pub fn iter(&self) -> impl Iterator<Item = &Arc<File>> {
        self.0.values()
    }
}

impl<P: AsRef<str>, B: AsRef<[u8]>> FromIterator<(P, B)> for Files {
    fn from_iter<I: IntoIterator<Item = (P, B)>>(files: I) -> Self {
        Self::of(files.into_iter().map(|(path, bytes)| File::new(path.as_ref(), bytes)))
    }
}
