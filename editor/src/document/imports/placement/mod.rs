//! Chooses the project's name for each file, field and entity of an import. A thing keeps the name that it had, shares
//! with other imports where they mean the same, and otherwise takes a name that nothing has in any letter case.

mod members;
mod owners;
mod parts;

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::is_tombstone;
use weft_engine::prelude::{Name, Value};

use super::clashes::{ClashSide, ImportClash, ImportFindings, file_words};
use super::classes::{can_join_fields, can_join_types, contains, member, members};
use super::names::{numbered, path_of, symbol_of};
use super::record::MadeContent;
use super::version::ImportVersion;
use crate::document::mentions::SymbolKind;
use crate::document::model::Model;
use crate::document::plain;

pub(super) use members::{map_files, single_imports};
pub(super) use owners::{FileOwner, ImportHistory, owners_of};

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
            // An import that never had the name has no say: the rename may be another source's, which has freed it.
            let renamed_in = |version: &ImportVersion| {
                let name = version.names.of(&before);
                (name != symbol.name && !is_tombstone(&name) && version.symbols().contains(&before)).then_some(name)
            };
            if let Some(name) = old.into_iter().chain(others).find_map(renamed_in) {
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
                // The asset is as its last import left it, however far behind the others are.
                let newest = sharers.iter().max_by_key(|sharer| sharer.made().revision);
                sharers.iter().all(|sharer| has_origin(sharer) || fits(sharer.content()))
                    || kind == SymbolKind::Asset && newest.is_some_and(|newest| fits(newest.content()))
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
}
