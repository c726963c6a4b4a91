//! Keeps the scan of each file up to date, and gathers the problems.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use weft_engine::content::{Behaviour, FileRole, ProjectFile, split_addon};
use weft_engine::draw::BusMix;
use weft_engine::prelude::{Diagnostic, Name, Schemas};
use weft_engine::script::check::ScriptChecker;

use super::animations::missing_animations;
use super::arrivals::missing_arrivals;
use super::entity_checks::EntityChecks;
use super::indexed_file::IndexedFile;
use super::keys::{check_languages, misspelt_keys, unknown_default_language};
use super::loose_ends::{LooseEnds, known_messages};
use crate::document::media::MediaCheck;
use crate::document::mentions::SymbolKind;
use crate::document::model::{Model, stem};

/// The tags and messages that a project uses, for completion and warnings.
#[derive(Clone, Default)]
pub struct SymbolIndex {
    pub tags: BTreeSet<Name>,
    pub messages: BTreeSet<Name>,
    /// The project's own buses of sounds.
    pub buses: BTreeSet<Name>,
    /// The keys of translations that nothing uses.
    pub unused_keys: BTreeSet<Name>,
    /// The warnings of scripts, tables, tags and messages, and what is wrong with playtests.
    pub problems: Vec<Diagnostic>,
    /// Loading makes new schemas whenever a type, a world or an asset comes or goes.
    schemas: Arc<Schemas>,
    /// The other names that each script's check depends on: actions, shared scripts, tables, the files in use,
    /// languages and knots.
    script_names: [Vec<Name>; 6],
    checker: ScriptChecker,
    entity_checks: EntityChecks,
    files: BTreeMap<Name, Arc<IndexedFile>>,
    /// The files of the ready-made behaviours, by their last names. They never change, so they are scanned once.
    of_behaviours: BTreeMap<Name, Arc<IndexedFile>>,
}

/// All that the Problems panel shows of the documents: the problems of loading, of media, and of the index.
pub fn all_problems(model: &Model, media: &MediaCheck) -> Vec<Diagnostic> {
    let mut index = SymbolIndex::default();
    index.update(model);
    model.diagnostics.iter().chain(&media.problems).cloned().chain(index.problems).collect()
}

impl SymbolIndex {
    /// Brings the index up to date with `model`.
    pub fn update(&mut self, model: &Model) {
        self.scan_changed_files(model);
        let named = |kind: SymbolKind| {
            let symbols = self.files.values().flat_map(|indexed| indexed.uses.keys()).map(|(symbol, _)| symbol);
            symbols.filter(move |symbol| symbol.kind == kind).map(|symbol| symbol.name.clone())
        };
        self.tags = named(SymbolKind::Tag).chain(model.program.engine().declared_tags().cloned()).collect();
        self.messages = named(SymbolKind::Message).chain(known_messages(model)).collect();
        self.buses = named(SymbolKind::Bus).filter(|bus| !BusMix::BUILT_IN.contains(&bus.as_str())).collect();

        let checked = self.files.values().filter(|indexed| is_checked(model, &indexed.file));
        self.problems = self.warnings_in(model, checked);
        let (warnings, unused_keys) = check_languages(model, &Vec::from_iter(self.files.values().map(Arc::as_ref)));
        self.problems.extend(warnings.into_iter().chain(unknown_default_language(model)));
        self.unused_keys = unused_keys;
        self.problems.extend(self.entity_checks.update(model));
        self.problems.extend(model.playtests().values().flat_map(|file| model.read_playtest(file).1));
    }

    /// The warnings of one script, which may be newer than the model's version, or a shared script that nothing uses
    /// yet. A script that does not parse has none: its error comes from the compiler.
    pub fn check_script(&self, model: &Model, file: &Arc<ProjectFile>) -> Vec<Diagnostic> {
        let mut index = self.clone();
        index.scan_changed_files(model);
        let known = index.files.get(file.path()).filter(|known| Arc::ptr_eq(&known.file, file)).cloned();
        let indexed = known.unwrap_or_else(|| Arc::new(IndexedFile::scan(model, file, &mut index.checker, None)));
        index.files.insert(file.path().clone(), indexed.clone());
        index.warnings_in(model, [&indexed])
    }

    /// The scripts that name a component.
    pub fn scripts_using(&self, component: &str) -> Vec<&Name> {
        let symbol = SymbolKind::Component.named(component);
        let scripts = self.files.iter().filter(|(_, indexed)| indexed.file.role().is_script());
        let users = scripts.filter(|(_, indexed)| indexed.uses.keys().any(|(used, _)| *used == symbol));
        users.map(|(path, _)| path).collect()
    }

