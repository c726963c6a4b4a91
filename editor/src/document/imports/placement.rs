//! Chooses the project's name for each file, field and entity of an import. A thing keeps the name that it had, shares
//! with other imports where they mean the same, and otherwise takes a name that nothing has in any letter case.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::is_tombstone;
use weft_engine::prelude::{Name, Value};

use super::clashes::{ClashSide, ImportClash, ImportFindings, file_words};
use super::classes::{can_join_fields, can_join_types, contains, member, members};
use super::matching::{NamePairs, entities_by_id, own_id, pair_entities};
use super::names::{numbered, path_of, symbol_of};
use super::record::{MadeContent, MadeFile};
use super::version::{ImportVersion, map_name};
use crate::document::mentions::{Symbol, SymbolKind};
use crate::document::model::Model;
use crate::document::plain;

/// A file of one version of an import.
#[derive(Clone, Copy)]
pub(super) struct FileOwner<'a> {
    pub version: &'a ImportVersion,
    pub key: &'a Name,
}

impl<'a> FileOwner<'a> {
    pub fn made(&self) -> &'a MadeFile {
        &self.version.record.files[self.key]
    }

    pub fn content(&self) -> MadeContent {
        self.version.content_of(self.key)
    }

    fn name(&self) -> Name {
        self.version.names.of(&symbol_of(self.key))
    }

    /// The project's name of something that this file defines. `kind` takes the source's name of the owner.
    fn inner_name(&self, kind: fn(Name) -> SymbolKind, name: &str) -> Name {
        self.version.names.of(&kind(symbol_of(self.key).name).named(name))
    }
}

/// The other imports' files, by their paths in the project.
pub(super) type FileOwners<'a> = BTreeMap<Name, Vec<FileOwner<'a>>>;

pub(super) fn owners_of(others: &[ImportVersion]) -> FileOwners<'_> {
    let mut owners = FileOwners::new();
    for version in others {
        for key in version.record.files.keys() {
            owners.entry(version.path_of(key)).or_default().push(FileOwner { version, key });
        }
    }
    owners
}

/// What an import does with a file that is in the project, and that no import has made.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Adoption {
    Keep,
    Replace,
    /// The file is a class, and gets what it lacks.
    Join,
}

/// Where a file of the new import goes.
pub(super) struct PlacedFile<'a> {
    pub key: Name,
    pub path: Name,
    /// The same file at the last import. It lies elsewhere if it can no longer be shared.
    pub earlier: Option<FileOwner<'a>>,
    /// The other imports that have the file at `path`.
    pub sharers: &'a [FileOwner<'a>],
    pub adoption: Option<Adoption>,
}

/// The earlier imports that a new one has to fit in with.
pub(super) struct ImportHistory<'a> {
    /// The last import of the same source.
    pub old: Option<&'a ImportVersion>,
    /// From the new import's files to those of `old`.
    pub pairs: &'a NamePairs,
    pub others: &'a [ImportVersion],
    pub owners: &'a FileOwners<'a>,
    /// The source has a record that cannot be read, so any file that no import owns may be its own.
    pub is_damaged: bool,
}

impl<'a> ImportHistory<'a> {
    fn earlier(&self, key: &str) -> Option<FileOwner<'a>> {
        Some(FileOwner { version: self.old?, key: self.pairs.get(key)? })
    }

    pub fn sharers(&self, path: &str) -> &'a [FileOwner<'a>] {
        self.owners.get(path).map_or(&[], Vec::as_slice)
    }
}

struct FilePlacer<'a, 'b, 'c> {
    model: &'a Model,
    history: &'b ImportHistory<'a>,
    new: &'b mut ImportVersion,
    findings: &'b mut ImportFindings<'c>,
    /// In lower case: the paths that this import has, or had the last time.
    own_paths: BTreeSet<String>,
    /// The spelling of each file and folder of the project, by its path in lower case.
    spellings: BTreeMap<String, &'a str>,
    /// The other imports' files by their origins and by their keys.
    relatives: BTreeMap<&'a Name, Vec<FileOwner<'a>>>,
    /// The source seems to have been imported before, with no record.
    is_unrecorded: bool,
}

