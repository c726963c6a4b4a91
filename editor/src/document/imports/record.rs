//! The record of an import, in `imports/`. Its sets are objects and its files are plain JSON, so that it merges in git.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{ProjectFile, is_import_record, split_addon};
use weft_engine::prelude::{Name, Record, Value};
use weft_import::{ImportCollision, ImportOptions, MadeName};

use super::names::{StoredNames, symbol_of};
use crate::document::edits::{Draft, is_portable_path};
use crate::document::error::{AddAssetError, Edited};
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::merge::is_same_value;
use crate::document::model::Model;

const DOC: &str = "What an import made, to tell its source's changes from yours. Keep this file with the project.";
/// The key under `names` for the maps of worlds.
const MAPS_KEY: &str = "map";

/// The content of a file, as far as a merge needs it.
#[derive(Clone)]
pub(super) enum MadeContent {
    Json(Value),
    /// Of an image, which merges only as a whole.
    Hash(Name),
}

impl PartialEq for MadeContent {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Json(one), Self::Json(other)) => is_same_value(one, other),
            (Self::Hash(one), Self::Hash(other)) => one == other,
            _ => false,
        }
    }
}

impl MadeContent {
    /// `None` if the file cannot be read.
    pub fn of(file: &ProjectFile) -> Option<Self> {
        if file.path().ends_with(".json") {
            return file.valid_root().cloned().map(Self::Json);
        }
        Some(Self::Hash(format!("{:032x}", xxhash_rust::xxh3::xxh3_128(file.bytes().ok()?)).into()))
    }

    pub fn json(&self) -> Option<&Value> {
        if let Self::Json(value) = self { Some(value) } else { None }
    }
}

/// One file as the importer made it.
#[derive(Clone, PartialEq)]
pub(super) struct MadeFile {
    pub content: MadeContent,
    /// The outside file that it stands for, from the project's folder, and after a `#` the part of that file.
    pub origin: Option<Name>,
    /// Of the imports that share a file, the one with the highest revision has written it last.
    pub revision: i64,
    /// The source no longer has it, but the project has kept it.
    pub is_dropped: bool,
}

/// The files of one import, by the importer's paths.
pub(super) type MadeFiles = BTreeMap<Name, MadeFile>;

/// The source's names of things, by what the source knows them by under any name, such as `layer 12`.
pub(super) type SourceIdentities = BTreeMap<Name, Symbol>;

/// Leaves out an identity that several things have.
pub(super) fn identities_of(stated: BTreeMap<String, BTreeSet<MadeName>>) -> SourceIdentities {
    let symbol = |name: &MadeName| match name {
        MadeName::File(path) => symbol_of(path),
        MadeName::Field(component, field) => SymbolKind::Field(component.into()).named(field),
        MadeName::Layer(world, id) => SymbolKind::Id(world.into()).named(id),
        MadeName::Tag(tag) => SymbolKind::Tag.named(tag),
    };
    let unique = stated.iter().filter(|(_, names)| names.len() == 1);
    unique.filter_map(|(identity, names)| Some((identity.into(), symbol(names.first()?)))).collect()
}

#[derive(Clone)]
pub(super) struct ImportRecord {
    /// From the project's folder.
    pub source: Name,
    /// Whether the editor imports the source whenever it changes.
    pub follows: bool,
    /// Takes the place of `assets`, for a sprite that came with a folder.
    pub folder: Option<Name>,
    pub options: ImportOptions,
    /// The other files that were read, from the source's folder.
    pub inputs: BTreeSet<Name>,
    /// A hash of each note that the designer has been shown.
    pub noted: BTreeSet<Name>,
    /// The keys of the entries in the log of renames that `names` has taken in.
    pub known_renames: Vec<u32>,
    pub names: StoredNames,
    pub identities: SourceIdentities,
    pub files: MadeFiles,
}

impl Model {
    /// The records of the project's imports, damaged ones too.
    pub fn import_records(&self) -> impl Iterator<Item = &Arc<ProjectFile>> {
        self.files.iter().filter(|file| is_import_record(file.path()))
    }
}

impl Draft {
    /// Sets whether the editor imports a record's source whenever it changes.
    pub fn follow_import(&mut self, record: &str, follows: bool) -> Edited {
        self.set_member(record, &[], "follow", Some(Value::Bool(follows)))
    }