    fn scan_changed_files(&mut self, model: &Model) {
        let mut known = std::mem::take(&mut self.files);
        if !Arc::ptr_eq(&self.schemas, &model.schemas) {
            self.schemas = model.schemas.clone();
            known.clear();
        }
        let script_names = [
            model.game.actions.keys().cloned().collect(),
            model.shared_script_names().cloned().collect(),
            model.table_names().cloned().collect(),
            model.used_files().into_iter().collect(),
            model.translations().languages().iter().map(|language| language.code.clone()).collect(),
            model.stories().flat_map(|story| story.entries()).cloned().collect(),
        ];
        if script_names[0] != self.script_names[0] {
            known.clear();
        }
        if script_names != self.script_names {
            self.script_names = script_names;
            known.retain(|_, indexed| !indexed.file.role().is_script() && indexed.reports().nth(1).is_none());
        }
        let addons = model.addons();
        for file in model.files.iter() {
            let is_enabled = file.is_enabled(&addons);
            let is_wanted = match file.role() {
                FileRole::SharedScript => model.is_used(file) || !is_enabled,
                FileRole::Table => model.is_used(file),
                role => matches!(role, FileRole::Script | FileRole::Story) || role.is_json(),
            };
            if !is_wanted {
                continue;
            }
            let is_valid =
                |known: &Arc<IndexedFile>| !is_enabled || known.reports().all(|report| report.has_same_inputs(model));
            let indexed = match known.remove(file.path()).filter(is_valid) {
                Some(known) if Arc::ptr_eq(&known.file, file) => known,
                earlier => {
                    // Only an add-on's own schemas say which of its texts are names.
                    let with_addons = if is_enabled { None } else { model.with_all_addons() };
                    let model = with_addons.as_deref().unwrap_or(model);
                    Arc::new(IndexedFile::scan(model, file, &mut self.checker, earlier.as_deref()))
                }
            };
            self.files.insert(file.path().clone(), indexed);
        }
        self.add_used_behaviours(model);
    }

    /// Only the ready-made behaviours that the project names, be it through another, bring their tags and messages.
    fn add_used_behaviours(&mut self, model: &Model) {
        for file in model.all_behaviours().iter().flat_map(Behaviour::files) {
            let scan = || Arc::new(IndexedFile::of_behaviour(model, file));
            self.of_behaviours.entry(stem(file.path()).into()).or_insert_with(scan);
        }
        let mut pending: Vec<_> = self.files.values().cloned().collect();
        while let Some(indexed) = pending.pop() {
            let components = indexed.uses.keys().filter(|(symbol, _)| symbol.kind == SymbolKind::Component);
            for file in components.filter_map(|(symbol, _)| model.behaviour(&symbol.name)).flat_map(Behaviour::files) {
                let used = &self.of_behaviours[stem(file.path())];
                if self.files.insert(file.path().clone(), used.clone()).is_none() {
                    pending.push(used.clone());
                }
            }
        }
    }

    fn warnings_in<'a>(
        &self,
        model: &Model,
        checked: impl IntoIterator<Item = &'a Arc<IndexedFile>>,
    ) -> Vec<Diagnostic> {
        let all: Vec<&IndexedFile> = self.files.values().map(Arc::as_ref).collect();
        let loose_ends = LooseEnds::new(model, &all);
        let mut warnings = Vec::new();
        for indexed in checked {
            warnings.extend_from_slice(&indexed.report.warnings);
            let is_of_component = split_addon(indexed.file.path()).1.starts_with("components/");
            let original = self.of_behaviours.get(stem(indexed.file.path())).filter(|_| is_of_component);
            warnings.extend(loose_ends.warnings_in(indexed, original.map(Arc::as_ref)));
            warnings.extend(misspelt_keys(model, indexed));
            warnings.extend(missing_arrivals(model, indexed));
            warnings.extend(missing_animations(model, indexed, &all));
        }
        warnings.sort();
        warnings
    }
}

/// Whether the game reads the file. Any other file only keeps the names that it uses from being warned of.
fn is_checked(model: &Model, file: &Arc<ProjectFile>) -> bool {
    match file.role() {
        FileRole::Script => model.component_of_script(file).is_some(),
        FileRole::SharedScript => model.is_used(file),
        _ => file.is_enabled(&model.addons()),
    }
}