/// Fills in the names of `new`, and returns where its files go.
pub(super) fn place<'a>(
    model: &'a Model,
    history: &ImportHistory<'a>,
    new: &mut ImportVersion,
    findings: &mut ImportFindings<'_>,
) -> Vec<PlacedFile<'a>> {
    let mut spellings = BTreeMap::new();
    for path in model.files.iter().map(|file| file.path().as_str()) {
        let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
        spellings.extend(folders.chain([path]).map(|part| (part.to_lowercase(), part)));
    }
    let mut relatives = BTreeMap::<_, Vec<_>>::new();
    for owner in history.owners.values().flatten() {
        for name in owner.made().origin.iter().chain([owner.key]) {
            relatives.entry(name).or_default().push(*owner);
        }
    }
    let old_paths = history.old.into_iter().flat_map(|old| old.record.files.keys().map(move |key| old.path_of(key)));
    let own_paths = old_paths.map(|path| path.to_lowercase()).collect();
    let mut placer =
        FilePlacer { model, history, new, findings, own_paths, spellings, relatives, is_unrecorded: false };
    placer.is_unrecorded = history.old.is_none() && placer.meets_own_files();
    placer.follow_other_renames();
    let (worlds, rest): (Vec<_>, Vec<_>) =
        placer.keys_in_order().into_iter().partition(|key| key.starts_with("worlds/"));
    let mut placed: Vec<_> = rest.into_iter().map(|key| placer.place_file(key)).collect();
    let worlds: Vec<_> = worlds.into_iter().map(|key| placer.place_file(key)).collect();
    placer.name_maps(&worlds);
    placed.extend(worlds);
    placed
}

impl<'a> FilePlacer<'a, '_, '_> {
    /// A file is compared under the final names of the files that it refers to, so those come first.
    fn keys_in_order(&self) -> Vec<Name> {
        let files = &self.new.record.files;
        let assets_in = |key: &str| {
            let texts = self.new.json(key).into_iter().flat_map(plain::walk).filter_map(Value::as_text);
            Vec::from_iter(texts.filter(|text| text.starts_with("assets/") && files.contains_key(*text)))
        };
        let rank = |key: &Name| match symbol_of(key).kind {
            SymbolKind::Asset if self.new.json(key).is_none() => 0,
            SymbolKind::Asset => 1 + usize::from(assets_in(key).iter().any(|path| path.ends_with(".json"))),
            SymbolKind::Component => 3,
            _ => 4,
        };
        let mut keys = Vec::from_iter(files.keys().cloned());
        keys.sort_by_cached_key(rank);
        keys
    }

    /// The name that a new file gets if nothing is in its way.
    fn wanted_name(&self, key: &str) -> Name {
        let path = match &self.new.record.folder {
            Some(folder) if key.starts_with("assets/") => key.replacen("assets", folder, 1),
            _ => key.into(),
        };
        // On Windows and macOS the file would land in a folder that differs only in case.
        let mut folders = path.rmatch_indices('/').map(|(end, _)| path.split_at(end));
        let respelt =
            folders.find_map(|(folder, rest)| Some([*self.spellings.get(&folder.to_lowercase())?, rest].concat()));
        symbol_of(respelt.as_ref().unwrap_or(&path)).name
    }

    /// Whether a world of the import is there already and no import owns it. Without a world, any file counts.
    fn meets_own_files(&self) -> bool {
        let keys = || self.new.record.files.keys();
        let has_world = keys().any(|key| key.starts_with("worlds/"));
        let is_there = |key: &Name| {
            let path = path_of(self.model, &symbol_of(key).kind, &self.wanted_name(key));
            self.model.files.get(&path).is_some() && self.history.sharers(&path).is_empty()
        };
        self.history.is_damaged || keys().filter(|key| !has_world || key.starts_with("worlds/")).any(is_there)
    }

