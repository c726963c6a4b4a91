//! A whole project, resolved. Loading again reuses all that was made from unchanged files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock, PoisonError};

use weft_data::draw::{Sheet, Tileset};
use weft_data::schema::{Name, NameMap, Schemas};

use crate::assets::read_sheets;
use crate::blueprint::Vocabulary;
use crate::components::read_schemas;
use crate::index::{Index, Respelling, same_files};
use crate::reader::Reader;
use crate::renames::{NameKind, RENAMES_FILE, Rename, read_renames};
use crate::settings::listed_addons;
use crate::tilesets::read_tilesets;
use crate::types::{Types, resolve_types};
use crate::worlds::Surroundings;
use crate::{Catalog, Diagnostic, EntityType, File, Files, GAME_FILE, GameSettings, Playtest, WorldSpec, nfc};

/// Everything that a game is made from, and all that is wrong with it.
pub struct Content {
    /// From `game.json`.
    pub game: GameSettings,
    /// The built-in components and the project's own.
    pub schemas: Arc<Schemas>,
    /// Entity types by name.
    pub types: BTreeMap<Name, Arc<EntityType>>,
    /// Worlds by name.
    pub worlds: BTreeMap<Name, Arc<WorldSpec>>,
    /// Ordered by file and place.
    pub diagnostics: Vec<Diagnostic>,
    /// From `renames.json`, the oldest first.
    pub renames: Vec<Rename>,
    fingerprint: OnceLock<String>,
    sheets: Arc<NameMap<Sheet>>,
    tilesets: Arc<BTreeMap<Name, Arc<Tileset>>>,
    game_file: Arc<File>,
    files: Files,
    index: Index,
    catalog: Arc<Catalog>,
    schema_diagnostics: Vec<Diagnostic>,
    asset_diagnostics: Vec<Diagnostic>,
}

impl Content {
    pub fn load(files: &Files, catalog: &Arc<Catalog>, previous: Option<&Self>) -> Self {
        Self::load_noting(files, catalog, previous, None)
    }

    /// Every value that is read as something other than it is spelt, such as `"3"` for 3.
    pub fn respellings(files: &Files, catalog: &Arc<Catalog>) -> Vec<Respelling> {
        let (sender, found) = channel();
        let content = Self::load_noting(files, catalog, None, Some(sender));
        content.playtests().values().for_each(|file| _ = content.read_playtest(file));
        found.try_iter().collect()
    }

