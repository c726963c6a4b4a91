//! Loads a project in stages: the index, schemas, assets, types, `game.json`, then worlds. A reload reuses whatever
//! was made from unchanged files.

use std::collections::BTreeMap;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, Mutex, OnceLock};

use weft_data::schema::Name;

use super::Content;
use crate::diagnostic::Diagnostic;
use crate::files::{Files, GAME_FILE, ProjectFile, RENAMES_FILE};
use crate::resolve::{
    Catalog, Definitions, EntityTypes, FileLayers, GameSettings, ProjectIndex, Respelling, ValueReader, WorldContext,
    WorldSpec, listed_addons, listed_filters, read_renames, read_schemas, read_sequences, read_shaders, read_sheets,
    read_sound_cues, read_stories, read_tile_rules, read_tilesets, resolve_types, shader_faults, story_faults,
};
use crate::strings::Translations;

impl Content {
    /// Resolves `files` against `catalog`, and reuses what is unchanged since `previous`.
    pub fn load(files: &Files, catalog: &Arc<Catalog>, previous: Option<&Self>) -> Self {
        Self::load_with(files, catalog, previous, None)
    }

    /// Every value that is read as something other than it is spelt, such as `"3"` for 3.
    pub fn respellings(files: &Files, catalog: &Arc<Catalog>) -> Vec<Respelling> {
        let (sender, receiver) = channel();
        let content = Self::load_with(files, catalog, None, Some(sender));
        for file in content.playtests().values() {
            content.read_playtest(file);
        }
        receiver.try_iter().collect()
    }

    fn load_with(
        files: &Files,
        catalog: &Arc<Catalog>,
        previous: Option<&Self>,
        respellings: Option<Sender<Respelling>>,
    ) -> Self {
        let mut diagnostics = Vec::new();
        let mut index = ProjectIndex::new(files, &listed_addons(files), catalog, &mut diagnostics);
        index.filters = listed_filters(files);
        read_shaders(&mut index, previous.map(|old| &old.index));
        read_stories(&mut index, previous.map(|old| &old.index));
        index.respellings = respellings;
        let with_same_names = previous.filter(|old| old.index.has_same_names(&index));
        if let Some(old) = with_same_names {
            index.extra_assets = old.index.extra_assets.clone();
        }

        let with_same_components = with_same_names.filter(|old| {
            same_entries(&old.index.components, &index.components) && old.index.scripts.keys().eq(index.scripts.keys())
        });
        let (schemas, schema_diagnostics) = match with_same_components {
            Some(old) => (old.schemas.clone(), old.schema_diagnostics.clone()),
            None => {
                let (schemas, diagnostics) = read_schemas(catalog, &index);
                (Arc::new(schemas), diagnostics)
            }
        };
        let mut asset_diagnostics = Vec::new();
        let with_same_assets =
            previous.filter(|old| same_entries(&old.index.assets, &index.assets) && old.index.filters == index.filters);
        let (sheets, tilesets, tile_rules) = match with_same_assets {
            Some(old) => {
                asset_diagnostics.clone_from(&old.asset_diagnostics);
                (old.sheets.clone(), old.tilesets.clone(), old.tile_rules.clone())
            }
            None => {
                let sheets = read_sheets(&index, &mut asset_diagnostics);
                let tilesets = read_tilesets(&index, &mut asset_diagnostics);
                let tile_rules = read_tile_rules(&index, &tilesets, &mut asset_diagnostics);
                (Arc::new(sheets), Arc::new(tilesets), Arc::new(tile_rules))
            }
        };

        let sound_cues = read_sound_cues(&index, &mut diagnostics);

        let with_same_schemas = with_same_names.filter(|old| old.schemas == schemas);
        let definitions = Definitions { schemas: &schemas, catalog };
        let types = resolve_types(&index, definitions, with_same_schemas.map_or(&EntityTypes::new(), |old| &old.types));

        let game_file = files.get(GAME_FILE).cloned().unwrap_or_else(|| {
            diagnostics.push(Diagnostic::error(GAME_FILE, "this file is missing"));
            ProjectFile::new(GAME_FILE, "{}")
        });
        let mut reader = ValueReader::new(&game_file, &index);
        let game = GameSettings::read(&mut reader, files, definitions, &types);
        diagnostics.extend(reader.finish());

        let with_same_actions = with_same_schemas.filter(|old| old.game.actions.keys().eq(game.actions.keys()));
        let sequences = read_sequences(
            &index,
            &schemas,
            &Vec::from_iter(game.actions.keys()),
            with_same_actions.map(|old| &old.sequences),
        );
        diagnostics.extend(sequences.values().flat_map(|file| &file.diagnostics).cloned());

        let known_strings = previous.map(|old| &old.translations);
        let translations = Translations::load(&index.strings, &game.language, known_strings, &mut diagnostics);

        let mut renames = Vec::new();
        if let Some(file) = files.get(RENAMES_FILE) {
            let mut reader = ValueReader::new(file, &index);
            renames = read_renames(&mut reader);
            diagnostics.extend(reader.finish());
        }

        let context = WorldContext { index: &index, definitions, types: &types, game: &game };
        let worlds = resolve_worlds(&context, with_same_schemas);

        diagnostics.extend(schema_diagnostics.iter().chain(&asset_diagnostics).cloned());
        diagnostics.extend(types.values().flat_map(|ty| &ty.diagnostics).cloned());
        diagnostics.extend(worlds.values().flat_map(|world| &world.diagnostics).cloned());
        diagnostics.extend(shader_faults(&index, &diagnostics));
        diagnostics.extend(story_faults(&index, &diagnostics));
        let mut content = Self {
            game,
            schemas,
            types,
            worlds,
            diagnostics: Vec::new(),
            renames,
            fingerprint: OnceLock::new(),
            used_paths: Mutex::default(),
            sheets,
            tilesets,
            tile_rules,
            sequences,
            sound_cues,
            translations,
            declared_keys: Mutex::default(),
            game_file,
            files: files.clone(),
            index,
            catalog: catalog.clone(),
            schema_diagnostics,
            asset_diagnostics,
        };
        content.add_diagnostics(diagnostics);
        content
    }
}

