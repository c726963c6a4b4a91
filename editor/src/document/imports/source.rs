//! Finds the record that a source belongs to, and runs the importer on the source.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use weft_engine::content::json::print;
use weft_engine::content::{IMPORT_RECORD_SUFFIX, IMPORTS_FOLDER, ProjectFile};
use weft_engine::prelude::{Name, Value};
use weft_import::{CollisionRow, FileOrigin, ImportCollision, ImportInputs, ImportOptions, ImportedFile};

use super::matching::ContentSketch;
use super::paths::{in_real_folder, joined, real_path, relative_path, shown_name};
use super::placement::map_files;
use super::record::{ImportRecord, MadeContent, MadeFile, MadeFiles, SourceIdentities, identities_of};
use crate::document::edits::is_portable_path;
use crate::document::error::{AddAssetError, EditError, Edited};
use crate::document::model::Model;

/// How alike a file must be to a lost source of the same name, to count as that source in a new place.
const MIN_LIKENESS_OF_MOVED: f32 = 0.3;

/// A file to import, and how.
#[derive(Clone)]
pub struct ImportSource {
    /// Absolute.
    pub path: PathBuf,
    /// The record of its last import, which may be damaged.
    pub record: Option<Name>,
    pub options: ImportOptions,
    /// Whether the editor imports it whenever it changes.
    pub follows: bool,
    /// Takes the place of `assets`.
    pub(super) folder: Option<Name>,
    /// The project's real folder.
    pub(super) root: PathBuf,
}

impl ImportSource {
    /// The file at `path`, with the record and the options of its last import if there was one.
    pub fn new(model: &Model, root: &Path, path: &Path) -> Self {
        let (root, path) = (real_path(root), in_real_folder(path));
        let is_same = |known: &Self| {
            shown_name(&known.path).to_lowercase() == shown_name(&path).to_lowercase()
                && (known.path == path || same_file::is_same_file(&known.path, &path).unwrap_or(false))
        };
        let mut known = model.import_records().filter_map(|file| Self::from_record(&root, file).ok());
        match known.find(is_same) {
            Some(known) => known,
            None => Self {
                path: path.clone(),
                record: None,
                options: ImportOptions::default(),
                follows: true,
                folder: None,
                root: root.clone(),
            },
        }
    }

    /// The source that a record names.
    pub fn of_record(model: &Model, root: &Path, record: &Name) -> Edited<Self> {
        let file = model.files.get(record).ok_or_else(|| EditError::MissingFile(record.clone()))?;
        Ok(Self::from_record(&real_path(root), file)?)
    }

    fn from_record(root: &Path, file: &ProjectFile) -> Result<Self, AddAssetError> {
        let ImportRecord { source, follows, folder, options, .. } = ImportRecord::read(file)?;
        let (path, record) = (joined(root, source.as_str()), Some(file.path().clone()));
        Ok(Self { path, record, options, follows, folder, root: root.into() })
    }

    /// The same import, from a file that lies elsewhere.
    pub fn moved_to(self, path: &Path) -> Self {
        Self { path: in_real_folder(path), ..self }
    }

    /// The name of the file, to show.
    pub fn name(&self) -> String {
        shown_name(&self.path)
    }

    /// The path from the project's folder.
    pub fn relative_path(&self) -> Name {
        relative_path(&self.path, &self.root)
    }

    /// The paths that a new record of this source may get, the best first.
    pub(super) fn record_paths(&self) -> impl Iterator<Item = Name> + use<> {
        const MAX_NAME_BYTES: usize = 150;
        let name = Some(self.name()).filter(|name| name.len() <= MAX_NAME_BYTES && is_portable_path(name));
        let name = weft_engine::content::nfc(name.as_deref().unwrap_or("source")).into_owned();
        (1..).map(move |number| {
            let number = if number == 1 { String::new() } else { format!("-{number}") };
            format!("{IMPORTS_FOLDER}/{name}{number}{IMPORT_RECORD_SUFFIX}").into()
        })
    }

    /// Runs the importer. The inputs are given also if that fails.
    pub fn read_tracked(&self, model: &Model) -> (Edited<Imported>, ImportInputs) {
        let built_in = model.program.engine().load(&Default::default());
        let taken: Vec<_> = built_in.schemas.iter().map(|schema| schema.name.as_str()).collect();
        let (import, inputs) = weft_import::track_inputs(|| weft_import::read(&self.path, &taken, &self.options));
        let imported = import.map_err(|error| AddAssetError::Import(error).into()).map(|import| {
            let mut files = BTreeMap::new();
            let mut made = MadeFiles::new();
            for (path, content) in import.files {
                let file = match content {
                    ImportedFile::Json(json) => ProjectFile::new(&path, print(&Value::from_json(&json))),
                    ImportedFile::Bytes(bytes) => ProjectFile::new(&path, bytes),
                };
                let content = MadeContent::of(&file).unwrap_or_else(|| MadeContent::Hash(Name::default()));
                let origin = import.origins.get(&path).map(|origin| self.origin_text(origin));
                made.insert(file.path().clone(), MadeFile { content, origin, revision: 0, is_dropped: false });
                files.insert(file.path().clone(), file);
            }
            Imported {
                source: self.clone(),
                inputs: inputs.clone(),
                collision_rows: import.collision_rows,
                notes: import.notes.into_iter().collect(),
                world: import.world.map(Name::from),
                counts: import.counts,
                identities: identities_of(import.identities),
                asked_map: None,
                files,
                made,
            }
        });
        (imported, inputs)
    }

    fn origin_text(&self, FileOrigin { file, part }: &FileOrigin) -> Name {
        let file = relative_path(&real_path(file), &self.root);
        if part.is_empty() { file } else { format!("{file}#{part}").into() }
    }

