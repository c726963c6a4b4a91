//! The server's loop: the protocol's life cycle, the client's buffers, and the publishing of diagnostics.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{Sender, channel};

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value as Json, json};
use weft_engine::content::{FileRole, GAME_FILE};
use weft_engine::prelude::{Engine, Name, OpenError};

use super::answers::{ClientAbilities, ScriptQuestion};
use super::buffers::{OpenBuffer, locate_in_project, path_of};
use super::positions::{LspPosition, PositionMap};
use super::project::ServedProject;
use super::transport::{ClientFrame, read_frame, write_frame};

/// Why the server had to stop.
#[derive(Debug, thiserror::Error)]
pub enum LspError {
    #[error(transparent)]
    Open(#[from] OpenError),
    #[error("the connection to the editor failed: {0}")]
    Connection(#[from] io::Error),
}

/// Why a message of the client was refused.
#[derive(Debug, thiserror::Error)]
enum ProtocolFault {
    #[error("the first request must be `initialize`")]
    NotInitialized,
    #[error("the server is initialized already")]
    InitializedTwice,
    #[error("the server has been shut down")]
    ShutDown,
    #[error("the server has no method `{0}`")]
    UnknownMethod(String),
    #[error("the parameter `{name}` is not valid: {cause}")]
    InvalidParameter { name: &'static str, cause: serde_json::Error },
}

impl ProtocolFault {
    fn code(&self) -> ErrorCode {
        match self {
            Self::NotInitialized => ErrorCode::ServerNotInitialized,
            Self::InitializedTwice | Self::ShutDown => ErrorCode::InvalidRequest,
            Self::UnknownMethod(_) => ErrorCode::MethodNotFound,
            Self::InvalidParameter { .. } => ErrorCode::InvalidParams,
        }
    }
}

/// What wakes the server.
enum ServerEvent {
    Input(io::Result<Option<ClientFrame>>),
    DiskChanged,
}

#[derive(Clone, Copy, PartialEq)]
enum ServerPhase {
    Starting,
    Running,
    ShutDown,
}

/// Serves one client until it exits. `project` is checked even while none of its files is open; without it, the
/// client's workspace is. Returns whether the client shut the server down first, as the protocol asks.
pub fn serve(
    engine: &Engine,
    project: Option<&Path>,
    input: impl Read + Send + 'static,
    output: impl Write,
) -> Result<bool, LspError> {
    let (sender, events) = channel();
    let mut server = LanguageServer {
        engine,
        output,
        events: sender.clone(),
        phase: ServerPhase::Starting,
        client: ClientAbilities::default(),
        projects: BTreeMap::new(),
        pinned: BTreeSet::new(),
        open_files: BTreeMap::new(),
        published: BTreeMap::new(),
    };
    if let Some(root) = project {
        let key = server.open_project(root)?;
        server.pinned.insert(key);
    }
    std::thread::Builder::new().name("weft-lsp-input".into()).spawn(move || {
        let mut input = BufReader::new(input);
        loop {
            let frame = read_frame(&mut input);
            let is_last = !matches!(frame, Ok(Some(_)));
            if sender.send(ServerEvent::Input(frame)).is_err() || is_last {
                break;
            }
        }
    })?;
    // Changes that have queued up are taken in together, so fast typing is checked once.
    while let Ok(first) = events.recv() {
        for event in std::iter::once(first).chain(events.try_iter()) {
            if let ServerEvent::Input(frame) = event
                && !server.receive(frame?)?
            {
                return Ok(server.phase == ServerPhase::ShutDown);
            }
        }
        server.publish()?;
    }
    Ok(false)
}

struct LanguageServer<'a, W> {
    engine: &'a Engine,
    output: W,
    events: Sender<ServerEvent>,
    phase: ServerPhase,
    client: ClientAbilities,
    /// By their canonical folders.
    projects: BTreeMap<PathBuf, ServedProject>,
    /// The projects that stay open when their last file is closed.
    pinned: BTreeSet<PathBuf>,
    /// The project and the path of each open buffer, by URI.
    open_files: BTreeMap<String, (PathBuf, Name)>,
    /// What the client has been told, by URI.
    published: BTreeMap<String, Json>,
}

impl<W: Write> LanguageServer<'_, W> {
    /// Handles one frame, and returns whether to go on.
    fn receive(&mut self, frame: Option<ClientFrame>) -> io::Result<bool> {
        match frame {
            None => return Ok(false),
            Some(ClientFrame::Malformed(response)) => write_frame(&mut self.output, &response)?,
            Some(ClientFrame::Message(Message::Request(request))) => {
                self.publish()?;
                let response = match self.answer(&request) {
                    Ok(result) => Response::new_ok(request.id, result),
                    Err(fault) => Response::new_err(request.id, fault.code() as i32, fault.to_string()),
                };
                Message::from(response).write(&mut self.output)?;
            }
            Some(ClientFrame::Message(Message::Notification(Notification { method, params }))) => {
                if method == "exit" {
                    return Ok(false);
                }
                if self.phase == ServerPhase::Running
                    && let Err(fault) = self.take_notification(&method, &params)
                {
                    tracing::warn!("weft: warning: `{method}` was ignored: {fault}");
                }
            }
            Some(ClientFrame::Message(Message::Response(_))) => {}
        }
        Ok(true)
    }

    fn answer(&mut self, Request { method, params, .. }: &Request) -> Result<Json, ProtocolFault> {
        match (self.phase, method.as_str()) {
            (ServerPhase::Starting, "initialize") => Ok(self.initialize(params)),
            (ServerPhase::Starting, _) => Err(ProtocolFault::NotInitialized),
            (ServerPhase::ShutDown, _) => Err(ProtocolFault::ShutDown),
            (ServerPhase::Running, "initialize") => Err(ProtocolFault::InitializedTwice),
            (ServerPhase::Running, "shutdown") => {
                self.phase = ServerPhase::ShutDown;
                Ok(Json::Null)
            }
            (ServerPhase::Running, _) => {
                let question =
                    ScriptQuestion::of(method, params).ok_or_else(|| ProtocolFault::UnknownMethod(method.clone()))?;
                let uri = parameter(params, "/textDocument/uri")?;
                let position = parameter(params, "/position")?;
                Ok(self.answer_about(question, uri, position).unwrap_or_default())
            }
        }
    }

    /// `None` for a file that is no script of an open project.
    fn answer_about(&self, question: ScriptQuestion, uri: &str, position: LspPosition) -> Option<Json> {
        let (key, path) = self.locate(uri)?;
        let is_script = matches!(FileRole::of(&path), FileRole::Script | FileRole::SharedScript);
        question.answer(self.projects.get(&key).filter(|_| is_script)?, &path, position, self.client)
    }

    /// The canonical folder of the project that reads the file at `uri`, and the file's path there.
    fn locate(&self, uri: &str) -> Option<(PathBuf, Name)> {
        self.open_files.get(uri).cloned().or_else(|| {
            let (root, path) = locate_in_project(uri)?;
            Some((root.canonicalize().ok()?, path))
        })
    }

    fn initialize(&mut self, params: &Json) -> Json {
        self.phase = ServerPhase::Running;
        self.client = ClientAbilities::read(&params["capabilities"]);
        if self.pinned.is_empty() {
            let listed = params["workspaceFolders"].as_array().into_iter().flatten().map(|folder| &folder["uri"]);
            for folder in listed.chain([&params["rootUri"]]).filter_map(|uri| path_of(uri.as_str()?)) {
                // As for the editor, a repository may keep its project in `content`.
                let root =
                    [folder.clone(), folder.join("content")].into_iter().find(|root| root.join(GAME_FILE).is_file());
                if let Some(key) = root.and_then(|root| self.open_project_or_warn(&root)) {
                    self.pinned.insert(key);
                }
            }
        }
        const WHOLE_TEXT: u8 = 1;
        json!({
            "serverInfo": { "name": "weft", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "textDocumentSync": { "openClose": true, "change": WHOLE_TEXT, "save": true },
                "completionProvider": { "triggerCharacters": [".", ":", "\""] },
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", ","] },
                "definitionProvider": true,
            },
        })
    }

    /// Opens the project in `root` unless it is open, and returns its key in `projects`.
    fn open_project(&mut self, root: &Path) -> Result<PathBuf, OpenError> {
        let key = root.canonicalize().map_err(|source| OpenError::Unreadable { path: root.to_owned(), source })?;
        if !self.projects.contains_key(&key) {
            let events = self.events.clone();
            let wake = move || drop(events.send(ServerEvent::DiskChanged));
            self.projects.insert(key.clone(), ServedProject::open(self.engine, root, wake)?);
        }
        Ok(key)
    }

    fn open_project_or_warn(&mut self, root: &Path) -> Option<PathBuf> {
        const WARNING: u8 = 2;
        let opened = self.open_project(root);
        if let Err(error) = &opened {
            // If the output has failed, so will the next write, which ends the server.
            _ = self.notify("window/showMessage", json!({ "type": WARNING, "message": error.to_string() }));
        }
        opened.ok()
    }

    fn take_notification(&mut self, method: &str, params: &Json) -> Result<(), ProtocolFault> {
        let uri = || parameter::<&str>(params, "/textDocument/uri");
        let version = params["textDocument"]["version"].as_i64();
        match method {
            "textDocument/didOpen" => self.set_text(uri()?, parameter(params, "/textDocument/text")?, version),
            "textDocument/didChange" => {
                let uri = uri()?;
                let buffer = self.open_files.get(uri).and_then(|(key, path)| self.projects.get(key)?.buffer(path));
                let mut text = buffer.map(|buffer| buffer.text.clone());
                for change in parameter::<Vec<Json>>(params, "/contentChanges")? {
                    apply_change(&mut text, &change)?;
                }
                if let Some(text) = text {
                    self.set_text(uri, text, version);
                }
            }
            "textDocument/didSave" => self.reread(uri()?),
            "textDocument/didClose" => self.close(uri()?),
            "workspace/didChangeWatchedFiles" => {
                for change in parameter::<Vec<Json>>(params, "/changes")? {
                    self.reread(parameter(&change, "/uri")?);
                }
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes in a buffer's text. A file that no project reads is ignored.
    fn set_text(&mut self, uri: &str, text: String, version: Option<i64>) {
        if !self.open_files.contains_key(uri)
            && let Some((root, path)) = locate_in_project(uri)
            && let Some(key) = self.open_project_or_warn(&root)
        {
            self.open_files.insert(uri.into(), (key, path));
        }
        if let Some((key, path)) = self.open_files.get(uri)
            && let Some(project) = self.projects.get_mut(key)
        {
            project.set_buffer(OpenBuffer::new(uri.into(), path, text, version));
        }
    }

    fn reread(&mut self, uri: &str) {
        if let Some((key, path)) = self.locate(uri)
            && let Some(project) = self.projects.get_mut(&key)
        {
            project.reread(&path);
        }
    }

    fn close(&mut self, uri: &str) {
        let Some((key, path)) = self.open_files.remove(uri) else { return };
        let Some(project) = self.projects.get_mut(&key) else { return };
        project.close_buffer(&path);
        if !project.has_buffers() && !self.pinned.contains(&key) {
            self.projects.remove(&key);
            self.open_files.retain(|_, (other, _)| *other != key);
        }
    }

    /// Brings each project up to date, and tells the client of the files whose problems have changed.
    fn publish(&mut self) -> io::Result<()> {
        if self.phase != ServerPhase::Running {
            return Ok(());
        }
        let mut reports = BTreeMap::new();
        for project in self.projects.values_mut() {
            project.update();
            reports.extend(project.reports.clone());
        }
        let previous = std::mem::take(&mut self.published);
        // Clearing comes first, since a file's URI changes to the client's spelling when the client opens it.
        for uri in previous.keys().filter(|uri| !reports.contains_key(*uri)) {
            self.notify("textDocument/publishDiagnostics", json!({ "uri": uri, "diagnostics": [] }))?;
        }
        for (_, report) in reports.iter().filter(|(uri, report)| previous.get(*uri) != Some(*report)) {
            self.notify("textDocument/publishDiagnostics", report.clone())?;
        }
        self.published = reports;
        Ok(())
    }

    fn notify(&mut self, method: &str, params: Json) -> io::Result<()> {
        Message::from(Notification { method: method.into(), params }).write(&mut self.output)
    }
}

/// The value at a JSON pointer in a message's parameters.
fn parameter<'a, T: Deserialize<'a>>(params: &'a Json, pointer: &'static str) -> Result<T, ProtocolFault> {
    let value = params.pointer(pointer).unwrap_or(&Json::Null);
    T::deserialize(value).map_err(|cause| ProtocolFault::InvalidParameter { name: &pointer[1..], cause })
}

/// Applies one item of `contentChanges`. The server asks for whole texts, but some clients send ranges regardless.
fn apply_change(text: &mut Option<String>, change: &Json) -> Result<(), ProtocolFault> {
    let new: String = parameter(change, "/text")?;
    if change["range"].is_null() {
        *text = Some(new);
    } else if let Some(text) = text {
        let positions = PositionMap::new(text);
        let start = positions.offset(parameter(change, "/range/start")?);
        let end = positions.offset(parameter(change, "/range/end")?);
        text.replace_range(start..end.max(start), &new);
    }
    Ok(())
}