    fn load_noting(
        files: &Files,
        catalog: &Arc<Catalog>,
        previous: Option<&Self>,
        respellings: Option<Sender<Respelling>>,
    ) -> Self {
        let mut diagnostics = Vec::new();
        let mut index = Index::new(files, &listed_addons(files), &mut diagnostics);
        index.respellings = respellings;
        let previous_names = previous.filter(|old| old.index.has_same_names(&index));
        if let Some(old) = previous_names {
            index.named_extras = old.index.named_extras.clone();
        }

        let (schemas, schema_diagnostics) = match previous_names.filter(|old| {
            same_entries(&old.index.components, &index.components) && old.index.scripts.keys().eq(index.scripts.keys())
        }) {
            Some(old) => (old.schemas.clone(), old.schema_diagnostics.clone()),
            None => {
                let (schemas, diagnostics) = read_schemas(&catalog.components, &index);
                (Arc::new(schemas), diagnostics)
            }
        };
        let mut asset_diagnostics = Vec::new();
        let (sheets, tilesets) = match previous.filter(|old| same_entries(&old.index.assets, &index.assets)) {
            Some(old) => {
                asset_diagnostics.clone_from(&old.asset_diagnostics);
                (old.sheets.clone(), old.tilesets.clone())
            }
            None => (
                Arc::new(read_sheets(&index, &mut asset_diagnostics)),
                Arc::new(read_tilesets(&index, &mut asset_diagnostics)),
            ),
        };

        let previous = previous_names.filter(|old| old.schemas == schemas);
        let words = Vocabulary { schemas: &schemas, catalog };
        let types = resolve_types(&index, words, previous.map_or(&Types::new(), |old| &old.types));

        let game_file = files.get(GAME_FILE).cloned().unwrap_or_else(|| {
            diagnostics.push(Diagnostic::error(GAME_FILE, "this file is missing"));
            File::new(GAME_FILE, "{}")
        });
        let mut reader = Reader::new(&game_file, &index);
        let game = GameSettings::read(&mut reader, files, words, &types);
        diagnostics.extend(reader.finish());

        let mut renames = Vec::new();
        if let Some(mut reader) = files.get(RENAMES_FILE).map(|file| Reader::new(file, &index)) {
            renames = read_renames(&mut reader);
            diagnostics.extend(reader.finish());
        }

        let around = Surroundings { index: &index, words, types: &types, game: &game };
        let same_game = previous.is_some_and(|old| old.game == game);
        let is_kept = |name: &Name, old: &Arc<EntityType>| types.get(name).is_some_and(|new| Arc::ptr_eq(old, new));
        let changed: Vec<_> = previous
            .iter()
            .flat_map(|old| &old.types)
            .filter(|(name, old)| !is_kept(name, old))
            .map(|(name, _)| name)
            .collect();
        let resolve = |(name, layers): (&Name, _)| match previous.and_then(|old| old.worlds.get(name)) {
            Some(old) if same_game && old.is_current(layers, &changed) => (name.clone(), old.clone()),
            old => {
                let revised = old.filter(|_| same_game).and_then(|old| old.revised(layers, &around));
                (
                    name.clone(),
                    Arc::new(revised.unwrap_or_else(|| WorldSpec::resolve(layers, &around, old.map(Arc::as_ref)))),
                )
            }
        };
        let worlds: BTreeMap<_, _> = index.worlds.iter().map(resolve).collect();

        diagnostics.extend(schema_diagnostics.iter().chain(&asset_diagnostics).cloned());
        diagnostics.extend(types.values().flat_map(|ty| &ty.diagnostics).cloned());
        diagnostics.extend(worlds.values().flat_map(|world| &world.diagnostics).cloned());
        let catalog = catalog.clone();
        let mut content = Self {
            game,
            schemas,
            types,
            worlds,
            diagnostics: Vec::new(),
            renames,
            fingerprint: OnceLock::new(),
            sheets,
            tilesets,
            game_file,
            files: files.clone(),
            index,
            catalog,
            schema_diagnostics,
            asset_diagnostics,
        };
        content.add_diagnostics(diagnostics);
        content
    }

    pub fn add_diagnostics(&mut self, more: Vec<Diagnostic>) {
        self.diagnostics.extend(more);
        self.diagnostics.sort();
        self.diagnostics.dedup();
    }

    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Whether anything keeps the game from starting.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The type that `name` means, now or earlier.
    pub fn entity_type(&self, name: &str) -> Option<&Arc<EntityType>> {
        self.types.get(self.index.type_name(name)?)
    }

    /// The world that `name` means, now or earlier, with its present name.
    pub fn world(&self, name: &str) -> Option<(&Name, &Arc<WorldSpec>)> {
        self.worlds.get_key_value(self.index.world_name(name)?)
    }

    /// The image or sprite sheet at `path`.
    pub fn sheet(&self, path: &str) -> Option<&Sheet> {
        self.sheets.get(&*nfc(path))
    }

    /// The tileset at `path`.
    pub fn tileset(&self, path: &str) -> Option<&Arc<Tileset>> {
        self.tilesets.get(&*nfc(path))
    }

    /// The asset at `path`.
    pub fn asset(&self, path: &str) -> Option<&Arc<File>> {
        self.index.assets.get(&*nfc(path))
    }

