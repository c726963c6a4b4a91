//! What was copied and the files that it needs, as the clipboard's text. Any program can write such a text, so reading
//! it checks its size and each path.

use std::path::Path;
use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use weft_engine::content::json::print;
use weft_engine::content::{FileRole, GAME_FILE, ProjectFile, split_addon};
use weft_engine::prelude::{Name, Record, Value};

use super::part::ProjectPart;
use crate::document::edits::is_portable_path;
use crate::document::error::{Edited, TransferError};

/// X11 passes little more than this to another program in one piece.
const MAX_MB: usize = 15;
pub(super) const MAX_BYTES: usize = MAX_MB << 20;
const MAX_FILES: usize = 2000;
pub(super) const TOO_LARGE: TransferError = TransferError::TooLarge { max_mb: MAX_MB, max_files: MAX_FILES };
/// The first key of the text. Its value is the version of the format.
const MARK: &str = "weft_clipboard";
const VERSION: i64 = 1;
/// Copied entities are read as a world with this path, which no project can have.
pub(super) const ENTITIES_FILE: &str = "worlds/<clipboard>.json";

/// Copied parts or entities, with the files that they need.
pub struct Clipping {
    /// Tells the project that this was copied from, without giving its path away.
    pub(super) origin: Name,
    /// The first file of each copied part.
    pub(super) copied: Vec<Name>,
    pub(super) entities: Option<Arc<ProjectFile>>,
    /// Among them may be a game.json, with only the input actions and the components of `game` that are needed.
    pub(super) files: Vec<Arc<ProjectFile>>,
}

/// What tells the project in the folder `root` from others.
pub(super) fn origin_of(root: &Path) -> Name {
    let root = root.canonicalize().unwrap_or_else(|_| root.to_owned());
    format!("{:08x}", crc32fast::hash(root.as_os_str().as_encoded_bytes())).into()
}

impl Clipping {
    /// All of these files, as if they had been copied in another project.
    pub(in crate::document) fn of_files(files: Vec<Arc<ProjectFile>>) -> Self {
        let copied = files.iter().map(|file| file.path().clone()).filter(|path| path != GAME_FILE).collect();
        Self { origin: Name::default(), copied, entities: None, files }
    }

    /// Whether a text is meant as a clipping. This looks only at its start.
    pub fn is_in(text: &str) -> bool {
        let first_key = text.trim_start().strip_prefix('{').and_then(|rest| rest.trim_start().strip_prefix('"'));
        first_key.is_some_and(|key| key.starts_with(MARK))
    }

    /// Whether entities were copied, and not whole types, worlds, components or assets.
    fn has_entities(&self) -> bool {
        self.entities.is_some()
    }

    pub(super) fn to_text(&self) -> Edited<String> {
        let mut root = Record::from([(MARK, Value::Int(VERSION)), ("origin", Value::Text(self.origin.clone()))]);
        match self.entities.as_ref().and_then(|file| file.root()?.get("entities")) {
            Some(entities) => root.set("entities", entities.clone()),
            None => root.set("copied", Value::List(self.copied.iter().cloned().map(Value::Text).collect())),
        };
        let mut files = Record::default();
        for file in &self.files {
            let bytes = file.bytes()?;
            let written = match str::from_utf8(bytes).ok().filter(|_| file.role() != FileRole::Media) {
                Some(text) => text.into(),
                None => Value::Record(Record::from([("base64", BASE64_STANDARD.encode(bytes).as_str().into())])),
            };
            files.set(split_addon(file.path()).1, written);
        }
        root.set("files", Value::Record(files));
        let text = print(&Value::Record(root));
        if text.len() > MAX_BYTES || self.files.len() > MAX_FILES { Err(TOO_LARGE.into()) } else { Ok(text) }
    }

    /// Reads a text for which [`Clipping::is_in`] holds.
    pub fn read(text: &str) -> Edited<Self> {
        if text.len() > MAX_BYTES {
            return Err(TOO_LARGE.into());
        }
        let parsed = ProjectFile::new("clipboard", text);
        let root = parsed.valid_root().filter(|root| root.get(MARK) == Some(&Value::Int(VERSION)));
        let root = root.ok_or(TransferError::Damaged)?;
        let files = root.get("files").and_then(Value::as_record).ok_or(TransferError::Damaged)?;
        if files.iter().count() > MAX_FILES {
            return Err(TOO_LARGE.into());
        }
        let copied = root.get("copied").and_then(Value::as_list).unwrap_or_default().iter().filter_map(Value::as_text);
        let world = |entities: &Value| print(&Value::Record(Record::from([("entities", entities.clone())])));
        let clipping = Self {
            origin: root.get("origin").and_then(Value::as_text).unwrap_or_default().into(),
            copied: copied.map(Name::from).collect(),
            entities: root.get("entities").map(|entities| ProjectFile::new(ENTITIES_FILE, world(entities))),
            files: files.iter().map(|(path, written)| read_file(path, written)).collect::<Result<_, _>>()?,
        };
        if clipping.copied.is_empty() == clipping.has_entities() {
            Ok(clipping)
        } else {
            Err(TransferError::Damaged.into())
        }
    }
}

fn read_file(path: &str, written: &Value) -> Result<Arc<ProjectFile>, TransferError> {
    const MAX_QUOTED_BYTES: usize = 120;
    let is_part = ProjectPart::of_path(path).is_some_and(|part| part.has_valid_name());
    if path != GAME_FILE && !(is_part && is_portable_path(path)) {
        return Err(TransferError::ForeignPath(path[..path.floor_char_boundary(MAX_QUOTED_BYTES)].into()));
    }
    let decoded = || BASE64_STANDARD.decode(written.get("base64")?.as_text()?).ok();
    let bytes = written.as_text().map(|text| text.as_bytes().to_vec()).or_else(decoded);
    Ok(ProjectFile::new(path, bytes.ok_or(TransferError::Damaged)?))
}
