//! One file in memory. A file never changes: an edit or a reload makes a new file, so whatever was derived from a
//! file stays valid for as long as the `Arc` is the same.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock, Mutex, OnceLock, PoisonError};

use weft_data::schema::{Cells, Name, Value};

use super::disk::{FileReadError, StoredBytes};
use super::paths::{nfc, split_addon};
use super::picture::{EncodedPicture, PictureError};
use super::role::FileRole;
use super::text::decode_text;
use crate::diagnostic::{DeferredPosition, Diagnostic};
use crate::json::{self, JsonDocument, JsonPlace, MemberPart, ParsedJson};

/// One version of one file, parsed or decoded on first use.
#[derive(Debug)]
pub struct ProjectFile {
    path: Name,
    role: FileRole,
    source: FileSource,
    parsed: OnceLock<ParsedJson>,
    document: OnceLock<Option<JsonDocument>>,
    /// The lines and columns that have been looked up, so that an undo back to this version need not parse it again.
    positions: Mutex<BTreeMap<JsonPlace, (usize, usize)>>,
    /// The text, if it is not simply a part of the bytes.
    decoded: OnceLock<String>,
    picture: OnceLock<Result<Arc<EncodedPicture>, PictureError>>,
    /// What [`read_table`](crate::read_table) made of the file.
    pub(crate) table: OnceLock<Result<Value, Diagnostic>>,
}

#[derive(Debug)]
enum FileSource {
    Stored(StoredBytes),
    /// The file is its document. Its text and its whole value are made only on demand, since they cost what the file does.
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

    fn with_source(path: &str, source: FileSource, document: OnceLock<Option<JsonDocument>>) -> Arc<Self> {
        let role = FileRole::of(path);
        let path = nfc(path).as_ref().into();
        Arc::new(Self {
            path,
            role,
            source,
            parsed: OnceLock::new(),
            document,
            positions: Mutex::default(),
            decoded: OnceLock::new(),
            picture: OnceLock::new(),
            table: OnceLock::new(),
        })
    }

    /// This JSON file with another value. The text keeps its comments and layout wherever the value is unchanged.
    pub fn edited(self: &Arc<Self>, root: Value) -> Arc<Self> {
        self.with_document(JsonDocument::new(root))
    }

    /// Like [`ProjectFile::edited`], at a cost that goes with what differs from this file's document.
    pub fn with_document(self: &Arc<Self>, document: JsonDocument) -> Arc<Self> {
        let original = self.original().unwrap_or(self);
        if original.document() == Some(&document) { original.clone() } else { Self::edit_of(original, document) }
    }

    fn edit_of(original: &Arc<Self>, document: JsonDocument) -> Arc<Self> {
        let source = FileSource::Edited { original: original.clone(), bytes: OnceLock::new() };
        Self::with_source(&original.path, source, Some(document).into())
    }

    /// The stored version that this file is an edit of.
    pub fn original(&self) -> Option<&Arc<Self>> {
        if let FileSource::Edited { original, .. } = &self.source { Some(original) } else { None }
    }

    fn stored(&self) -> &Self {
        self.original().map_or(self, Arc::as_ref)
    }

    fn copy_of_edit(&self) -> Option<Arc<Self>> {
        Some(Self::edit_of(self.original()?, self.document()?.clone()))
    }

    /// An equal file that shares no text or value that is made on demand. Use it to keep a version for long, or to read
    /// its text once.
    pub fn uncached(self: &Arc<Self>) -> Arc<Self> {
        self.copy_of_edit().unwrap_or_else(|| self.clone())
    }

    /// Whether both have equal bytes. The text of an edited file is made only if nothing else tells.
    pub fn has_same_content(&self, other: &Self) -> bool {
        let originals = self.original().zip(other.original());
        (!self.path.ends_with(".json") || self.document() == other.document())
            && (originals.is_some_and(|(ours, theirs)| Arc::ptr_eq(ours, theirs)) || self.bytes() == other.bytes())
    }