    /// Runs the importer. A source with no record takes that of a lost source which it resembles, or a damaged one.
    /// A map of an imported `.world` is read as that world.
    pub fn read(&self, model: &Model) -> Edited<Imported> {
        if let Some(world) = self.read_as_world(model)? {
            return Ok(world);
        }
        let mut imported = self.read_tracked(model).0?;
        if self.record.is_some() {
            return Ok(imported);
        }
        if let Some(lost) = self.lost_twin(model, &imported.made) {
            let moved = lost.moved_to(&self.path);
            if moved.options != self.options {
                return moved.read(model);
            }
            imported.source = moved;
        } else {
            let mut records = self.record_paths().map_while(|path| model.files.get(&path));
            imported.source.record =
                records.find(|file| ImportRecord::read(file).is_err()).map(|file| file.path().clone());
        }
        Ok(imported)
    }

    /// Reads the imported `.world` that has this map. A record may be stale or a stranger's, so the `.world` itself
    /// must list the map.
    fn read_as_world(&self, model: &Model) -> Edited<Option<Imported>> {
        let map = relative_path(&real_path(&self.path), &self.root);
        let has_map = |files: &MadeFiles| map_files(files).any(|file| *file == map);
        for file in model.import_records().filter(|file| Some(file.path()) != self.record.as_ref()) {
            if !ImportRecord::read(file).is_ok_and(|record| record.source != map && has_map(&record.files)) {
                continue;
            }
            let world = Self::from_record(&self.root, file)?;
            if weft_import::is_on_other_computer(&world.path, &self.path) || !world.path.is_file() {
                continue;
            }
            let mut imported = world.read_tracked(model).0?;
            if has_map(&imported.made) {
                imported.asked_map = Some(self.name());
                return Ok(Some(imported));
            }
        }
        Ok(None)
    }

    /// The import whose source is gone, and made nearly the same files. Under another name it must have made the same.
    fn lost_twin(&self, model: &Model, made: &MadeFiles) -> Option<Self> {
        let mut sketch = None;
        let score = |file: &Arc<ProjectFile>| {
            let source = Self::from_record(&self.root, file).ok()?;
            if source.path.extension() != self.path.extension() || source.path.exists() {
                return None;
            }
            let sketch = sketch.get_or_insert_with(|| ContentSketch::of_import(made));
            let likeness = sketch.likeness(&ContentSketch::of_import(&ImportRecord::read(file).ok()?.files));
            let least = if source.name() == self.name() { MIN_LIKENESS_OF_MOVED } else { 1.0 };
            (likeness >= least).then(|| (source.name() == self.name(), likeness, source))
        };
        let best = model
            .import_records()
            .filter_map(score)
            .max_by(|one, other| one.0.cmp(&other.0).then(one.1.total_cmp(&other.1)));
        best.map(|(.., source)| source)
    }
}

/// Another tool's file, converted to Weft's files but not yet part of a project.
#[derive(Clone)]
pub struct Imported {
    pub source: ImportSource,
    pub inputs: ImportInputs,
    /// The IntGrid values, whose collision the designer may choose.
    pub collision_rows: Vec<CollisionRow>,
    /// Warnings about what was left out or changed.
    pub(super) notes: Vec<String>,
    /// The map that the designer has asked for, if its `.world` was read in its place.
    pub(super) asked_map: Option<String>,
    /// The world to show first.
    pub(super) world: Option<Name>,
    pub(super) counts: BTreeMap<&'static str, usize>,
    pub(super) files: BTreeMap<Name, Arc<ProjectFile>>,
    pub(super) made: MadeFiles,
    pub(super) identities: SourceIdentities,
}

impl Imported {
    /// The collision that an IntGrid value has got.
    pub fn collision_of(&self, row: &CollisionRow) -> ImportCollision {
        self.source.options.collisions.get(&row.key).copied().unwrap_or(row.guess)
    }

    /// The options, with the guesses that a rename of their values must not undo.
    pub(super) fn options_to_record(&self) -> ImportOptions {
        let rows = self.collision_rows.iter().filter(|row| row.guess != ImportCollision::Sensor);
        ImportOptions { guesses: rows.map(|row| (row.key.clone(), row.guess)).collect(), ..self.source.options.clone() }
    }

    /// The same import with a collision for each of the `collision_rows`. The source is read again if that matters.
    pub fn with_collisions(mut self, model: &Model, choices: &[ImportCollision]) -> Edited<Self> {
        let chosen = || self.collision_rows.iter().zip(choices);
        let is_same = chosen().all(|(row, choice)| self.collision_of(row) == *choice);
        let collisions: Vec<_> = chosen().map(|(row, choice)| (row.key.clone(), *choice)).collect();
        self.source.options.collisions.extend(collisions);
        if is_same { Ok(self) } else { self.source.read(model) }
    }

    /// A file's path from the source's folder.
    pub(super) fn input_name(&self, path: &Path) -> Name {
        relative_path(&in_real_folder(path), self.source.path.parent().unwrap_or(&self.source.path))
    }

    /// The files whose content came in: the path that was asked for, and the real one.
    pub(super) fn used_files(&self) -> impl Iterator<Item = (&PathBuf, &PathBuf)> {
        self.inputs.read.iter().filter(|(path, _)| !self.inputs.failures.contains_key(*path))
    }

    /// The other files that were read.
    pub(super) fn read_files(&self) -> BTreeSet<Name> {
        self.used_files().map(|(path, _)| self.input_name(path)).filter(|name| *name != self.source.name()).collect()
    }
}