    /// Deletes a record. What the import has made stays, as the designer's own.
    pub fn forget_import(&mut self, record: &str) {
        self.put(record, None);
    }
}

impl ImportRecord {
    pub fn read(file: &ProjectFile) -> Result<Self, AddAssetError> {
        let damaged = |cause| AddAssetError::DamagedRecord { record: file.path().clone(), cause };
        if let Some(error) = file.syntax_errors().first() {
            return Err(damaged(format!("line {}: {}", error.position().0, error.text)));
        }
        let root = file.root().unwrap_or(&Value::Null);
        Self::from_value(root).map_err(|key| damaged(format!("its `{key}` is missing or wrong")))
    }

    /// The error is the faulty key.
    fn from_value(root: &Value) -> Result<Self, &'static str> {
        fn each<T, All: FromIterator<T>>(
            root: &Value,
            key: &'static str,
            read: impl Fn(&Name, &Value) -> Option<T>,
        ) -> Result<All, &'static str> {
            let members = root.get(key).map(|value| value.as_record().ok_or(key)).transpose()?;
            members.into_iter().flat_map(Record::iter).map(|(name, value)| read(name, value).ok_or(key)).collect()
        }
        let collision = |key: &Name, value: &Value| Some((key.to_string(), ImportCollision::parse(value.as_text()?)?));
        let folder =
            root.get("folder").map(|folder| folder.as_text().filter(|path| is_asset_path(&format!("{path}/a"))));
        root.get("files").ok_or("files")?;
        Ok(Self {
            source: root.get("source").and_then(Value::as_text).ok_or("source")?.into(),
            follows: root.get("follow") != Some(&Value::Bool(false)),
            folder: folder.map(|folder| folder.map(Name::from).ok_or("folder")).transpose()?,
            options: ImportOptions {
                collisions: each(root, "collisions", collision)?,
                guesses: each(root, "guessed_collisions", collision)?,
            },
            inputs: each(root, "read", |path, _| Some(path.clone()))?,
            noted: each(root, "noted", |key, _| Some(key.clone()))?,
            known_renames: each(root, "known_renames", |key, _| u32::from_str_radix(key, 16).ok())?,
            names: root.get("names").map_or(Some(StoredNames::default()), read_names).ok_or("names")?,
            identities: root.get("identities").map_or(Some(BTreeMap::new()), read_identities).ok_or("identities")?,
            files: each(root, "files", |path, file| Some((path.clone(), read_file(path, file)?)))?,
        })
    }

    pub fn to_file(&self, path: &str) -> Arc<ProjectFile> {
        let text = |text: &Name| Value::Text(text.clone());
        let mut root = Record::from([("doc", DOC.into()), ("source", text(&self.source))]);
        root.set("follow", Value::Bool(self.follows));
        if let Some(folder) = &self.folder {
            root.set("folder", text(folder));
        }
        let collisions = |all: &BTreeMap<String, ImportCollision>| {
            all.iter().map(|(key, choice)| (key.as_str().into(), choice.as_str().into())).collect()
        };
        let renames = self.known_renames.iter().map(|key| (format!("{key:08x}").into(), Value::Bool(true)));
        let parts: [(&str, Record); _] = [
            ("collisions", collisions(&self.options.collisions)),
            ("guessed_collisions", collisions(&self.options.guesses)),
            ("read", self.inputs.iter().map(|path| (path.clone(), Value::Bool(true))).collect()),
            ("noted", self.noted.iter().map(|key| (key.clone(), Value::Bool(true))).collect()),
            ("known_renames", renames.collect()),
            ("names", names_record(&self.names)),
            (
                "identities",
                grouped(self.identities.iter().map(|(identity, it)| (group_of(&it.kind), identity, &it.name))),
            ),
        ];
        for (key, part) in parts.into_iter().filter(|(_, part)| !part.is_empty()) {
            root.set(key, Value::Record(part));
        }
        root.set(
            "files",
            Value::Record(self.files.iter().map(|(path, file)| (path.clone(), file_value(file))).collect()),
        );
        ProjectFile::new(path, print(&Value::Record(root)))
    }
}