    /// Why the asset at `path` cannot be loaded, if it cannot.
    pub fn why_unusable(&self, path: &str) -> Option<&String> {
        self.index.unusable.get(path)
    }

    /// The files of no known kind that fields name.
    pub(crate) fn named_extras(&self) -> BTreeSet<Name> {
        let noted = |content: &Self| content.index.named_extras.lock().unwrap_or_else(PoisonError::into_inner).clone();
        // A reload only adds to the set, so it takes a fresh load to tell which are still named.
        if noted(self).is_empty() { BTreeSet::new() } else { noted(&Self::load(&self.files, &self.catalog, None)) }
    }

    /// The assets by path.
    pub fn assets(&self) -> &BTreeMap<Name, Arc<File>> {
        &self.index.assets
    }

    /// The playtest files by name. They are no part of the game, so they are read only on request.
    pub fn playtests(&self) -> &BTreeMap<Name, Arc<File>> {
        &self.index.playtests
    }

    /// The file that defines a component, unless Rust code does.
    pub fn component_file(&self, name: &str) -> Option<&Arc<File>> {
        self.index.components.get(name)
    }

    /// What a component was called before the renames in the log.
    pub fn first_name_of_component(&self, name: &Name) -> Name {
        let renames = self.renames.iter().rev().filter(|rename| rename.kind == NameKind::Component);
        renames.fold(name, |name, rename| if rename.to == *name { &rename.from } else { name }).clone()
    }

    /// The scripts by the name of their component.
    pub fn scripts(&self) -> &BTreeMap<Name, Arc<File>> {
        &self.index.scripts
    }

    /// Reads a playtest against this content.
    pub fn read_playtest(&self, file: &File) -> (Playtest, Vec<Diagnostic>) {
        let mut reader = Reader::new(file, &self.index);
        let playtest =
            Playtest::read(&mut reader, Vocabulary { schemas: &self.schemas, catalog: &self.catalog }, &self.game);
        (playtest, reader.finish())
    }

    /// The same for two loads only if all that the simulation reads is the same.
    pub fn fingerprint(&self) -> &str {
        self.fingerprint.get_or_init(|| format!("{:016x}", self.hash_of_files()))
    }

    fn hash_of_files(&self) -> u64 {
        let Index { components, scripts, types, worlds, assets, .. } = &self.index;
        let sheets = assets.values().filter(|file| file.role().is_json());
        let files = components
            .values()
            .chain(scripts.values())
            .chain(types.values().chain(worlds.values()).flatten())
            .chain(sheets);
        let mut hasher = xxhash_rust::xxh3::Xxh3::new();
        for file in files.chain([&self.game_file]).chain(self.files.get(RENAMES_FILE)) {
            hasher.update(file.path().as_bytes());
            hasher.update(file.bytes().map_or(&[][..], |bytes| bytes));
        }
        for (path, _) in assets.iter().filter(|(_, file)| file.role().is_played()) {
            hasher.update(path.as_bytes());
        }
        hasher.digest()
    }

    /// An error at the place where an entity of a world is written, or else at the world's start.
    pub fn error_at(&self, world: &str, id: &str, text: String) -> Diagnostic {
        let world = self.worlds.get(world);
        match world.and_then(|world| world.source_of(id)) {
            Some((file, place)) => {
                let diagnostic =
                    Diagnostic { path: vec!["entities".into(), place.into()], ..Diagnostic::error(file.path(), text) };
                file.locate([diagnostic]).remove(0)
            }
            None => Diagnostic::error(
                world.and_then(|world| world.files().first()).map_or(GAME_FILE, |file| file.path()),
                text,
            ),
        }
    }
}

fn same_entries(one: &BTreeMap<Name, Arc<File>>, other: &BTreeMap<Name, Arc<File>>) -> bool {
    let files = |entries: &BTreeMap<Name, Arc<File>>| entries.values().cloned().collect::<Vec<_>>();
    one.keys().eq(other.keys()) && same_files(&files(one), &files(other))
}
