//! A whole project, resolved: the [`Content`] that a game is started from and the editor shows.

mod expressions;
mod fingerprint;
mod game_files;
mod load;
mod locate;
mod named_files;
mod rename_map;
mod shaders;
mod stories;
mod translating;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, OnceLock};

use weft_data::draw::{SoundCue, SpriteSheet, Tileset};
use weft_data::motion::Sequence;
use weft_data::schema::{FieldSchema, Name, NameMap, Schemas};
use weft_data::tiling::TileRuleSet;

pub use expressions::WrittenExpression;
pub use locate::EntityRoot;
pub use rename_map::{RenameMap, is_editor_generated_id, is_tombstone, tombstone};

use crate::diagnostic::Diagnostic;
use crate::files::{Files, ProjectFile, nfc};
use crate::playtest::Playtest;
use crate::resolve::{
    Behaviour, Catalog, Definitions, EntityType, GameSettings, NameKind, ProjectIndex, RenameEntry, SequenceFile,
    ValueReader, WorldSpec,
};
use crate::strings::Translations;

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
    /// All that is wrong, ordered by file and position.
    pub diagnostics: Vec<Diagnostic>,
    /// From `renames.json`, the oldest first.
    pub renames: Vec<RenameEntry>,
    fingerprint: OnceLock<String>,
    /// The shared scripts and tables that something names.
    used_paths: Mutex<BTreeSet<Name>>,
    sheets: Arc<NameMap<SpriteSheet>>,
    tilesets: Arc<BTreeMap<Name, Arc<Tileset>>>,
    tile_rules: Arc<BTreeMap<Name, Arc<TileRuleSet>>>,
    sequences: BTreeMap<Name, SequenceFile>,
    sound_cues: BTreeMap<Name, SoundCue>,
    translations: Translations,
    declared_keys: Mutex<translating::DeclaredKeys>,
    game_file: Arc<ProjectFile>,
    files: Files,
    index: ProjectIndex,
    catalog: Arc<Catalog>,
    /// These two are kept apart, so that a reload that reuses the schemas or the assets can report them again.
    schema_diagnostics: Vec<Diagnostic>,
    asset_diagnostics: Vec<Diagnostic>,
}

impl Content {
    /// Adds what later stages, such as the script compiler, have found.
    pub fn add_diagnostics(&mut self, more: Vec<Diagnostic>) {
        self.diagnostics.extend(more);
        self.diagnostics.sort();
        self.diagnostics.dedup();
    }

    /// The files that this content was loaded from.
    pub fn files(&self) -> &Files {
        &self.files
    }

    /// Whether anything keeps the game from starting.
    pub fn has_errors(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }

    /// The type with this current or former name.
    pub fn entity_type(&self, name: &str) -> Option<&Arc<EntityType>> {
        self.types.get(self.index.type_name(name)?)
    }

    /// The current name and the world that has this current or former name.
    pub fn world(&self, name: &str) -> Option<(&Name, &Arc<WorldSpec>)> {
        self.worlds.get_key_value(self.index.world_name(name)?)
    }

    /// The image or sprite sheet at `path`.
    #[inline]
    pub fn sheet(&self, path: &str) -> Option<&SpriteSheet> {
        // Each sprite asks in each frame, and nearly every path is in NFC as it is.
        self.sheets.get(path).or_else(|| self.sheets.get(&*nfc(path)))
    }

    /// All images and sprite sheets. A reload keeps the `Arc` unless an asset has changed.
    pub fn sheets(&self) -> &Arc<NameMap<SpriteSheet>> {
        &self.sheets
    }

    /// The tileset at `path`.
    #[inline]
    pub fn tileset(&self, path: &str) -> Option<&Arc<Tileset>> {
        self.tilesets.get(&*nfc(path))
    }

    /// The tile rules at `path`.
    pub fn tile_rules(&self, path: &str) -> Option<&Arc<TileRuleSet>> {
        self.tile_rules.get(&*nfc(path))
    }

    /// The sequence at `path`. A reload keeps the `Arc` unless the file, a schema or a name has changed.
    pub fn sequence(&self, path: &str) -> Option<&Arc<Sequence>> {
        self.sequences.get(&*nfc(path)).map(|file| &file.sequence)
    }

    /// All sequences, each with its path.
    pub fn sequences(&self) -> impl Iterator<Item = (&Name, &Arc<Sequence>)> {
        self.sequences.iter().map(|(path, file)| (path, &file.sequence))
    }

    /// The cue at `path`, which says how recordings are played.
    pub fn sound_cue(&self, path: &str) -> Option<&SoundCue> {
        self.sound_cues.get(&*nfc(path))
    }

    /// All cues, with their paths.
    pub fn sound_cues(&self) -> impl Iterator<Item = (&Name, &SoundCue)> {
        self.sound_cues.iter()
    }

    /// The asset at `path`.
    pub fn asset(&self, path: &str) -> Option<&Arc<ProjectFile>> {
        self.index.assets.get(&*nfc(path))
    }

    /// Why the asset at `path` cannot be loaded, if it cannot.
    pub fn asset_error(&self, path: &str) -> Option<&String> {
        self.index.unusable.get(path)
    }

    /// The assets by path.
    pub fn assets(&self) -> &BTreeMap<Name, Arc<ProjectFile>> {
        &self.index.assets
    }

    /// The playtest files by name. They are no part of the game, so they are read only on request.
    pub fn playtests(&self) -> &BTreeMap<Name, Arc<ProjectFile>> {
        &self.index.playtests
    }

    /// The ready-made behaviour of this name, unless a component of the project or of a plugin hides it.
    pub fn behaviour(&self, name: &str) -> Option<&Behaviour> {
        self.index.behaviours.get(name)
    }

    /// The ready-made behaviours that nothing hides.
    pub fn behaviours(&self) -> impl Iterator<Item = &Behaviour> {
        self.index.behaviours.values()
    }

    /// All ready-made behaviours, with those that a customised copy or another component hides.
    pub fn all_behaviours(&self) -> &[Behaviour] {
        &self.catalog.behaviours
    }

    /// The schema file of a component of the project, or of a ready-made behaviour.
    pub fn definition_file(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        self.index.definition_file(name)
    }

    /// The script that runs for a component of the project, or for a ready-made behaviour.
    pub fn script_of(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        match self.behaviour(name) {
            Some(behaviour) => behaviour.script.as_ref(),
            None => self.component_file(name).and(self.index.scripts.get(name)),
        }
    }

    /// The field that the `rules` of a schema are read as.
    pub fn rule_list(&self) -> Option<&FieldSchema> {
        self.catalog.rule_list.as_ref()
    }

    /// The project's file that defines a component, unless the component comes with the program.
    pub fn component_file(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        self.index.components.get(name)
    }

    /// What a component was called before the renames in the log.
    pub fn first_name_of_component(&self, name: &Name) -> Name {
        let renames = self.renames.iter().rev().filter(|rename| rename.kind == NameKind::Component);
        renames.fold(name, |name, rename| if rename.to == *name { &rename.from } else { name }).clone()
    }

    /// The scripts by the name of their component.
    pub fn scripts(&self) -> &BTreeMap<Name, Arc<ProjectFile>> {
        &self.index.scripts
    }

    /// Reads a playtest against this content.
    pub fn read_playtest(&self, file: &ProjectFile) -> (Playtest, Vec<Diagnostic>) {
        let mut reader = ValueReader::new(file, &self.index);
        let playtest =
            Playtest::read(&mut reader, Definitions { schemas: &self.schemas, catalog: &self.catalog }, &self.game);
        (playtest, reader.finish())
    }
}
