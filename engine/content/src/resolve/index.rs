//! Sorts files by what they are, with add-ons laid over the project, and knows every name that content may refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use indexmap::{IndexMap, IndexSet};
use weft_data::draw::Filter;
use weft_data::schema::{AssetKind, FieldSchema, Name, Value};

use super::catalog::{Behaviour, Catalog};
use crate::diagnostic::{Diagnostic, PathSegment};
use crate::files::{FileRole, Files, GAME_FILE, ProjectFile, asset_path, is_content_folder, nfc};
use crate::shader::Shader;
use crate::story::InkStory;

/// The files that make one type or world: the project's, then each add-on's.
pub(crate) type FileLayers = Vec<Arc<ProjectFile>>;

/// A file's path, the path of a value inside that file, and the value's canonical spelling.
pub type Respelling = (Name, Vec<PathSegment>, Value);

/// Whether both hold the same versions of the same files.
pub(crate) fn same_files(one: &[Arc<ProjectFile>], other: &[Arc<ProjectFile>]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| Arc::ptr_eq(one, other))
}

/// One version of a shader's file, and what it has given.
#[derive(Clone)]
pub(crate) struct LoadedShader {
    pub file: Arc<ProjectFile>,
    /// If the file has an error, the last good version that a reload has seen.
    pub shader: Option<Arc<Shader>>,
    pub error: Option<Diagnostic>,
}

impl LoadedShader {
    fn params(&self) -> Option<&[FieldSchema]> {
        self.shader.as_ref().map(|shader| &shader.params[..])
    }
}

/// One version of a story's files, and what they have given.
#[derive(Clone)]
pub(crate) struct LoadedStory {
    /// The main file first.
    pub files: Vec<Arc<ProjectFile>>,
    /// If a file has an error, the last good version that a reload has seen.
    pub story: Option<Arc<InkStory>>,
    pub error: Option<Diagnostic>,
}

impl LoadedStory {
    fn entries(&self) -> Vec<&Name> {
        self.story.iter().flat_map(|story| story.entries()).collect()
    }
}

/// The enabled files by kind and name.
#[derive(Clone, Default)]
pub(crate) struct ProjectIndex {
    pub components: BTreeMap<Name, Arc<ProjectFile>>,
    pub scripts: BTreeMap<Name, Arc<ProjectFile>>,
    /// The ready-made behaviours whose names nothing else has taken.
    pub behaviours: IndexMap<Name, Behaviour>,
    pub shared_scripts: BTreeMap<Name, Arc<ProjectFile>>,
    pub tables: BTreeMap<Name, Arc<ProjectFile>>,
    /// The paths of two files in one folder that give the same table, first the one in `tables`.
    pub table_clashes: Vec<(Name, Name)>,
    /// The files in `strings/`: the project's, then each add-on's.
    pub strings: FileLayers,
    pub types: BTreeMap<Name, FileLayers>,
    pub worlds: BTreeMap<Name, FileLayers>,
    pub playtests: BTreeMap<Name, Arc<ProjectFile>>,
    pub assets: BTreeMap<Name, Arc<ProjectFile>>,
    /// The assets that cannot be loaded, each with the cause. Such an asset is an error only where it is used.
    pub unusable: BTreeMap<Name, String>,
    /// The filters that `game.json` gives to images.
    pub filters: BTreeMap<Name, Filter>,
    pub shaders: BTreeMap<Name, LoadedShader>,
    /// By each Ink file, the story that it is or is included in.
    pub stories: BTreeMap<Name, LoadedStory>,
    /// The files of no known kind that a field has named, in this load or in an earlier load whose results it reuses.
    pub extra_assets: Arc<Mutex<BTreeSet<Name>>>,
    /// Receives each value that is not in its canonical spelling, if the caller wants those.
    pub respellings: Option<Sender<Respelling>>,
    /// From each name in a `was` to the current name.
    former_types: BTreeMap<Name, Name>,
    former_worlds: BTreeMap<Name, Name>,
}

