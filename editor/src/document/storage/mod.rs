//! The project on the disk: atomic saves, their recovery after a crash, and the files of the journal.

mod error;
mod files;
mod lock;
mod manifest;
mod recovery;
mod save;
mod unsaved;

pub use error::{ExternalFileError, ProjectSaveError};
pub use files::read_external_file;
#[cfg(test)]
pub use lock::{DiskLock, stray_files};
pub use recovery::{finish_interrupted_save, recover_folder};
pub use save::AtomicSave;
pub use unsaved::{RecoveredWork, UnsavedFile, write_journal};
