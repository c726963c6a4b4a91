//! One file in memory. A file never changes: an edit or a reload makes a new file, so whatever was derived from a
//! file stays valid for as long as the `Arc` is the same.

use std::borrow::Cow;
use std::sync::{Arc, OnceLock};

use weft_data::draw::Image;
use weft_data::schema::{Cells, Name, Value};

use super::disk::{FileReadError, StoredBytes};
use super::paths::{nfc, split_addon};
use super::png::{PngError, decode_png};
use super::role::FileRole;
use super::text::decode_text;
use crate::diagnostic::Diagnostic;
use crate::json::{self, MemberPart, ParsedJson};

/// One version of one file, parsed or decoded on first use.
#[derive(Debug)]
pub struct ProjectFile {
    path: Name,
    role: FileRole,
    source: FileSource,
    parsed: OnceLock<ParsedJson>,
    /// The text, if it is not simply a part of the bytes.
    decoded: OnceLock<String>,
    image: OnceLock<Result<Arc<Image>, PngError>>,
    /// What [`read_table`](crate::read_table) made of the file.
    pub(crate) table: OnceLock<Result<Value, Diagnostic>>,
}

#[derive(Debug)]
enum FileSource {
    Stored(StoredBytes),
    /// The text is generated only on demand, which keeps a drag from rewriting it each frame.
    Edited {
        original: Arc<ProjectFile>,
        bytes: OnceLock<Arc<[u8]>>,
    },
}

impl ProjectFile {
    /// A file with these bytes.
    pub fn new(path: &str, bytes: impl AsRef<[u8]>) -> Arc<Self> {
        Self::from_stored(path, StoredBytes::Loaded(bytes.as_ref().into()))
    }

    pub(super) fn from_stored(path: &str, stored: StoredBytes) -> Arc<Self> {
        Self::with_source(path, FileSource::Stored(stored), OnceLock::new())
    }

    fn with_source(path: &str, source: FileSource, parsed: OnceLock<ParsedJson>) -> Arc<Self> {
        let role = FileRole::of(path);
        let path = nfc(path).as_ref().into();
        Arc::new(Self {
            path,
            role,
            source,
            parsed,
            decoded: OnceLock::new(),
            image: OnceLock::new(),
            table: OnceLock::new(),
        })
    }

    /// This JSON file with another value. The text keeps its comments and layout wherever the value is unchanged.
    pub fn edited(self: &Arc<Self>, root: Value) -> Arc<Self> {
        let original = if let FileSource::Edited { original, .. } = &self.source { original } else { self };
        if original.root() == Some(&root) {
            return original.clone();
        }
        let parsed = ParsedJson { root: Some(root), diagnostics: Vec::new() };
        Self::with_source(
            &self.path,
            FileSource::Edited { original: original.clone(), bytes: OnceLock::new() },
            parsed.into(),
        )
    }

    /// The path from the project's root, with forward slashes and in NFC.
    pub fn path(&self) -> &Name {
        &self.path
    }

    /// What the file is to the game.
    pub fn role(&self) -> FileRole {
        self.role
    }

    /// Whether the file lies in the project itself, or in one of these add-ons.
    pub fn is_enabled(&self, addons: &[Name]) -> bool {
        split_addon(&self.path).0.is_none_or(|addon| addons.iter().any(|listed| listed == addon))
    }

    /// Why the file could not be read. Unlike [`ProjectFile::bytes`], this reads nothing.
    pub(crate) fn read_error(&self) -> Option<&FileReadError> {
        if let FileSource::Stored(StoredBytes::Unreadable(cause)) = &self.source { Some(cause) } else { None }
    }

    pub(super) fn is_same_version(&self, other: &Self) -> bool {
        match (&self.source, &other.source) {
            // A stamp can miss a quick edit of equal length, so it serves only while the file has not been read.
            (FileSource::Stored(StoredBytes::Deferred(one)), FileSource::Stored(StoredBytes::Deferred(other)))
                if !(self.role.needs_naming() && one.is_read()) =>
            {
                one.stamp == other.stamp
            }
            _ => self.bytes() == other.bytes(),
        }
    }

    /// The content.
    pub fn bytes(&self) -> Result<&Arc<[u8]>, FileReadError> {
        match &self.source {
            FileSource::Stored(StoredBytes::Loaded(bytes)) => Ok(bytes),
            FileSource::Stored(StoredBytes::Deferred(deferred)) => deferred.bytes(),
            FileSource::Stored(StoredBytes::Unreadable(cause)) => Err(cause.clone()),
            FileSource::Edited { original, bytes } => Ok(bytes.get_or_init(|| {
                let new = self.root().unwrap_or(&Value::Null);
                let before = original.text().ok().zip(original.root());
                let text = before.map_or_else(|| json::print(new), |(text, old)| json::splice(text, old, new));
                text.into_bytes().into()
            })),
        }
    }

    /// Reads the file from the disk now, if it is one that is otherwise read on demand. Unlike [`ProjectFile::bytes`],
    /// this does not generate the text of an edited file.
    pub fn preload(&self) {
        if let FileSource::Stored(StoredBytes::Deferred(deferred)) = &self.source {
            // The result is cached, a failure too.
            _ = deferred.bytes();
        }
    }

    /// The content as text.
    pub fn text(&self) -> Result<&str, Diagnostic> {
        if let Some(text) = self.decoded.get() {
            return Ok(text);
        }
        let bytes = self.bytes().map_err(|cause| Diagnostic::error(&self.path, cause.to_string()))?;
        Ok(match decode_text(&self.path, bytes)? {
            Cow::Borrowed(text) => text,
            Cow::Owned(text) => self.decoded.get_or_init(|| text),
        })
    }

    /// The JSON value, or `None` if the syntax is broken.
    pub fn root(&self) -> Option<&Value> {
        self.parsed().root.as_ref()
    }

    /// The JSON value if the text has no error, not even a duplicate key, so that writing it back loses nothing.
    pub fn valid_root(&self) -> Option<&Value> {
        if self.syntax_errors().is_empty() { self.root() } else { None }
    }

    /// The diagnostics with the line and column of their paths in this JSON file.
    pub fn locate(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        json::locate(self.text().unwrap_or_default(), diagnostics.into_iter().map(|found| (found, MemberPart::Value)))
    }

    /// What is wrong with the JSON syntax.
    pub fn syntax_errors(&self) -> &[Diagnostic] {
        &self.parsed().diagnostics
    }

    fn parsed(&self) -> &ParsedJson {
        self.parsed.get_or_init(|| match self.text() {
            Ok(text) => json::parse(&self.path, text, pack_tile_cells),
            Err(diagnostic) => ParsedJson { root: None, diagnostics: vec![diagnostic] },
        })
    }

    /// The content as a PNG image.
    pub(crate) fn image(&self) -> Result<&Arc<Image>, &PngError> {
        let decode = || decode_png(self.bytes().map_err(PngError::Unreadable)?).map(Arc::new);
        self.image.get_or_init(decode).as_ref()
    }
}

/// Turns the runs of a `tilemap` into [`Cells`] as the file is parsed, so that an edit to a large layer copies and
/// compares only the chunks that it touches. Faulty runs stay a record, for the resolver to report.
fn pack_tile_cells(key: &str, value: &mut Value) {
    if key == "tilemap"
        && let Value::Record(layer) = value
        && let Some(cells) = layer.get("cells").and_then(Value::as_record).and_then(Cells::from_runs)
    {
        layer.set("cells", Value::Cells(cells));
    }
}