    /// About the memory that this version keeps alive besides that of `other`, another version of the file.
    pub fn bytes_beyond(&self, other: Option<&Self>) -> usize {
        let stored = self.stored();
        let is_related = |other: &&Self| std::ptr::eq(stored, other.stored());
        let beyond = |document: Option<&JsonDocument>, other: Option<&JsonDocument>| {
            document.map_or(0, |document| document.bytes_beyond(other.unwrap_or(&JsonDocument::default())))
        };
        if let Some(related) = other.filter(is_related) {
            return if self.path.ends_with(".json") { beyond(self.document(), related.document()) } else { 0 };
        }
        stored.bytes().map_or(0, |bytes| bytes.len()) + beyond(self.document.get().and_then(Option::as_ref), None)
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

    /// The JSON value, or `None` if the syntax is broken. For an edited world it is put together on first use, so prefer
    /// [`ProjectFile::document`] wherever the file may be one.
    pub fn root(&self) -> Option<&Value> {
        self.parsed().root.as_ref()
    }

    /// The JSON value in the form that edits change, or `None` if the syntax is broken.
    pub fn document(&self) -> Option<&JsonDocument> {
        self.document.get_or_init(|| self.root().cloned().map(JsonDocument::new)).as_ref()
    }

    /// The JSON value if the text has no error, not even a duplicate key, so that writing it back loses nothing.
    pub fn valid_root(&self) -> Option<&Value> {
        if self.syntax_errors().is_empty() { self.root() } else { None }
    }

    /// The diagnostics with the positions of their paths in this JSON file.
    pub fn locate(&self, diagnostics: impl IntoIterator<Item = Diagnostic>) -> Vec<Diagnostic> {
        self.locate_parts(diagnostics.into_iter().map(|found| (found, MemberPart::Value)).collect())
    }

    pub(crate) fn locate_parts(&self, diagnostics: Vec<(Diagnostic, MemberPart)>) -> Vec<Diagnostic> {
        let places: Vec<_> = diagnostics.iter().map(|(found, part)| (found.path.clone(), *part)).collect();
        let diagnostics = diagnostics.into_iter().map(|(found, _)| found);
        let Some(copy) = self.copy_of_edit() else {
            return diagnostics.zip(self.positions_of(&places)).map(|(found, position)| found.at(position)).collect();
        };
        let positions = Arc::new(LazyLock::new(move || copy.positions_of(&places)));
        let defer = |(index, found): (usize, Diagnostic)| {
            let positions = positions.clone();
            Diagnostic { deferred: Some(DeferredPosition(Arc::new(move || positions[index]))), ..found.at((0, 0)) }
        };
        diagnostics.enumerate().map(defer).collect()
    }

    fn positions_of(&self, places: &[JsonPlace]) -> Vec<(usize, usize)> {
        let known = || self.positions.lock().unwrap_or_else(PoisonError::into_inner);
        let cached: Option<_> = places.iter().map(|place| known().get(place).copied()).collect();
        cached.unwrap_or_else(|| {
            let positions = json::locate(self.text().unwrap_or_default(), places);
            known().extend(places.iter().cloned().zip(positions.iter().copied()));
            positions
        })
    }

    /// What is wrong with the JSON syntax.
    pub fn syntax_errors(&self) -> &[Diagnostic] {
        if self.original().is_some() { &[] } else { &self.parsed().diagnostics }
    }

    fn parsed(&self) -> &ParsedJson {
        self.parsed.get_or_init(|| {
            if self.original().is_some() {
                return ParsedJson { root: self.document().map(JsonDocument::to_root), diagnostics: Vec::new() };
            }
            match self.text() {
                Ok(text) => json::parse(&self.path, text, pack_tile_cells),
                Err(diagnostic) => ParsedJson { root: None, diagnostics: vec![diagnostic] },
            }
        })
    }

    /// The content as an image, of which only the header is read.
    pub(crate) fn picture(&self) -> Result<&Arc<EncodedPicture>, &PictureError> {
        let open = || EncodedPicture::new(&self.path, self.bytes().map_err(PictureError::Unreadable)?).map(Arc::new);
        self.picture.get_or_init(open).as_ref()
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
