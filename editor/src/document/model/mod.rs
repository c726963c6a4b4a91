//! One immutable state of the documents, with the content that the engine resolves from them.

mod addons;
mod change_set;
mod items;
mod labels;
mod layers;
mod layouts;
mod live;
mod names;
mod pose;
mod rules;
mod shaders;
mod specs;
mod subject;

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use weft_engine::content::{EntitySpec, GAME_FILE, ProjectFile, split_addon};
use weft_engine::prelude::*;

pub use change_set::{ChangeSet, has_same_content, is_same_version};
pub use items::{ITEM_VALUE, ItemSource, ItemSources};
use labels::NamesakesByWorld;
pub use layers::{LayerStack, Presence, is_key_of};
pub use layouts::{ITEM_LIST, SCREEN};
use live::LiveSpecs;
pub use names::{descriptor_extension, kept_stamp_name, kept_stamp_path, random_id, stem};
pub use pose::{PosedField, ScopePose};
pub(in crate::document) use rules::SCHEMA_RULES;
pub use rules::{LayeredRules, ListedRule, RULE_NAME, RuleOwner, STATE_FIELD, rules_field};
pub use specs::ScopeSpecs;
pub use subject::{EditScope, EditSubject};

/// A project's files, and the program that the engine makes of them. An edit makes a new model.
pub struct Model {
    pub files: Files,
    pub program: Arc<Program>,
    /// Cache of the entities of each scope.
    specs: Mutex<BTreeMap<EditScope, ScopeSpecs>>,
    /// Cache of this model with further add-ons enabled, by the names of those add-ons.
    variants: Mutex<BTreeMap<Vec<Name>, Arc<Model>>>,
    namesakes: Arc<Mutex<NamesakesByWorld>>,
}

impl Deref for Model {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.program
    }
}

impl Model {
    /// Loads `files` from scratch.
    pub fn new(engine: &Engine, files: Files) -> Self {
        let program = engine.load(&files);
        Self { program, files, specs: Mutex::default(), variants: Mutex::default(), namesakes: Arc::default() }
    }

    /// A model with `changes` applied, which reuses all content whose files are unchanged.
    pub(in crate::document) fn changed(&self, changes: &ChangeSet) -> Self {
        let mut files = self.files.clone();
        for (path, file) in changes {
            match file {
                Some(file) => files.insert(file.clone()),
                None => files.remove(path),
            }
        }
        self.with_files(files)
    }

    /// A model of other `files`, which reuses all content whose files are the same.
    pub fn with_files(&self, files: Files) -> Self {
        Self {
            program: self.program.reload(&files),
            files,
            specs: Mutex::default(),
            variants: Mutex::default(),
            namesakes: self.namesakes.clone(),
        }
    }

    /// Whether both models have the same files with the same content.
    pub fn has_same_files(&self, other: &Self) -> bool {
        let mut paths = self.files.iter().chain(other.files.iter()).map(|file| file.path());
        paths.all(|path| has_same_content(self.files.get(path), other.files.get(path)))
    }

    /// A copy of the model that has the game's top world as [`EditScope::Live`].
    pub fn with_live(&self, game: &Game) -> Self {
        let written = game.stack().last().and_then(|name| self.worlds.get(*name));
        let live = ScopeSpecs::Live(Arc::new(LiveSpecs::new(game.world(), written)));
        Self {
            files: self.files.clone(),
            program: self.program.clone(),
            specs: Mutex::new([(EditScope::Live, live)].into()),
            variants: Mutex::default(),
            namesakes: self.namesakes.clone(),
        }
    }

    /// The files that a scope is read from: the project's, then each add-on's. Empty if there is no such scope.
    pub fn files_of(&self, scope: &EditScope) -> &[Arc<ProjectFile>] {
        let files = match scope {
            EditScope::World(name) => self.worlds.get(name).map(|world| world.files()),
            EditScope::Type(name) => self.types.get(name).map(|ty| ty.files()),
            EditScope::Game => self.files.get(GAME_FILE).map(std::slice::from_ref),
            EditScope::Live => None,
        };
        files.unwrap_or_default()
    }

    /// Every script: those of components and the shared ones, also in add-ons that are off.
    pub fn script_files(&self) -> impl Iterator<Item = &Arc<ProjectFile>> {
        self.files.iter().filter(|file| file.role().is_script())
    }

    /// Whether a file of the scope cannot be parsed.
    pub fn is_unreadable(&self, scope: &EditScope) -> bool {
        self.files_of(scope).iter().any(|file| file.document().is_none())
    }

    /// The scope that a file belongs to.
    pub fn scope_of(&self, path: &str) -> Option<EditScope> {
        let (folder, name) = split_addon(path).1.strip_suffix(".json")?.split_once('/').unzip();
        match folder {
            Some("worlds") => name.map(|name| EditScope::World(name.into())),
            Some("entities") => name.map(|name| EditScope::Type(name.into())),
            _ => (path == GAME_FILE).then_some(EditScope::Game),
        }
    }

    /// The resolved entities of a scope. Empty if there is no such scope.
    pub fn specs(&self, scope: &EditScope) -> ScopeSpecs {
        let flattened = || match scope {
            EditScope::World(name) => self.worlds.get(name).cloned().map(ScopeSpecs::OfWorld),
            EditScope::Type(name) => {
                let specs = self.types.get(name)?.blueprint.flatten(&scope.root()?.id, None, &self.schemas).into_iter();
                Some(ScopeSpecs::Flattened(specs.collect()))
            }
            EditScope::Game => Some(ScopeSpecs::Flattened(self.game.entities.clone())),
            EditScope::Live => None,
        };
        let mut cache = self.specs.lock().unwrap_or_else(PoisonError::into_inner);
        cache.entry(scope.clone()).or_insert_with(|| flattened().unwrap_or_default()).clone()
    }

    /// One resolved entity.
    pub fn spec(&self, subject: &EditSubject) -> Option<Arc<EntitySpec>> {
        self.specs(&subject.scope).get(&subject.id).cloned()
    }

    /// A type, then the types that it extends.
    pub fn ancestry(&self, name: &Name) -> impl Iterator<Item = &Name> + use<'_> {
        let first = self.types.get_key_value(name).map(|(name, _)| name);
        std::iter::successors(first, |name| self.types.get(*name)?.base.as_ref())
    }

    /// Every type with its depth of inheritance, each followed by the types that extend it.
    pub fn type_tree(&self) -> Vec<(&Name, usize)> {
        let mut chains: Vec<Vec<&Name>> = self.types.keys().map(|name| self.ancestry(name).collect()).collect();
        for chain in &mut chains {
            chain.reverse();
        }
        chains.sort();
        chains.iter().filter_map(|chain| Some((*chain.last()?, chain.len() - 1))).collect()
    }
}