fn is_asset_path(path: &str) -> bool {
    is_portable_path(path) && split_addon(path).1.starts_with("assets/")
}

/// A record may come from a stranger, so it can name only the kinds of files that an importer makes.
fn is_valid_name(kind: &SymbolKind, name: &str) -> bool {
    match kind {
        SymbolKind::Asset => is_asset_path(name),
        SymbolKind::World | SymbolKind::Type | SymbolKind::Component => is_portable_path(name),
        _ => true,
    }
}

fn read_file(path: &str, written: &Value) -> Option<MadeFile> {
    let Symbol { kind, name } = symbol_of(path);
    let content = if path.ends_with(".json") {
        MadeContent::Json(written.get("json").filter(|json| json.as_record().is_some())?.clone())
    } else {
        MadeContent::Hash(written.get("hash")?.as_text()?.into())
    };
    is_valid_name(&kind, &name).then(|| MadeFile {
        content,
        origin: written.get("origin").and_then(Value::as_text).map(Name::from),
        revision: written.get("revision").and_then(Value::as_number).unwrap_or_default() as i64,
        is_dropped: written.get("dropped") == Some(&Value::Bool(true)),
    })
}

fn file_value(file: &MadeFile) -> Value {
    let members = [
        ("origin", file.origin.clone().map(Value::Text)),
        ("revision", (file.revision != 0).then_some(Value::Int(file.revision))),
        ("dropped", file.is_dropped.then_some(Value::Bool(true))),
        match &file.content {
            MadeContent::Json(json) => ("json", Some(json.clone())),
            MadeContent::Hash(hash) => ("hash", Some(Value::Text(hash.clone()))),
        },
    ];
    Value::Record(members.into_iter().filter_map(|(key, value)| Some((key.into(), value?))).collect())
}

/// A key such as `type` or `id of cave`.
fn group_of(kind: &SymbolKind) -> String {
    match kind.logged().1 {
        Some(owner) => format!("{kind} of {owner}"),
        None => kind.to_string(),
    }
}

fn kind_of(group: &str) -> Option<SymbolKind> {
    use SymbolKind::{Action, Animation, Asset, Case, Component, Field, Id, Message, Tag, Type, World};
    let (word, owner) = group.split_once(" of ").unwrap_or((group, ""));
    let owned = [Field, Case, Id, Animation].map(|kind| kind(Name::from(owner)));
    [Type, World, Asset, Component, Tag, Message, Action].into_iter().chain(owned).find(|kind| kind.to_string() == word)
}

/// Each entry is a group, a key in it and a name.
fn grouped<'a>(entries: impl Iterator<Item = (String, &'a Name, &'a Name)>) -> Record {
    let mut groups = BTreeMap::<String, Vec<(Name, Value)>>::new();
    for (group, key, name) in entries {
        groups.entry(group).or_default().push((key.clone(), Value::Text(name.clone())));
    }
    groups.into_iter().map(|(group, names)| (group.into(), Value::Record(names.into_iter().collect()))).collect()
}

fn names_record(names: &StoredNames) -> Record {
    let symbols = names.symbols.iter().map(|(symbol, name)| (group_of(&symbol.kind), &symbol.name, name));
    grouped(symbols.chain(names.maps.iter().map(|(from, to)| (MAPS_KEY.to_owned(), from, to))))
}

fn read_names(written: &Value) -> Option<StoredNames> {
    let mut names = StoredNames::default();
    for (group, members) in written.as_record()?.iter() {
        let kind = kind_of(group);
        for (from, to) in members.as_record()?.iter() {
            let to = Name::from(to.as_text()?);
            match &kind {
                Some(kind) if is_valid_name(kind, &to) => names.symbols.insert(kind.clone().named(from), to),
                None if group == MAPS_KEY => names.maps.insert(from.clone(), to),
                _ => return None,
            };
        }
    }
    Some(names)
}

fn read_identities(written: &Value) -> Option<SourceIdentities> {
    let mut identities = SourceIdentities::new();
    for (group, members) in written.as_record()?.iter() {
        let kind = kind_of(group)?;
        for (identity, name) in members.as_record()?.iter() {
            identities.insert(identity.clone(), kind.clone().named(name.as_text()?));
        }
    }
    Some(identities)
}
