//! The result of an import: project files, counts and notes.

use std::collections::{BTreeMap, BTreeSet};
use std::io::Cursor;
use std::path::{Path, PathBuf};

use image::RgbaImage;
use serde_json::Value as Json;

use super::names::{component_name, file_name, folded};
use super::options::{CollisionRow, ImportCollision, ImportOptions};
use crate::error::{ImportError, ImportResult};

/// Names that scripts use for something other than a component.
const RESERVED_NAMES: [&str; 4] = ["game", "id", "msg", "other"];

/// The content of one imported file.
#[derive(Clone, Debug, PartialEq)]
pub enum ImportedFile {
    /// JSON, which the caller formats like the project's other files.
    Json(Json),
    /// A PNG image.
    Bytes(Vec<u8>),
}

/// The outside file that an imported file stands for, where several imports may share that.
#[derive(Clone, Debug, PartialEq)]
pub struct FileOrigin {
    /// An image, a tileset or a map.
    pub file: PathBuf,
    /// Tells apart several things that are made from that file. Empty for the file as it is.
    pub part: String,
}

/// A name that an import has made.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MadeName {
    /// The path of a world, a type, a component or an asset.
    File(String),
    /// A component, and one of its fields.
    Field(String, String),
    /// A world, and the id of one of its layers.
    Layer(String, String),
    /// A tag of tiles.
    Tag(String),
}

/// The result of an import.
#[derive(Debug, Default)]
pub struct Import {
    /// The new files, by their paths in the project.
    pub files: BTreeMap<String, ImportedFile>,
    /// The origins of some of `files`.
    pub origins: BTreeMap<String, FileOrigin>,
    /// The names of the things that the source can rename, by what the source knows them by, such as `layer 12`.
    /// Only a faulty source gives one identity to several things.
    pub identities: BTreeMap<String, BTreeSet<MadeName>>,
    /// The world to show first, if any was imported.
    pub world: Option<String>,
    /// How many `worlds`, `tiles`, `objects`, `frames`, `animations` and so on were imported.
    pub counts: BTreeMap<&'static str, usize>,
    /// Warnings about everything that was left out or changed.
    pub notes: BTreeSet<String>,
    /// The IntGrid values, in the order in which the importer met them.
    pub collision_rows: Vec<CollisionRow>,
    options: ImportOptions,
    taken_components: Vec<String>,
}

impl Import {
    pub(crate) fn new(taken_components: &[&str], options: &ImportOptions) -> Self {
        Self {
            options: options.clone(),
            taken_components: taken_components.iter().chain(&RESERVED_NAMES).map(|name| (*name).to_owned()).collect(),
            ..Self::default()
        }
    }

    /// Adds to a count. An `amount` of 0 makes the count show in the summary.
    pub(crate) fn count(&mut self, unit: &'static str, amount: usize) {
        *self.counts.entry(unit).or_default() += amount;
    }

    pub(crate) fn note(&mut self, text: impl Into<String>) {
        self.notes.insert(text.into());
    }

    /// Says what the file at `path` stands for. Imports share it for as long as they agree on that.
    pub(crate) fn set_origin(&mut self, path: &str, file: &Path, part: String) {
        self.origins.entry(path.into()).or_insert(FileOrigin { file: file.into(), part });
    }

    /// Says what stays the same when the source renames the thing that has `name`.
    pub(crate) fn identify(&mut self, identity: String, name: MadeName) {
        self.identities.entry(identity).or_default().insert(name);
    }

    /// Lists an IntGrid value for the designer, once for each key. Returns their choice for it, or else the guess.
    pub(crate) fn choose_collision(&mut self, mut row: CollisionRow) -> ImportCollision {
        if row.guess == ImportCollision::Sensor {
            row.guess = self.options.guesses.get(&row.key).copied().unwrap_or(row.guess);
        }
        let choice = self.options.collisions.get(&row.key).copied().unwrap_or(row.guess);
        if !self.collision_rows.iter().any(|known| known.key == row.key) {
            self.collision_rows.push(row);
        }
        choice
    }

    /// Adds a file and returns its path. The name gets a number if a different file has that path in any letter case.
    pub(crate) fn add(&mut self, folder: &str, name: &str, suffix: &str, content: ImportedFile) -> String {
        let stem = format!("{folder}/{}", file_name(name));
        let conflicts = |path: &str| {
            let wanted = folded(path);
            self.files
                .iter()
                .any(|(other, existing)| folded(other) == wanted && (other != path || *existing != content))
        };
        let mut path = format!("{stem}{suffix}");
        let mut number = 1;
        while conflicts(&path) {
            number += 1;
            path = format!("{stem}-{number}{suffix}");
        }
        self.files.insert(path.clone(), content);
        path
    }

    /// Adds an image as a PNG, and returns its path.
    pub(crate) fn add_image(&mut self, folder: &str, name: &str, image: &RgbaImage) -> ImportResult<String> {
        let mut png = Cursor::new(Vec::new());
        image
            .write_to(&mut png, image::ImageFormat::Png)
            .map_err(|source| ImportError::EncodeImage { name: name.into(), source })?;
        Ok(self.add(folder, name, ".png", ImportedFile::Bytes(png.into_inner())))
    }

    /// Adds `folder/name.json` with no renaming, for a file that other files refer to by `name`.
    pub(crate) fn insert_json(&mut self, folder: &str, name: &str, json: Json) {
        self.files.insert(format!("{folder}/{name}.json"), ImportedFile::Json(json));
    }

    /// A component name that shadows no built-in component and no reserved name.
    pub(crate) fn component_name(&self, name: &str) -> String {
        let name = component_name(name);
        if self.taken_components.contains(&name) { format!("{name}_data") } else { name }
    }
}
