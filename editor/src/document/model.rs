//! One state of the documents, with what the engine makes of them.

use std::collections::BTreeMap;
use std::ops::Deref;
use std::sync::{Arc, Mutex, PoisonError};

use weft_engine::prelude::*;
use weft_engine::tooling::{EntitySpec, File, GAME_FILE, NameMap, WorldSpec, is_made_up_id, split_addon};

use super::project::has_same_content;
use super::{Draft, Edited, Scope, Subject};

/// For each path its new content, or `None` where the file is gone.
pub type Changes = BTreeMap<Name, Option<Arc<File>>>;

/// The resolved entities of a scope, by id.
#[derive(Clone)]
pub enum Specs {
    OfWorld(Arc<WorldSpec>),
    Flattened(Arc<NameMap<Arc<EntitySpec>>>),
}

impl Deref for Specs {
    type Target = NameMap<Arc<EntitySpec>>;

    fn deref(&self) -> &Self::Target {
        match self {
            Self::OfWorld(world) => &world.entities,
            Self::Flattened(specs) => specs,
        }
    }
}

impl Specs {
    /// An entity, then its ancestors.
    pub fn lineage(&self, id: &str) -> impl Iterator<Item = &Arc<EntitySpec>> + use<'_> {
        std::iter::successors(self.get(id), |spec| self.get(spec.parent.as_ref()?))
    }

    /// Whether the same entities stand in the same order under the same parents.
    pub fn has_same_tree(&self, other: &Self) -> bool {
        let is_alike = |(one, other): (&Arc<EntitySpec>, _)| {
            Arc::ptr_eq(one, other) || (&one.id, &one.parent) == (&other.id, &other.parent)
        };
        self.len() == other.len() && self.values().zip(other.values()).all(is_alike)
    }

    pub fn local(&self, id: &str) -> Transform {
        self.get(id).and_then(|spec| spec.component(Transform::NAME)).map(Transform::from_record).unwrap_or_default()
    }

    pub fn global(&self, id: &str) -> Transform {
        self.lineage(id).map(|spec| self.local(&spec.id)).reduce(|inner, outer| outer.then(&inner)).unwrap_or_default()
    }

    /// Those of `subjects` that lie below no other of them.
    pub fn topmost<'a>(&self, subjects: &'a [Subject]) -> Vec<&'a Subject> {
        let ids: std::collections::BTreeSet<_> = subjects.iter().map(|subject| &subject.id).collect();
        subjects
            .iter()
            .filter(|subject| !self.lineage(&subject.id).skip(1).any(|above| ids.contains(&above.id)))
            .collect()
    }

    /// `subjects` and all that lies below them, in the file's order.
    pub fn families(&self, subjects: &[Subject]) -> Vec<&Arc<EntitySpec>> {
        let ids: std::collections::BTreeSet<_> = subjects.iter().map(|subject| &subject.id).collect();
        self.values().filter(|spec| self.lineage(&spec.id).any(|above| ids.contains(&above.id))).collect()
    }
}

pub struct Model {
    pub files: Files,
    pub program: Arc<Program>,
    specs: Mutex<BTreeMap<Scope, Specs>>,
    /// The same files with these further add-ons on.
    pub(super) variants: Mutex<BTreeMap<Vec<Name>, Arc<Model>>>,
}

impl Deref for Model {
    type Target = Content;

    fn deref(&self) -> &Content {
        &self.program
    }
}

impl Model {
    pub fn new(engine: &Engine, files: Files) -> Self {
        Self { program: engine.load(&files), files, specs: Mutex::default(), variants: Mutex::default() }
    }

    pub(super) fn changed(&self, changes: &Changes) -> Self {
        let mut files = self.files.clone();
        for (path, file) in changes {
            match file {
                Some(file) => files.insert(file.clone()),
                None => files.remove(path),
            }
        }
        Self { program: self.program.reload(&files), files, specs: Mutex::default(), variants: Mutex::default() }
    }

    /// What an edit would make of the documents.
    pub fn preview<T>(self: &Arc<Self>, edit: impl FnOnce(&mut Draft) -> Edited<T>) -> Edited<(Arc<Self>, T)> {
        let mut draft = Draft::new(self.clone());
        let result = edit(&mut draft)?;
        draft.refresh();
        Ok((draft.model, result))
    }

    pub fn has_same_files(&self, other: &Self) -> bool {
        let mut paths = self.files.iter().chain(other.files.iter()).map(|file| file.path());
        paths.all(|path| has_same_content(self.files.get(path), other.files.get(path)))
    }

