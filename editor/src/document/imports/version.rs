//! What one import made at one time, and how that reads in the project's names.

use std::cell::OnceCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::content::{PathSegment, ProjectFile};
use weft_engine::prelude::{Files, Name, Value};

use super::names::{ProjectNames, ending, path_of, symbol_of};
use super::paths::joined;
use super::record::{ImportRecord, MadeContent};
use crate::document::mentions::{Mention, MentionLocation, Symbol, SymbolKind};
use crate::document::model::{Model, stem};
use crate::document::plain;

/// The files in which Tiled keeps the classes of a project's maps.
const CLASS_FILE_ENDINGS: [&str; 2] = [".tiled-project", "objecttypes.xml"];

pub(super) struct ImportVersion {
    /// The path of the record.
    pub path: Name,
    pub record: ImportRecord,
    pub names: ProjectNames,
    model: Arc<Model>,
    /// A project of nothing but this version's components, whose schemas say which texts are names.
    schemas: OnceCell<Model>,
    symbols: OnceCell<BTreeSet<Symbol>>,
}

impl ImportVersion {
    /// An earlier import, under the names that its things have by now.
    pub fn recorded(path: Name, record: ImportRecord, model: &Arc<Model>) -> Self {
        let names = ProjectNames::following(record.names.clone(), &record.known_renames, model);
        Self { names, ..Self::unnamed(path, record, model) }
    }

    /// A new import, whose names are still to be chosen.
    pub fn unnamed(path: Name, record: ImportRecord, model: &Arc<Model>) -> Self {
        Self {
            path,
            record,
            names: ProjectNames::default(),
            model: model.clone(),
            schemas: OnceCell::new(),
            symbols: OnceCell::new(),
        }
    }

    /// Where the project has the file that the importer calls `key`.
    pub fn path_of(&self, key: &str) -> Name {
        let symbol = symbol_of(key);
        path_of(&self.model, &symbol.kind, &self.names.of(&symbol))
    }

    /// The importer's JSON for a file, in the source's names.
    pub fn json(&self, key: &str) -> Option<&Value> {
        self.record.files.get(key)?.content.json()
    }

    /// The files that hold the defaults of its classes, with `/project` standing for the project's folder.
    pub fn class_files(&self) -> BTreeSet<PathBuf> {
        let folder = Path::new(self.record.source.as_str()).parent().unwrap_or(Path::new(""));
        let is_class_file = |path: &&Name| CLASS_FILE_ENDINGS.iter().any(|ending| path.ends_with(ending));
        let locate = |path: &Name| joined(Path::new("/project"), folder.join(path.as_str()));
        self.record.inputs.iter().filter(is_class_file).map(locate).collect()
    }

    /// Follows the assets that were moved to another folder by hand, which leaves no entry in the log of renames.
    pub fn find_moved_assets(&mut self, is_owned: impl Fn(&Name) -> bool) {
        let model = self.model.clone();
        let mut keys = Vec::from_iter(self.record.files.keys().filter(|key| key.starts_with("assets/")).cloned());
        keys.sort_by_key(|key| ending(key).ends_with(".json"));
        let own: BTreeSet<_> = keys.iter().map(|key| self.path_of(key)).collect();
        for key in keys {
            let path = self.path_of(&key);
            if model.files.get(&path).is_some() {
                continue;
            }
            let mut namesakes = model.files.iter().filter(|file| {
                let found = file.path();
                found.starts_with("assets/") && stem(found) == stem(&path) && !own.contains(found) && !is_owned(found)
            });
            if let Some(file) = namesakes.find(|file| MadeContent::of(file) == Some(self.content_of(&key))) {
                self.names.stored.set(symbol_of(&key), file.path().clone());
            }
        }
    }