    /// Takes over the renames of what needs no name of its own: tags, enum values, animations and members of records.
    fn follow_other_renames(&mut self) {
        let ImportHistory { old, others, pairs, .. } = *self.history;
        if old.is_none() && others.is_empty() {
            return;
        }
        let mut symbols = BTreeSet::new();
        for key in self.new.record.files.keys() {
            self.new.mentions(key, &mut |mention| match &mention.symbol.kind {
                SymbolKind::Field(owner) if !owner.contains('.') => {}
                SymbolKind::World
                | SymbolKind::Type
                | SymbolKind::Asset
                | SymbolKind::Component
                | SymbolKind::Id(_) => {}
                _ => _ = symbols.insert(mention.symbol),
            });
        }
        for symbol in symbols {
            let (before, others) = match &symbol.kind {
                SymbolKind::Animation(sheet) => {
                    (SymbolKind::Animation(pairs.get(sheet).unwrap_or(sheet).clone()).named(&symbol.name), &[][..])
                }
                _ => (symbol.clone(), others),
            };
            let mut names = old.into_iter().chain(others).map(|version| version.names.of(&before));
            if let Some(name) = names.find(|name| *name != symbol.name && !is_tombstone(name)) {
                self.new.names.stored.set(symbol, name);
            }
        }
    }

