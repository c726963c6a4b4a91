//! The interface to a host's storage: named files, in a folder or in a browser.

use std::io;
use std::path::PathBuf;

use weft_content::write_atomically;

/// A flat store of named files. Each write is atomic.
pub trait SaveStorage: std::fmt::Debug + Send + Sync {
    /// The names of all files.
    fn names(&self) -> Vec<String>;
    /// The file's bytes, or `None` if there is no such file.
    fn read(&self, name: &str) -> io::Result<Option<Vec<u8>>>;
    /// Adds or replaces a file.
    fn write(&self, name: &str, bytes: &[u8]) -> io::Result<()>;
    /// Makes a backup of a file. A crash may leave the backup incomplete.
    fn copy(&self, from: &str, to: &str) -> io::Result<()> {
        self.read(from)?.map_or(Ok(()), |bytes| self.write(to, &bytes))
    }
    /// Removes a file, if it exists.
    fn remove(&self, name: &str) -> io::Result<()>;
    /// How a diagnostic names the file.
    fn describe(&self, name: &str) -> String;
}

/// Stores files in a folder on the disk, which is created on the first write.
#[derive(Debug)]
pub struct FolderStorage(pub PathBuf);

impl SaveStorage for FolderStorage {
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

    /// Does not sync to the disk, since a game may save at every step.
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