    /// Calls `found` for each name in one of the importer's files.
    pub fn mentions(&self, key: &str, found: &mut dyn FnMut(Mention)) {
        let as_file = |key: &str| Some(ProjectFile::new(key, "{}").edited(self.json(key)?.clone()));
        let schemas = self.schemas.get_or_init(|| {
            let mut files = Files::default();
            for key in self.record.files.keys().filter(|key| key.starts_with("components/")) {
                if let Some(file) = as_file(key) {
                    files.insert(file);
                }
            }
            self.model.with_files(files)
        });
        if let Some(file) = as_file(key) {
            schemas.mentions(&file, found);
        }
    }

    /// All that the importer's files define or name, in the source's names.
    pub fn symbols(&self) -> &BTreeSet<Symbol> {
        self.symbols.get_or_init(|| {
            let mut symbols = BTreeSet::new();
            for key in self.record.files.keys() {
                symbols.insert(symbol_of(key));
                self.mentions(key, &mut |mention| _ = symbols.insert(mention.symbol));
            }
            symbols
        })
    }

    /// One of the importer's files in the project's names.
    pub fn content_of(&self, key: &str) -> MadeContent {
        let Some(mut root) = self.json(key).cloned() else { return self.record.files[key].content.clone() };
        let mut changes = Vec::new();
        self.mentions(key, &mut |mention| {
            let name = self.names.of(&mention.symbol);
            if name != mention.symbol.name && mention.symbol.kind != SymbolKind::Asset {
                changes.push((mention, name));
            }
        });
        replace_names(&mut root, changes);
        // A path can mean nothing else, so it is followed in any kind of file.
        replace_texts(&mut root, &|text| {
            let is_own = text.starts_with("assets/") && self.record.files.contains_key(text);
            is_own.then(|| self.path_of(text)).filter(|path| path != text)
        });
        if let Some(name) = map_name(&root).and_then(|name| self.names.stored.maps.get(name)) {
            root.set_part(&["map", "name"], Value::Text(name.clone()));
        }
        MadeContent::Json(root)
    }
}

/// The name of the map of worlds that a world lies on.
pub(super) fn map_name(world: &Value) -> Option<&str> {
    world.get("map")?.get("name")?.as_text()
}

/// The keys of one object change together, so that two of them can swap.
fn replace_names(root: &mut Value, mut changes: Vec<(Mention, Name)>) {
    let mut keys = BTreeMap::<_, BTreeMap<Name, Name>>::new();
    changes.sort_by_key(|(mention, _)| Reverse(mention.range.start));
    for (Mention { location, range, .. }, name) in changes {
        let renamed = |old: &str| Name::from([&old[..range.start], name.as_str(), &old[range.end..]].concat());
        match location {
            MentionLocation::Value(path) => {
                if let Some(Value::Text(text)) = plain::lookup_or_insert(root, &path) {
                    *text = renamed(text);
                }
            }
            MentionLocation::Key(mut path) => {
                if let Some(PathSegment::Key(key)) = path.pop() {
                    keys.entry((Reverse(path.len()), path)).or_default().insert(key.clone(), renamed(&key));
                }
            }
            MentionLocation::Script => {}
        }
    }
    for ((_, path), renamed) in keys {
        if let Some(Value::Record(record)) = plain::lookup_or_insert(root, &path) {
            *record =
                record.iter().map(|(key, value)| (renamed.get(key).unwrap_or(key).clone(), value.clone())).collect();
        }
    }
}

fn replace_texts(value: &mut Value, new_text: &dyn Fn(&str) -> Option<Name>) {
    if !plain::walk(value).filter_map(Value::as_text).any(|text| new_text(text).is_some()) {
        return;
    }
    match value {
        Value::Text(text) => *text = new_text(text).unwrap_or_default(),
        Value::List(items) => {
            for item in items.items_mut() {
                replace_texts(item, new_text);
            }
        }
        Value::Record(record) => {
            let replaced = |(key, member): (&Name, &Value)| {
                let mut member = member.clone();
                replace_texts(&mut member, new_text);
                (key.clone(), member)
            };
            *record = record.iter().map(replaced).collect();
        }
        _ => {}
    }
}
