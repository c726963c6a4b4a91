//! Where a host keeps a game's saves and settings: texts by name, in a folder or in a browser.

use std::io;
use std::path::PathBuf;

use weft_content::write_atomically;

/// A place for texts by name. Each write is whole or does not happen.
pub trait Storage: std::fmt::Debug + Send + Sync {
    /// The names that it holds.
    fn names(&self) -> Vec<String>;
    /// `None` if it holds nothing of that name.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Adds or replaces a text.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Makes a spare copy of a text, which a crash may leave incomplete.
    fn copy(&self, from: &str, to: &str) -> io::Result<()> {
        self.read(from)?.map_or(Ok(()), |bytes| self.write(to, &bytes))
    }
    /// Takes a text out, if it is there.
    fn remove(&self, name: &str) -> io::Result<()>;
    /// How a message names the text.
    fn describe(&self, name: &str) -> String;
}

/// One file for each name. The folder is made when the first is written.
#[derive(Debug)]
pub struct FolderStorage(pub PathBuf);

impl Storage for FolderStorage {
    fn names(&self) -> Vec<String> {
        let files = self.0.read_dir().into_iter().flatten().flatten();
        files.filter_map(|file| file.file_name().into_string().ok()).filter(|name| !name.starts_with('.')).collect()
    }

    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>> {
        match std::fs::read(self.0.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
            result => result.map(Some),
        }
    }

    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()> {
        write_atomically(&self.0.join(name), bytes)
    }

    /// It does not wait for the disk, since a game may save at every step.
    fn copy(&self, from: &str, to: &str) -> io::Result<()> {
        std::fs::copy(self.0.join(from), self.0.join(to)).map(drop)
    }

    fn remove(&self, name: &str) -> io::Result<()> {
        match std::fs::remove_file(self.0.join(name)) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    fn describe(&self, name: &str) -> String {
        self.0.join(name).display().to_string()
    }
}