/// `previous` must have the same names and schemas as `context`.
fn resolve_worlds(context: &WorldContext<'_>, previous: Option<&Content>) -> BTreeMap<Name, Arc<WorldSpec>> {
    // Links may lead to the entities of `game`, and how far out is too far depends on the tick rate.
    let previous = previous.filter(|old| {
        old.game.entities.keys().eq(context.game.entities.keys()) && old.game.tick_rate == context.game.tick_rate
    });
    let is_same_game = previous.is_some_and(|old| old.game == *context.game);
    let changed_types: Vec<&Name> = previous
        .iter()
        .flat_map(|old| &old.types)
        .filter(|(name, old)| !context.types.get(*name).is_some_and(|new| Arc::ptr_eq(old, new)))
        .map(|(name, _)| name)
        .collect();
    let resolve = |name: &Name, layers: &FileLayers| match previous.and_then(|old| old.worlds.get(name)) {
        Some(old) if is_same_game && old.is_current(layers, &changed_types) => old.clone(),
        old => Arc::new(WorldSpec::resolve(layers, context, old.map(Arc::as_ref))),
    };
    context.index.worlds.iter().map(|(name, layers)| (name.clone(), resolve(name, layers))).collect()
}

/// Whether both have the same versions of the same files under the same names.
fn same_entries(one: &BTreeMap<Name, Arc<ProjectFile>>, other: &BTreeMap<Name, Arc<ProjectFile>>) -> bool {
    one.keys().eq(other.keys()) && one.values().zip(other.values()).all(|(one, other)| Arc::ptr_eq(one, other))
}
