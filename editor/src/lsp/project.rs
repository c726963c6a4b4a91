//! One project that the server follows: its files on the disk, the open buffers over them, and what is wrong with both.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde_json::{Value as Json, json};
use url::Url;
use weft_engine::content::{FileRole, ProjectWatcher, path_on_disk};
use weft_engine::prelude::{Diagnostic, Engine, Files, Name, OpenError};
use weft_engine::script::syntax::parse;

use super::buffers::OpenBuffer;
use super::positions::PositionMap;
use crate::document::{MediaCheck, Model, SymbolIndex};

/// A project as the client sees it.
pub(super) struct ServedProject {
    /// The folder as the client first named it, which may be through a link.
    root: PathBuf,
    disk: Files,
    watcher: Option<ProjectWatcher>,
    buffers: BTreeMap<Name, OpenBuffer>,
    /// Whether the disk or a buffer has changed since `model` was made.
    is_stale: bool,
    pub model: Arc<Model>,
    pub symbols: SymbolIndex,
    media: MediaCheck,
    /// The parameters of `publishDiagnostics` for each file that has problems, by URI.
    pub reports: BTreeMap<String, Json>,
}

impl ServedProject {
    /// Reads the project in `root`. Unlike the editor, this leaves an interrupted save as it is.
    pub fn open(engine: &Engine, root: &Path, wake: impl Fn() + Send + 'static) -> Result<Self, OpenError> {
        let watcher = ProjectWatcher::new(root, wake);
        let disk = Files::read(root)?;
        if let Err(error) = &watcher {
            tracing::warn!("weft: warning: changes in {} are noticed only when you save: {error}", root.display());
        }
        Ok(Self {
            root: std::path::absolute(root).unwrap_or_else(|_| root.to_owned()),
            model: Arc::new(Model::new(engine, disk.clone())),
            disk,
            watcher: watcher.ok(),
            buffers: BTreeMap::new(),
            is_stale: true,
            symbols: SymbolIndex::default(),
            media: MediaCheck::default(),
            reports: BTreeMap::new(),
        })
    }

    /// The open buffer of the file at `path`.
    pub fn buffer(&self, path: &str) -> Option<&OpenBuffer> {
        self.buffers.get(path)
    }

    /// Whether any buffer is open.
    pub fn has_buffers(&self) -> bool {
        !self.buffers.is_empty()
    }

    /// Opens or replaces a buffer.
    pub fn set_buffer(&mut self, buffer: OpenBuffer) {
        self.buffers.insert(buffer.file.path().clone(), buffer);
        self.is_stale = true;
    }

    /// Closes a buffer, so that the disk counts again.
    pub fn close_buffer(&mut self, path: &str) {
        self.buffers.remove(path);
        self.reread(path);
        self.is_stale = true;
    }

    /// Reads a file again without waiting for the watcher. With no watcher, reads all files.
    pub fn reread(&mut self, path: &str) {
        let subpath = if self.watcher.is_some() { path } else { "" };
        self.is_stale |= !self.disk.refresh(&self.root, subpath).is_empty();
    }

    /// The URI of the file at `path`.
    pub fn uri(&self, path: &str) -> Option<String> {
        match self.buffers.get(path) {
            Some(buffer) => Some(buffer.uri.clone()),
            None => Url::from_file_path(path_on_disk(&self.root, path)).ok().map(String::from),
        }
    }

    /// The text that the client's positions in the file at `path` refer to. It is empty for a file that is no text.
    pub fn text(&self, path: &str) -> &str {
        match self.buffers.get(path) {
            Some(buffer) => &buffer.text,
            None => {
                let file = self.model.files.get(path).filter(|file| file.role() != FileRole::Media);
                file.and_then(|file| file.text().ok()).unwrap_or_default()
            }
        }
    }

    /// Brings the model and the reports up to date.
    pub fn update(&mut self) {
        if let Some(watcher) = &self.watcher {
            self.is_stale |= !watcher.refresh(&mut self.disk).is_empty();
        }
        if !std::mem::take(&mut self.is_stale) {
            return;
        }
        let mut files = self.disk.clone();
        for buffer in self.buffers.values() {
            files.insert(buffer.file.clone());
        }
        self.model = Arc::new(self.model.with_files(files));
        self.symbols.update(&self.model);
        self.media.update(&self.model);

        let problems = Vec::from_iter(self.problems());
        let by_file = problems.chunk_by(|one, other| one.file == other.file);
        self.reports = by_file.filter_map(|problems| self.report(problems)).collect();
    }

    /// What `weft check` lists, and what is wrong with the open shared scripts that nothing uses yet.
    fn problems(&self) -> BTreeSet<Diagnostic> {
        let of_project = [&self.model.diagnostics, &self.symbols.problems, &self.media.problems];
        let mut problems: BTreeSet<_> = of_project.into_iter().flatten().cloned().collect();
        for OpenBuffer { file, .. } in self.buffers.values() {
            if file.role() == FileRole::SharedScript && !self.model.is_used(file) {
                match parse(file) {
                    Ok(_) => problems.extend(self.symbols.check_script(&self.model, file)),
                    Err(error) => problems.extend([error]),
                }
            }
        }
        problems
    }

    /// The URI and the report of the one file that has these problems.
    fn report(&self, problems: &[Diagnostic]) -> Option<(String, Json)> {
        let path = &problems.first()?.file;
        let uri = self.uri(path)?;
        let positions = PositionMap::new(self.text(path));
        let to_json = |problem: &Diagnostic| {
            json!({
                "range": positions.token_range(problem.line, problem.column),
                "severity": if problem.is_error() { 1 } else { 2 },
                "source": "weft",
                "message": problem.text,
            })
        };
        let mut report = json!({ "uri": uri, "diagnostics": problems.iter().map(to_json).collect::<Json>() });
        if let Some(version) = self.buffers.get(path).and_then(|buffer| buffer.version) {
            report["version"] = version.into();
        }
        Some((uri, report))
    }
}