    /// The same documents, with the game's top world as [`Scope::Live`].
    pub fn with_live(&self, game: &Game) -> Self {
        let written = game.stack().last().and_then(|name| self.worlds.get(*name));
        let spec = |entity| {
            let mut spec = game.captured(entity);
            spec.name = written.and_then(|world| world.entities.get(&spec.id)?.name.clone());
            (spec.id.clone(), Arc::new(spec))
        };
        let live = Specs::Flattened(Arc::new(game.world().entities().map(spec).collect()));
        Self {
            files: self.files.clone(),
            program: self.program.clone(),
            specs: Mutex::new([(Scope::Live, live)].into()),
            variants: Mutex::default(),
        }
    }

    /// The files that a scope is read from: the project's, then each add-on's. Empty if there is no such scope.
    pub fn files_of(&self, scope: &Scope) -> &[Arc<File>] {
        let files = match scope {
            Scope::World(name) => self.worlds.get(name).map(|world| world.files()),
            Scope::Type(name) => self.types.get(name).map(|ty| ty.files()),
            Scope::Game => self.files.get(GAME_FILE).map(std::slice::from_ref),
            Scope::Live => None,
        };
        files.unwrap_or_default()
    }

    pub fn is_unreadable(&self, scope: &Scope) -> bool {
        self.files_of(scope).iter().any(|file| file.root().is_none())
    }

    /// The scope that a file belongs to.
    pub fn scope_of(&self, path: &str) -> Option<Scope> {
        let (folder, name) = split_addon(path).1.strip_suffix(".json")?.split_once('/').unzip();
        match folder {
            Some("worlds") => name.map(|name| Scope::World(name.into())),
            Some("entities") => name.map(|name| Scope::Type(name.into())),
            _ => (path == GAME_FILE).then_some(Scope::Game),
        }
    }

    pub fn specs(&self, scope: &Scope) -> Specs {
        let flattened = || match scope {
            Scope::World(name) => self.worlds.get(name).cloned().map(Specs::OfWorld),
            Scope::Type(name) => {
                let specs = self.types.get(name)?.blueprint.flatten(&scope.root()?.id, None, &self.schemas).into_iter();
                Some(Specs::Flattened(Arc::new(specs.map(|spec| (spec.id.clone(), Arc::new(spec))).collect())))
            }
            Scope::Game => Some(Specs::Flattened(Arc::new(self.game.entities.clone()))),
            Scope::Live => None,
        };
        let mut known = self.specs.lock().unwrap_or_else(PoisonError::into_inner);
        known
            .entry(scope.clone())
            .or_insert_with(|| flattened().unwrap_or_else(|| Specs::Flattened(Arc::default())))
            .clone()
    }

    pub fn spec(&self, subject: &Subject) -> Option<Arc<EntitySpec>> {
        self.specs(&subject.scope).get(&subject.id).cloned()
    }

    /// What a person calls it: its name, an id that someone chose, or else its type.
    pub fn label(&self, subject: &Subject) -> Name {
        let spec = self.spec(subject).unwrap_or_default();
        let is_made_up = subject.id.starts_with(['@', '~']) || is_made_up_id(&subject.id);
        match (subject.as_type(), &spec.name, subject.as_part(), &spec.type_name) {
            (Some(name), ..) | (_, Some(name), ..) => name.clone(),
            (_, _, Some((_, name)), _) => name.into(),
            (.., Some(ty)) if is_made_up => stem(ty).into(),
            _ => subject.id.clone(),
        }
    }

    /// A type, then the types that it extends.
    pub fn ancestry(&self, name: &Name) -> impl Iterator<Item = &Name> + use<'_> {
        let first = self.types.get_key_value(name).map(|(name, _)| name);
        std::iter::successors(first, |name| self.types.get(*name)?.base.as_ref())
    }

    /// Every type with its depth, each followed by those that extend it.
    pub fn type_tree(&self) -> Vec<(&Name, usize)> {
        let mut lines: Vec<Vec<&Name>> = self.types.keys().map(|name| self.ancestry(name).collect()).collect();
        lines.iter_mut().for_each(|line| line.reverse());
        lines.sort();
        lines.iter().filter_map(|line| Some((*line.last()?, line.len() - 1))).collect()
    }
}

/// The ending of an asset that describes how an image is cut up.
pub(super) fn described_ending(path: &str) -> Option<&'static str> {
    [".sheet.json", ".tileset.json"].into_iter().find(|ending| path.ends_with(ending))
}

/// A name without its folders.
pub(super) fn stem(name: &str) -> &str {
    name.rsplit('/').next().unwrap_or(name)
}

const ID_LENGTH: usize = 8;

/// Letters and digits in turn, by which `is_made_up_id` tells it from an id that a person wrote.
pub(super) fn random_id() -> Name {
    (0..ID_LENGTH).map(|place| if place % 2 == 0 { fastrand::lowercase() } else { fastrand::digit(10) }).collect()
}