    fn place_file(&mut self, key: Name) -> PlacedFile<'a> {
        let symbol = symbol_of(&key);
        let earlier = self.history.earlier(&key);
        let wanted = self.wanted_name(&key);
        let (name, adoption) = match earlier.filter(|earlier| self.can_stay(&key, *earlier)) {
            Some(earlier) => (earlier.name(), None),
            None => self.find_name(&key, &wanted),
        };
        let path = path_of(self.model, &symbol.kind, &name);
        if name != wanted
            && self.model.files.get(&path).is_none()
            && earlier.is_none_or(|earlier| earlier.name() != name)
        {
            let (what, shown) = (file_words(&key), symbol_of(&path).name);
            self.findings.notes.push(format!("{what} comes in as {shown}, since the project has another of its name"));
        }
        self.own_paths.insert(path.to_lowercase());
        self.new.names.stored.set(symbol.clone(), name);
        let placed = PlacedFile { key, sharers: self.history.sharers(&path), path, earlier, adoption };
        match symbol.kind {
            SymbolKind::Component => self.name_fields(&placed),
            SymbolKind::World => self.name_entities(&placed),
            _ => {}
        }
        placed
    }

    fn can_stay(&self, key: &str, earlier: FileOwner<'_>) -> bool {
        let path = earlier.version.path_of(earlier.key);
        let sharers = self.history.sharers(&path);
        self.spellings.get(&path.to_lowercase()).is_none_or(|spelling| *spelling == path)
            && (sharers.is_empty()
                || symbol_of(key).kind == SymbolKind::World
                || earlier.content() == self.new.content_of(key)
                || self.can_share(key, sharers))
    }

    fn can_share(&self, key: &str, sharers: &[FileOwner<'_>]) -> bool {
        let origin = &self.new.record.files[key].origin;
        let has_origin = |sharer: &FileOwner<'_>| origin.is_some() && sharer.made().origin == *origin;
        match symbol_of(key).kind {
            SymbolKind::Component => true,
            SymbolKind::World => sharers.iter().all(has_origin),
            kind => {
                let content = self.new.content_of(key);
                let fits = |other: MadeContent| match (other.json(), content.json()) {
                    (Some(other), Some(own)) if kind == SymbolKind::Type => can_join_types(other, own),
                    _ => other == content,
                };
                sharers.iter().all(|sharer| has_origin(sharer) || fits(sharer.content()))
            }
        }
    }

    fn find_name(&mut self, key: &Name, wanted: &Name) -> (Name, Option<Adoption>) {
        let kind = symbol_of(key).kind;
        let kinship = self.new.record.files[key].origin.iter().chain([key]);
        let relatives = kinship.filter_map(|name| self.relatives.get(name)).flatten();
        let relatives: indexmap::IndexSet<_> =
            relatives.filter(|owner| symbol_of(owner.key).kind == kind).map(FileOwner::name).collect();
        // A sprite of a folder belongs in that folder, even if another folder has its twin.
        let relatives = relatives.into_iter().filter(|_| self.new.record.folder.is_none()).collect::<Vec<_>>();
        let mut may_ask = kind != SymbolKind::Asset || self.is_unrecorded;
        for name in relatives.into_iter().chain(numbered(&kind, wanted)) {
            let path = path_of(self.model, &kind, &name);
            let sharers = self.history.sharers(&path);
            let lower_case = path.to_lowercase();
            if self.own_paths.contains(&lower_case) {
                continue;
            }
            if !sharers.is_empty() {
                if self.can_share(key, sharers) {
                    return (name, None);
                }
            } else if self.model.files.get(&path).is_some() {
                let asks = may_ask && (name == *wanted || self.history.is_damaged);
                if let Some(adoption) = self.adopt(key, &name, asks) {
                    return (name, Some(adoption));
                }
                may_ask = false;
            } else if !self.spellings.contains_key(&lower_case) && self.model.resolve_name(&kind, &name).is_none() {
                return (name, None);
            }
        }
        unreachable!("the numbered names never end")
    }

    /// What becomes of a file that no import owns. `None` leaves it alone.
    fn adopt(&mut self, key: &str, name: &Name, asks: bool) -> Option<Adoption> {
        let kind = symbol_of(key).kind;
        let path = path_of(self.model, &kind, name);
        let existing = MadeContent::of(self.model.files.get(&path)?);
        let content = self.new.content_of(key);
        if existing.as_ref() == Some(&content) {
            return Some(Adoption::Keep);
        }
        if !asks {
            return None;
        }
        if let Some((existing, own)) = existing.as_ref().and_then(MadeContent::json).zip(content.json()) {
            let is_imported = existing.get("group") == own.get("group");
            let agrees = |(name, field): (&Name, &Value)| {
                member(existing, "fields", name).is_none_or(|known| {
                    known == field || is_imported && (!self.is_unrecorded || can_join_fields(known, field, false))
                })
            };
            match kind {
                SymbolKind::Type if contains(existing, own) => return Some(Adoption::Keep),
                SymbolKind::Type if can_join_types(existing, own) => return Some(Adoption::Join),
                SymbolKind::Component if members(own, "fields").all(agrees) => return Some(Adoption::Join),
                _ => {}
            }
        }
        let clash = ImportClash::of_file(&path, "there already", "another of that name");
        match self.findings.decide(ImportClash { allows_both: true, ..clash }) {
            ClashSide::Mine => Some(Adoption::Keep),
            ClashSide::Theirs => Some(Adoption::Replace),
            ClashSide::Both => None,
        }
    }

    /// A field that cannot share its name with another import's field gets a name of its own.
    fn name_fields(&mut self, placed: &PlacedFile<'a>) {
        let Some(own) = self.new.json(&placed.key).cloned() else { return };
        let class_files = self.new.class_files();
        let definition = |owner: &FileOwner<'_>| {
            Some((owner.content().json()?.clone(), !owner.version.class_files().is_disjoint(&class_files)))
        };
        let existing = self.model.files.get(&placed.path).filter(|_| placed.adoption == Some(Adoption::Join));
        let existing = existing.and_then(|file| Some((file.root()?.clone(), false)));
        let others: Vec<_> = placed.sharers.iter().filter_map(definition).chain(existing).collect();
        let name_in = |owner: &FileOwner<'_>, field: &str| {
            member(owner.version.json(owner.key)?, "fields", field).map(|_| owner.inner_name(SymbolKind::Field, field))
        };
        let before = |field: &str| placed.earlier.as_ref().and_then(|earlier| name_in(earlier, field));
        let old_fields = placed.earlier.and_then(|earlier| earlier.version.json(earlier.key));
        let mut taken = BTreeSet::from_iter(
            old_fields.into_iter().flat_map(|old| members(old, "fields")).filter_map(|(field, _)| before(field)),
        );
        let component = symbol_of(&placed.key).name;
        // The definitions are compared in the project's names, before this component's own fields have theirs.
        let translated = self.new.content_of(&placed.key);
        for (field, written) in members(&own, "fields") {
            let written = translated.json().and_then(|all| member(all, "fields", field)).unwrap_or(written);
            let fits = |name: &Name| {
                others.iter().all(|(other, is_one)| {
                    member(other, "fields", name).is_none_or(|known| can_join_fields(known, written, *is_one))
                })
            };
            let kind = SymbolKind::Field(component.clone());
            let numbered =
                numbered(&kind, field).filter(|name| name == field || member(&own, "fields", name).is_none());
            let mut candidates = placed.sharers.iter().filter_map(|sharer| name_in(sharer, field)).chain(numbered);
            let name =
                before(field).filter(fits).or_else(|| candidates.find(|name| !taken.contains(name) && fits(name)));
            let name = name.unwrap_or_else(|| field.clone());
            if name != *field && before(field).as_ref() != Some(&name) && !fits(field) {
                let component = symbol_of(&placed.path).name;
                self.findings.notes.push(format!(
                    "The property `{field}` comes in as `{component}.{name}`, since another import gives it another type or default"
                ));
            }
            taken.insert(name.clone());
            self.new.names.stored.set(kind.named(field), name);
        }
    }

    /// An entity keeps its id, and a new one takes no id that the designer has given.
    fn name_entities(&mut self, placed: &PlacedFile<'a>) {
        let Some(earlier) = placed.earlier.or(placed.sharers.first().copied()) else { return };
        let (Some(old), Some(new)) = (earlier.version.json(earlier.key), self.new.json(&placed.key).cloned()) else {
            return;
        };
        let pairs = pair_entities(old, &new);
        let old_names: BTreeMap<_, _> =
            entities_by_id(old).into_keys().map(|id| (id, earlier.inner_name(SymbolKind::Id, id))).collect();
        let mut taken: BTreeSet<_> = old_names.values().cloned().collect();
        let present =
            self.model.files.get(&placed.path).and_then(|file| file.root()).map(entities_by_id).unwrap_or_default();
        let kind = SymbolKind::Id(symbol_of(&placed.key).name);
        let entities = entities_by_id(&new);
        for (id, entity) in &entities {
            let is_free = |name: &Name| {
                let is_same = |found: &&Value| name == id && (own_id(id).is_some() || found == entity);
                !taken.contains(name)
                    && (name == id || !entities.contains_key(name.as_str()))
                    && present.get(name.as_str()).is_none_or(is_same)
            };
            let name = match pairs.get(*id) {
                Some(old_id) => old_names[old_id.as_str()].clone(),
                None => numbered(&kind, id).find(is_free).unwrap_or_default(),
            };
            taken.insert(name.clone());
            self.new.names.stored.set(Symbol { kind: kind.clone(), name: (*id).into() }, name);
        }
    }

    /// New worlds get a map of their own, or they would lie on top of those of another source with the same name.
    fn name_maps(&mut self, worlds: &[PlacedFile<'a>]) {
        let is_first =
            worlds.iter().all(|world| world.earlier.is_none() && self.model.files.get(&world.path).is_none());
        if let Some(old) = self.history.old.filter(|_| !is_first) {
            self.new.names.stored.maps.clone_from(&old.record.names.maps);
        }
        if !is_first {
            return;
        }
        let files = self.model.files.iter().filter(|file| file.path().starts_with("worlds/"));
        let mut taken: BTreeSet<Name> =
            files.filter_map(|file| map_name(file.document()?.head())).map(Name::from).collect();
        let wanted =
            BTreeSet::from_iter(worlds.iter().filter_map(|world| map_name(self.new.json(&world.key)?)).map(Name::from));
        for name in wanted {
            let free = numbered(&SymbolKind::World, &name).find(|free| taken.insert(free.clone())).unwrap_or_default();
            if free != name {
                self.new.names.stored.maps.insert(name, free);
            }
        }
    }
}