impl ProjectIndex {
    pub fn new(files: &Files, addons: &[Name], catalog: &Catalog, diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut index = Self::default();
        for prefix in std::iter::once(String::new()).chain(addons.iter().map(|addon| format!("addons/{addon}/"))) {
            for file in files.iter() {
                if let Some(path) = file.path().strip_prefix(&prefix) {
                    index.add(&prefix, path, file, diagnostics);
                }
            }
        }
        let mut by_lower_case = BTreeMap::new();
        for file in files.iter().filter(|file| !file.role().is_read_on_demand()) {
            if let Some(clash) = by_lower_case.insert(file.path().to_lowercase(), file.path()) {
                let text = format!(
                    "this name and {clash} differ only in letter case, so Windows and macOS would keep only one; rename one"
                );
                diagnostics.push(Diagnostic::error(file.path(), text));
            }
        }
        index.behaviours = index.unhidden_behaviours(catalog);
        index.former_types = former_names(&index.types);
        index.former_worlds = former_names(&index.worlds);
        index.unusable = unusable_assets(&index.assets, diagnostics);
        index
    }

    /// A component of the project or of a plugin hides the behaviour of its name, and those of its former names.
    fn unhidden_behaviours(&self, catalog: &Catalog) -> IndexMap<Name, Behaviour> {
        let former: BTreeSet<&str> = self.components.values().flat_map(|file| names_in_was(file)).collect();
        let is_hidden = |name: &Name| {
            self.components.contains_key(name)
                || former.contains(name.as_str())
                || catalog.components.get(name).is_some()
        };
        let unhidden = catalog.behaviours.iter().filter(|behaviour| !is_hidden(&behaviour.name));
        unhidden.map(|behaviour| (behaviour.name.clone(), behaviour.clone())).collect()
    }

    /// The schema file of a component of the project, or of a ready-made behaviour.
    pub fn definition_file(&self, name: &str) -> Option<&Arc<ProjectFile>> {
        self.components.get(name).or_else(|| Some(&self.behaviours.get(name)?.schema))
    }

    fn add(&mut self, prefix: &str, path: &str, file: &Arc<ProjectFile>, diagnostics: &mut Vec<Diagnostic>) {
        let (folder, rest) = path.split_once('/').unwrap_or((path, ""));
        let (name, extension) = rest.rsplit_once('.').unwrap_or((rest, ""));
        match (folder, extension) {
            ("entities", "json") => self.types.entry(name.into()).or_default().push(file.clone()),
            ("worlds", "json") => self.worlds.entry(name.into()).or_default().push(file.clone()),
            ("playtests", "json") => _ = self.playtests.insert(name.into(), file.clone()),
            ("components", "json" | "rhai") => {
                let stem = name.rsplit('/').next().unwrap_or(name);
                let known = if extension == "json" { &mut self.components } else { &mut self.scripts };
                let clash = known.insert(stem.into(), file.clone());
                if let Some(clash) = clash.filter(|clash| clash.path().starts_with(prefix)) {
                    let text = format!("the component `{stem}` is also defined in {}; rename one", clash.path());
                    diagnostics.push(Diagnostic::error(file.path(), text));
                }
            }
            ("assets", _) => self.assets.extend([path.into(), file.path().clone()].map(|path| (path, file.clone()))),
            ("scripts", _) if file.role() == FileRole::SharedScript => {
                self.shared_scripts.insert(name.into(), file.clone());
            }
            ("data", _) if file.role() == FileRole::Table => {
                let clash = self.tables.insert(name.into(), file.clone());
                if let Some(clash) = clash.filter(|clash| clash.path().starts_with(prefix)) {
                    self.table_clashes.push((file.path().clone(), clash.path().clone()));
                }
            }
            ("strings", _) if file.role() == FileRole::Strings => self.strings.push(file.clone()),
            ("addons", _) => {}
            // A licence at the top may be a link to that of a larger repository.
            _ if !is_content_folder(folder) && file.role() != FileRole::Json => {}
            _ if file.role() == FileRole::Other && is_loaded_in_lower_case(file.path()) => {
                let text = format!(
                    "this file is not loaded; write its ending in small letters, as `.{}`",
                    extension.to_lowercase()
                );
                diagnostics.push(Diagnostic::warning(file.path(), text));
            }
            _ => {
                if let Some(cause) = file.read_error() {
                    diagnostics.push(Diagnostic::error(file.path(), cause.to_string()));
                }
            }
        }
    }

