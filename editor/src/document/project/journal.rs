//! Keeps a copy of unsaved work outside the project, to offer it after a crash. An editor holds its journal's lock for
//! as long as it runs, which tells an abandoned journal from the journal of a second editor.

use std::io;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::thread::JoinHandle;
use std::time::Duration;

use weft_engine::content::clear_abandoned_files;

use super::Project;
use crate::document::model::random_id;
use crate::document::storage::{UnsavedFile, write_journal};

/// Edits that come faster than this are written together.
const DEBOUNCE: Duration = Duration::from_millis(200);

/// Writes unsaved work on a thread of its own. Dropping the journal waits for the last write.
pub struct Journal {
    writer: Option<(Sender<Vec<UnsavedFile>>, JoinHandle<()>)>,
}

impl Journal {
    /// Creates and locks a journal for `project` in `folder`.
    pub fn start(folder: &Path, project: &Path) -> io::Result<Self> {
        std::fs::create_dir_all(folder)?;
        clear_abandoned_files(folder);
        let journal_path = folder.join(format!("{}.json", random_id()));
        let project = project.to_owned();
        let lock = std::fs::File::create(journal_path.with_extension("lock"))?;
        lock.try_lock()?;
        let (sender, receiver) = channel::<Vec<UnsavedFile>>();
        let thread = std::thread::Builder::new().name("weft-journal".into()).spawn(move || {
            while let Ok(first) = receiver.recv() {
                let latest =
                    receiver.recv_timeout(DEBOUNCE).into_iter().chain(receiver.try_iter()).last().unwrap_or(first);
                if let Err(error) = write_journal(&journal_path, &project, &latest) {
                    tracing::error!("weft: unsaved work cannot be journalled in {}: {error}", journal_path.display());
                }
            }
            drop(lock);
            _ = std::fs::remove_file(journal_path.with_extension("lock"));
        })?;
        Ok(Self { writer: Some((sender, thread)) })
    }

    /// Replaces the journal's content by the project's unsaved files.
    pub fn record(&self, project: &Project) {
        self.send(project.unsaved_versions());
    }

    /// Empties the journal, when the designer has chosen to discard the unsaved work.
    pub fn clear(&self) {
        self.send(Vec::new());
    }

    fn send(&self, versions: Vec<UnsavedFile>) {
        if let Some((sender, _)) = &self.writer {
            _ = sender.send(versions);
        }
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}
