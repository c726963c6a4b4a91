//! Watches the sources of the project's imports, and keeps what is known of each.
//!
//! A thread compares sizes and modification times. Unlike file system events, that also works for a file whose folder
//! does not exist yet, for one that is replaced by a rename, and on a network drive.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Receiver, RecvTimeoutError, Sender, channel};
use std::sync::{Arc, Weak};
use std::time::{Duration, Instant};

use weft_engine::prelude::Name;
use weft_import::InputStamps;

use super::Workspace;
use crate::document::{Model, SourceTrust};
use crate::task::{CaughtPanic, Task};

/// A source counts as saved once its files have stayed the same for this long.
const POLL_INTERVAL: Duration = Duration::from_millis(150);

/// What a check of a source does on the UI thread once its work has ended.
pub type CheckCompletion = Box<dyn FnOnce(&mut Workspace) + Send>;

/// The files to watch for a record, or `None` to stop.
type WatchRequest = (Name, Option<InputStamps>);

/// What is known of one import's source.
#[derive(Default)]
pub struct SourceState {
    /// Why its latest version is not in the project.
    pub trouble: Option<String>,
    /// Whether it has been looked at since the project was opened.
    pub is_checked: bool,
    /// Whether it has IntGrid values.
    pub has_options: bool,
    /// All the notes on its source, from when that was last read.
    pub notes: Vec<String>,
}

/// The sources that have changed, and the check of one of them that is under way.
pub struct ImportWatch {
    pub trust: SourceTrust,
    context: egui::Context,
    /// By the paths of their records.
    sources: BTreeMap<Name, SourceState>,
    due: BTreeSet<Name>,
    check: Option<Task<CheckCompletion>>,
    /// The model whose records `sources` lists.
    listed: Weak<Model>,
    /// The thread, once there is something to watch.
    poller: Option<(Sender<WatchRequest>, Receiver<Name>)>,
}

impl ImportWatch {
    pub(super) fn new(context: &egui::Context) -> Self {
        Self {
            trust: SourceTrust::default(),
            context: context.clone(),
            sources: BTreeMap::new(),
            due: BTreeSet::new(),
            check: None,
            listed: Weak::new(),
            poller: None,
        }
    }

    /// What is known of a record's source.
    pub fn state(&self, record: &str) -> Option<&SourceState> {
        self.sources.get(record)
    }

    /// For noting what has become of a record's source.
    pub fn state_mut(&mut self, record: &Name) -> &mut SourceState {
        self.sources.entry(record.clone()).or_default()
    }

    /// Makes the source due as soon as its files differ from `stamps`.
    pub fn watch(&mut self, record: &Name, stamps: InputStamps) {
        let (requests, _) = self.poller.get_or_insert_with(|| start_poller(self.context.clone()));
        _ = requests.send((record.clone(), Some(stamps)));
    }

    /// Has a source checked, whether it has changed or not.
    pub fn mark_due(&mut self, record: &Name) {
        self.due.insert(record.clone());
        self.context.request_repaint();
    }

    /// The next record to check, unless a check is under way. A record that is new to `model` is due too.
    pub fn next_due(&mut self, model: &Arc<Model>) -> Option<Name> {
        if self.listed.as_ptr() != Arc::as_ptr(model) {
            self.listed = Arc::downgrade(model);
            for (gone, _) in self.sources.extract_if(.., |record, _| model.files.get(record).is_none()) {
                if let Some((requests, _)) = &self.poller {
                    _ = requests.send((gone, None));
                }
            }
            for record in model.import_records().map(|file| file.path()) {
                if !self.sources.contains_key(record) {
                    self.sources.insert(record.clone(), SourceState::default());
                    self.due.insert(record.clone());
                }
            }
        }
        if let Some((_, changed)) = &self.poller {
            self.due.extend(changed.try_iter());
        }
        self.due.retain(|record| self.sources.contains_key(record));
        if self.check.is_some() { None } else { self.due.pop_first() }
    }

    /// Runs a check on another thread.
    pub fn start_check(&mut self, work: impl FnOnce() -> CheckCompletion + Send + 'static) {
        self.check = Some(Task::spawn(&self.context, work));
    }

    /// The end of the check, once its work is done.
    pub fn take_finished(&mut self) -> Option<Result<CheckCompletion, CaughtPanic>> {
        Task::take_finished(&mut self.check)
    }
}

/// Starts a thread that tells which records' files have changed and come to rest. It ends when the sender is dropped.
fn start_poller(context: egui::Context) -> (Sender<WatchRequest>, Receiver<Name>) {
    let (send_request, requests) = channel::<WatchRequest>();
    let (send_changed, changed) = channel();
    std::thread::spawn(move || {
        // Each record's files, and whether they had changed at the last look.
        let mut watched = BTreeMap::<Name, (InputStamps, bool)>::new();
        let mut next_look = Instant::now();
        loop {
            match requests.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                Ok((record, Some(stamps))) => _ = watched.insert(record, (stamps, false)),
                Ok((record, None)) => _ = watched.remove(&record),
                Err(RecvTimeoutError::Disconnected) => return,
                Err(RecvTimeoutError::Timeout) => {
                    for (record, (stamps, was_changing)) in &mut watched {
                        let is_changing = stamps.refresh();
                        if *was_changing && !is_changing && send_changed.send(record.clone()).is_ok() {
                            context.request_repaint();
                        }
                        *was_changing = is_changing;
                    }
                    next_look = Instant::now() + POLL_INTERVAL;
                }
            }
        }
    });
    (send_request, changed)
}