    /// The current name of a type.
    pub fn type_name(&self, name: &str) -> Option<&Name> {
        let name = &*nfc(name);
        self.types.get_key_value(name).map(|(name, _)| name).or_else(|| self.former_types.get(name))
    }

    /// The current name of a world.
    pub fn world_name(&self, name: &str) -> Option<&Name> {
        let name = &*nfc(name);
        self.worlds.get_key_value(name).map(|(name, _)| name).or_else(|| self.former_worlds.get(name))
    }

    /// Whether every reference resolves as it did against `other`.
    pub fn has_same_names(&self, other: &Self) -> bool {
        self.types.keys().eq(other.types.keys())
            && self.worlds.keys().eq(other.worlds.keys())
            && self.assets.keys().eq(other.assets.keys())
            && self.shaders.values().map(LoadedShader::params).eq(other.shaders.values().map(LoadedShader::params))
            && self.stories.values().map(LoadedStory::entries).eq(other.stories.values().map(LoadedStory::entries))
            && self.unusable == other.unusable
            && self.former_types == other.former_types
            && self.former_worlds == other.former_worlds
    }
}

fn is_loaded_in_lower_case(path: &str) -> bool {
    let role = FileRole::of(&path.to_lowercase());
    role != FileRole::Other && !role.needs_naming()
}

fn former_names(documents: &BTreeMap<Name, FileLayers>) -> BTreeMap<Name, Name> {
    let mut former = BTreeMap::new();
    for (name, layers) in documents {
        let names = layers.iter().flat_map(|file| names_in_was(file));
        former.extend(names.map(|old| (nfc(old).as_ref().into(), name.clone())));
    }
    former
}

/// The former names that a file lists.
pub(super) fn names_in_was(file: &ProjectFile) -> impl Iterator<Item = &str> {
    let was = file.document().and_then(|document| document.head().get("was"));
    was.into_iter().flat_map(|was| was.as_list().unwrap_or(std::slice::from_ref(was))).filter_map(Value::as_text)
}

/// The files that cannot be read or decoded, and the sheets and tilesets that use such a file, each with the cause.
fn unusable_assets(
    assets: &BTreeMap<Name, Arc<ProjectFile>>,
    diagnostics: &mut Vec<Diagnostic>,
) -> BTreeMap<Name, String> {
    let mut unusable = BTreeMap::new();
    for (path, file) in assets {
        let cause = match file.role() {
            FileRole::Json | FileRole::Shader | FileRole::Story => None,
            FileRole::Media if AssetKind::Image.accepts(path) => file.picture().err().map(ToString::to_string),
            _ => file.read_error().map(ToString::to_string),
        };
        if let Some(cause) = cause {
            diagnostics.push(Diagnostic::warning(file.path(), &cause));
            unusable.insert(path.clone(), format!("{}: {cause}", file.path()));
        }
    }
    if unusable.is_empty() {
        return unusable;
    }
    for (path, file) in assets.iter().filter(|(_, file)| file.role() == FileRole::Json) {
        let Some(root) = file.root() else { continue };
        let tiles = root.get("tiles").and_then(Value::as_record).into_iter().flat_map(|tiles| tiles.iter());
        let mut images = tiles.map(|(_, tile)| tile).chain([root]).filter_map(|owner| owner.get("image")?.as_text());
        if let Some(cause) = images.find_map(|image| unusable.get(asset_path(image).as_str()).cloned()) {
            unusable.insert(path.clone(), cause);
        }
    }
    unusable
}

/// The add-ons that `game.json` lists. They decide which files count, so they are read before that file is validated.
pub(crate) fn listed_addons(files: &Files) -> Vec<Name> {
    let listed = files.get(GAME_FILE).and_then(|file| file.root()?.get("addons")?.as_list()).unwrap_or_default();
    let names: IndexSet<Name> = listed.iter().filter_map(|name| Some(nfc(name.as_text()?).as_ref().into())).collect();
    names.into_iter().collect()
}
