//! Which files outside the project the editor may import unasked. A record may come from a stranger, so the answer is
//! kept with the user's own data: a source is trusted once this user has imported it into this project.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};

use weft_engine::content::write_atomically;

use super::paths::real_path;
use super::source::{ImportSource, Imported};

/// The files that the user has let each import read.
#[derive(Clone, Default)]
pub struct SourceTrust {
    /// Weft's folder of the user's data.
    pub home: Option<PathBuf>,
}

impl SourceTrust {
    fn file_of(&self, source: &ImportSource) -> Option<PathBuf> {
        let paths = [source.root.as_os_str().as_encoded_bytes(), source.path.as_os_str().as_encoded_bytes()].join(&0);
        Some(self.home.as_ref()?.join(format!("imports/{:032x}.json", xxhash_rust::xxh3::xxh3_128(&paths))))
    }

    fn granted(&self, source: &ImportSource) -> BTreeSet<PathBuf> {
        let stored = self.file_of(source).and_then(|file| serde_json::from_slice(&std::fs::read(file).ok()?).ok());
        stored.unwrap_or_default()
    }

    /// Notes the files that an import has read at the user's own request.
    pub fn grant(&self, imported: &Imported) -> io::Result<()> {
        let source = &imported.source;
        let mut granted = self.granted(source);
        let count = granted.len();
        granted.extend(imported.inputs.read.values().filter(|path| !path.starts_with(&source.root)).cloned());
        match self.file_of(source) {
            Some(file) if granted.len() > count => write_atomically(&file, &serde_json::to_vec(&granted)?),
            _ => Ok(()),
        }
    }

    /// Whether the source's own file may be read unasked.
    pub fn allows(&self, source: &ImportSource) -> bool {
        let granted = self.granted(source);
        if granted.is_empty() && weft_import::is_on_other_computer(&source.path, &source.root) {
            return false;
        }
        let real = real_path(&source.path);
        real.starts_with(&source.root) || granted.contains(&real)
    }

    /// The files that an import has read and may not take in unasked. A source in the project changes with each pull,
    /// so it gets only the files that it had. One outside also gets their folders, and all that is below its own.
    pub fn foreign_files<'a>(&self, imported: &'a Imported) -> Vec<&'a Path> {
        let source = &imported.source;
        let (real, granted) = (real_path(&source.path), self.granted(source));
        let own_folder = real.parent().filter(|_| granted.contains(&real));
        let folders: BTreeSet<_> = granted.iter().filter_map(|path| path.parent()).collect();
        let is_near = |path: &Path| {
            own_folder.is_some_and(|own| {
                path.starts_with(own) || path.parent().is_some_and(|folder| folders.contains(folder))
            })
        };
        let paths = imported.used_files().map(|(_, real)| real.as_path());
        paths.filter(|path| !path.starts_with(&source.root) && !granted.contains(*path) && !is_near(path)).collect()
    }
}
