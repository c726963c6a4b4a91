//! Sorts files by what they are, with add-ons laid over the project, and knows every name that content may refer to.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex};

use weft_data::schema::{Name, Value};

use crate::assets::unusable_assets;
use crate::{Diagnostic, File, FileRole, Files, Step, is_content_folder, nfc};

/// The files that make one type or world: the project's, then each add-on's.
pub(crate) type Layers = Vec<Arc<File>>;

/// A file, a place in it, and the plain spelling of what stands there.
pub type Respelling = (Name, Vec<Step>, Value);

pub(crate) fn same_files(one: &[Arc<File>], other: &[Arc<File>]) -> bool {
    one.len() == other.len() && one.iter().zip(other).all(|(one, other)| Arc::ptr_eq(one, other))
}

#[derive(Clone, Default)]
pub(crate) struct Index {
    pub components: BTreeMap<Name, Arc<File>>,
    pub scripts: BTreeMap<Name, Arc<File>>,
    pub types: BTreeMap<Name, Layers>,
    pub worlds: BTreeMap<Name, Layers>,
    pub playtests: BTreeMap<Name, Arc<File>>,
    pub assets: BTreeMap<Name, Arc<File>>,
    /// The assets that cannot be loaded, each with the cause. Only a use of one is an error.
    pub unusable: BTreeMap<Name, String>,
    /// The files of no known kind that a field has named, in this load or in one that it builds on.
    pub named_extras: Arc<Mutex<BTreeSet<Name>>>,
    /// Where readers send what is not in the plain spelling.
    pub respellings: Option<Sender<Respelling>>,
    /// From each earlier name to the present one.
    former_types: BTreeMap<Name, Name>,
    former_worlds: BTreeMap<Name, Name>,
}

impl Index {
    pub fn new(files: &Files, addons: &[Name], diagnostics: &mut Vec<Diagnostic>) -> Self {
        let mut index = Self::default();
        for prefix in std::iter::once(String::new()).chain(addons.iter().map(|addon| format!("addons/{addon}/"))) {
            for file in files.iter() {
                if let Some(path) = file.path().strip_prefix(&prefix) {
                    index.add(&prefix, path, file, diagnostics);
                }
            }
        }
        let mut by_lower_case = BTreeMap::new();
        for file in files.iter().filter(|file| !matches!(file.role(), FileRole::Notice | FileRole::Other)) {
            if let Some(twin) = by_lower_case.insert(file.path().to_lowercase(), file.path()) {
                let text = format!(
                    "this name and {twin} differ only in letter case, so Windows and macOS would keep only one; rename one"
                );
                diagnostics.push(Diagnostic::error(file.path(), text));
            }
        }
        (index.former_types, index.former_worlds) = (former_names(&index.types), former_names(&index.worlds));
        index.unusable = unusable_assets(&index.assets, diagnostics);
        index
    }

    fn add(&mut self, prefix: &str, path: &str, file: &Arc<File>, diagnostics: &mut Vec<Diagnostic>) {
        let (folder, rest) = path.split_once('/').unwrap_or((path, ""));
        let (name, ending) = rest.rsplit_once('.').unwrap_or((rest, ""));
        match (folder, ending) {
            ("entities", "json") => self.types.entry(name.into()).or_default().push(file.clone()),
            ("worlds", "json") => self.worlds.entry(name.into()).or_default().push(file.clone()),
            ("playtests", "json") => _ = self.playtests.insert(name.into(), file.clone()),
            ("components", "json" | "rhai") => {
                let stem = name.rsplit('/').next().unwrap_or(name);
                let known = if ending == "json" { &mut self.components } else { &mut self.scripts };
                let twin = known.insert(stem.into(), file.clone());
                if let Some(twin) = twin.filter(|twin| twin.path().starts_with(prefix)) {
                    let text = format!("the component `{stem}` is also defined in {}; rename one", twin.path());
                    diagnostics.push(Diagnostic::error(file.path(), text));
                }
            }
            ("assets", _) => self.assets.extend([path.into(), file.path().clone()].map(|path| (path, file.clone()))),
            ("addons", _) => {}
            // A licence at the top may be a link to that of a larger repository.
            _ if !is_content_folder(folder) && file.role() != FileRole::Json => {}
            _ if file.role() == FileRole::Other && FileRole::of(&file.path().to_lowercase()) != FileRole::Other => {
                let text = format!(
                    "this file is not loaded; write its ending in small letters, as `.{}`",
                    ending.to_lowercase()
                );
                diagnostics.push(Diagnostic::warning(file.path(), text));
            }
            _ => diagnostics.extend(file.read_error().map(|cause| Diagnostic::error(file.path(), cause))),
        }
    }

    /// The present name of a type.
    pub fn type_name(&self, name: &str) -> Option<&Name> {
        let name = &*nfc(name);
        self.types.get_key_value(name).map(|(name, _)| name).or_else(|| self.former_types.get(name))
    }

    /// The present name of a world.
    pub fn world_name(&self, name: &str) -> Option<&Name> {
        let name = &*nfc(name);
        self.worlds.get_key_value(name).map(|(name, _)| name).or_else(|| self.former_worlds.get(name))
    }

    /// Whether every reference resolves as it did against `other`.
    pub fn has_same_names(&self, other: &Self) -> bool {
        self.types.keys().eq(other.types.keys())
            && self.worlds.keys().eq(other.worlds.keys())
            && self.assets.keys().eq(other.assets.keys())
            && self.unusable == other.unusable
            && (&self.former_types, &self.former_worlds) == (&other.former_types, &other.former_worlds)
    }
}

fn former_names(documents: &BTreeMap<Name, Layers>) -> BTreeMap<Name, Name> {
    let mut former = BTreeMap::new();
    for (name, layers) in documents {
        for was in layers.iter().filter_map(|file| file.root()?.get("was")) {
            let names = was.as_list().unwrap_or(std::slice::from_ref(was)).iter().filter_map(Value::as_text);
            former.extend(names.map(|old| (nfc(old).as_ref().into(), name.clone())));
        }
    }
    former
}
