//! Works out all that an import changes, so that it can be done off the UI thread and shown before anything is written.

use std::collections::BTreeSet;
use std::sync::Arc;

use weft_engine::content::{ProjectFile, rename_keys};
use weft_engine::prelude::Name;

use super::clashes::{ClashChoices, ClashSide, ImportClash, ImportFindings, file_words};
use super::matching::NamePairs;
use super::merging::{DroppedParts, FileMerger, FileSides, check_files_are_readable, check_project_is_readable};
use super::names::symbol_of;
use super::notes::{SourceNotes, lost_tile_notes};
use super::placement::{ImportHistory, owners_of, place, single_imports};
use super::pruning::{keep_used_entities, prune};
use super::record::{ImportRecord, MadeFile};
use super::renames::{follow_renames_in_source, move_record};
use super::source::Imported;
use super::summary::{ChangeCounts, first_summary, settled_words};
use super::version::ImportVersion;
use crate::document::edits::Draft;
use crate::document::error::{AddAssetError, Edited};
use crate::document::mentions::Symbol;
use crate::document::model::{ChangeSet, Model, is_same_version, stem};

/// The outcome of some imports, for one state of the project.
pub struct ImportPlan {
    /// The clashes that need an answer. While there are any, the plan must not be carried out.
    pub clashes: Vec<ImportClash>,
    /// The clashes that the choices have settled, each with its winner.
    pub settled: Vec<(ImportClash, ClashSide)>,
    /// What came in: `120 tiles, 1 world` the first time, and later `added 2 objects; removed 1 tile`. Empty for nothing.
    pub summary: String,
    /// Whether the project had the source's work before.
    pub is_repeated: bool,
    /// What the importer has left out or changed.
    pub losses: SourceNotes,
    /// What the merge has done that the designer may not expect.
    pub notes: Vec<String>,
    /// Tells of a damaged record, which may be the cause of the clashes.
    pub damage: Option<String>,
    /// The world or the asset to show.
    pub shown: Option<Symbol>,
    /// The path of each import's record.
    pub records: Vec<Name>,
    before: Arc<Model>,
    after: Arc<Model>,
    changes: ChangeSet,
}

impl ImportPlan {
    /// Several imports are those of one folder.
    pub fn new(model: &Arc<Model>, imports: &[Imported], choices: &ClashChoices) -> Edited<Self> {
        let mut plan = Self {
            clashes: Vec::new(),
            summary: String::new(),
            is_repeated: false,
            settled: Vec::new(),
            losses: SourceNotes::default(),
            notes: Vec::new(),
            damage: None,
            shown: None,
            records: Vec::new(),
            before: model.clone(),
            after: model.clone(),
            changes: ChangeSet::new(),
        };
        let mut draft = Draft::new(model.clone());
        for imported in imports {
            plan.add(&mut draft, imported, choices)?;
        }
        plan.changes = draft.finish();
        plan.after = draft.model;
        if plan.is_repeated
            && let Some(error) = plan.after.new_error(model)
        {
            plan.notes.push(format!("Your work no longer fits the source in {}: {}", error.file, error.text));
        }
        Ok(plan)
    }

    /// Whether the project is still as it was when the plan was made.
    pub fn is_for(&self, model: &Arc<Model>) -> bool {
        Arc::ptr_eq(&self.before, model)
    }

    /// Whether the plan was made from this version of a record.
    pub fn has_record(&self, record: &Arc<ProjectFile>) -> bool {
        self.before.files.get(record.path()).is_some_and(|known| Arc::ptr_eq(known, record))
    }

    /// Such as `kept your side of 2 clashes`.
    pub fn settled_words(&self) -> Option<String> {
        settled_words(self.settled.iter().map(|(_, side)| *side))
    }

    /// The project as the plan leaves it.
    pub fn outcome(&self) -> &Arc<Model> {
        &self.after
    }

    /// The files that the plan writes.
    pub fn written_files(&self) -> Vec<Arc<ProjectFile>> {
        self.changes.values().flatten().cloned().collect()
    }

    fn add(&mut self, draft: &mut Draft, imported: &Imported, choices: &ClashChoices) -> Edited {
        let path = move_record(draft, record_path(&draft.model, imported), &imported.source);
        let mut old = match draft.model.files.get(&path).map(|file| ImportRecord::read(file)).transpose() {
            Ok(old) => old,
            Err(damage) => {
                self.damage =
                    Some(format!("{damage}. Without it, your changes cannot be told from those of the source"));
                None
            }
        };
        let mut record = new_record(imported);
        self.records.push(path.clone());
        record.noted = self.losses.add(imported, old.as_ref().map(|old| &old.noted));
        if let Some(map) = &imported.asked_map {
            self.notes.push(format!("{map} is a map of {}, so all of that is imported", imported.source.name()));
        }
        self.is_repeated = old.is_some();
        let mut findings = ImportFindings::new(choices);
        let mut counts = ChangeCounts::default();
        let mut pairs = NamePairs::new();
        let singles = single_imports(&draft.model, &path, &record);
        if let Some(old) = &mut old {
            check_inputs(old, imported, choices)?;
            record.follows = old.follows;
            if says_the_same(old, &record) && old.noted == record.noted && singles.is_empty() {
                self.choose_shown(imported, &ImportVersion::recorded(path, old.clone(), &draft.model), draft);
                return Ok(());
            }
            check_project_is_readable(&draft.model)?;
            if old.source != record.source {
                findings.notes.push(format!("The source has moved from {} to {}", old.source, record.source));
            }
            let others = other_imports(&draft.model, &path);
            pairs = follow_renames_in_source(draft, old, &record, &others, &mut counts, &mut findings.notes)?;
        }

        let model = draft.model.clone();
        let others = other_imports(&model, &path);
        let owners = owners_of(&others);
        let mut old = old.map(|old| ImportVersion::recorded(path.clone(), old, &model));
        if let Some(old) = &mut old {
            old.find_moved_assets(|path| owners.contains_key(path));
        }
        let is_damaged = old.is_none() && model.files.get(&path).is_some();
        let history = ImportHistory { old: old.as_ref(), pairs: &pairs, others: &others, owners: &owners, is_damaged };
        let mut new = ImportVersion::unnamed(path.clone(), record, &model);
        let placed = place(&model, &history, &mut new, &mut findings);
        check_files_are_readable(&model, placed.iter().map(|placed| &placed.path))?;
        let mut all: Vec<_> = placed.iter().map(|placed| FileSides::new(&model, &new, placed)).collect();
        let mut merger = FileMerger {
            draft: &mut *draft,
            findings: &mut findings,
            files: &imported.files,
            dropped: DroppedParts::default(),
        };
        merger.merge_all(&mut all)?;
        let DroppedParts { fields, entities } = merger.dropped;
        keep_used_entities(draft, entities, &mut findings)?;
        let kept = prune(draft, &history, &fields, &mut findings)?;

        self.choose_shown(imported, &new, draft);
        counts.find_int_grids(imported, old.iter().chain([&new]));
        let ImportVersion { mut record, names, .. } = new;
        record.names = names.stored;
        record.known_renames = rename_keys(&model.renames);
        for sides in &all {
            record.files.entry(sides.key.clone()).and_modify(|file| file.revision = sides.revision);
        }
        for owner in kept.into_iter().filter(|owner| !imported.made.contains_key(owner.key)) {
            record.files.insert(owner.key.clone(), MadeFile { is_dropped: true, ..owner.made().clone() });
            let symbol = symbol_of(owner.key);
            record.names.set(symbol.clone(), owner.version.names.of(&symbol));
        }
        for (single, source) in singles {
            draft.forget_import(&single);
            findings.notes.push(format!("{} comes in with {} from now on", stem(&source), imported.source.name()));
        }
        draft.put(&path, Some(record.to_file(&path)));
        draft.refresh();

        let mut known: Vec<_> =
            all.iter().map(|sides| &sides.path).filter(|path| model.files.get(path).is_some()).collect();
        self.is_repeated |= known.len() == all.len() || known.iter().any(|path| path.starts_with("worlds/"));
        self.summary = if self.is_repeated || findings.has_kept_back && imported.world.is_none() {
            counts.add_between(&model, &draft.model);
            counts.words()
        } else {
            known.retain(|path| is_same_version(model.files.get(path), draft.model.files.get(path)));
            first_summary(&imported.counts, &known)
        };
        self.clashes.append(&mut findings.open);
        self.settled.append(&mut findings.settled);
        self.notes.append(&mut findings.notes);
        self.notes.extend(lost_tile_notes(&model, &draft.model));
        Ok(())
    }

    /// Chooses the import's first world, or else its first sheet or tileset. If the designer has deleted all of those,
    /// they may well expect them back, and are told how.
    fn choose_shown(&mut self, imported: &Imported, version: &ImportVersion, draft: &mut Draft) {
        let folder = if imported.world.is_some() { "worlds/" } else { "assets/" };
        let first = imported.world.as_ref().map(|world| Name::from(format!("worlds/{world}.json")));
        let keys = imported.made.keys().filter(|key| key.starts_with(folder) && key.ends_with(".json"));
        let paths: Vec<_> = first.iter().chain(keys).map(|key| version.path_of(key)).collect();
        self.shown = paths.iter().find(|path| draft.file(path).is_some()).map(|path| symbol_of(path));
        if let (None, Some(path)) = (&self.shown, paths.first()) {
            let (what, record) = (file_words(path), &version.path);
            self.losses.pressing.push(format!(
                "{what} stays deleted. To start afresh, forget the import in File > Imports, or delete {record}"
            ));
        }
    }
}

impl Draft {
    /// Carries out a plan that was made for the project as it is.
    pub fn import(&mut self, plan: &ImportPlan) -> Edited {
        if !plan.is_for(&self.model) {
            return Err(AddAssetError::ProjectChanged.into());
        }
        self.take_over(plan.after.clone(), plan.changes.clone());
        Ok(())
    }
}

fn record_path(model: &Model, imported: &Imported) -> Name {
    imported.source.record.clone().unwrap_or_else(|| {
        let taken: BTreeSet<_> = model.import_records().map(|file| file.path().to_lowercase()).collect();
        imported.source.record_paths().find(|path| !taken.contains(&path.to_lowercase())).unwrap_or_default()
    })
}

fn new_record(imported: &Imported) -> ImportRecord {
    let source = &imported.source;
    ImportRecord {
        source: source.relative_path(),
        follows: true,
        folder: source.folder.clone(),
        options: imported.options_to_record(),
        inputs: imported.read_files(),
        noted: BTreeSet::new(),
        known_renames: Vec::new(),
        names: Default::default(),
        identities: imported.identities.clone(),
        files: imported.made.clone(),
    }
}

fn other_imports(model: &Arc<Model>, own: &Name) -> Vec<ImportVersion> {
    let version = |file: &Arc<ProjectFile>| {
        Some(ImportVersion::recorded(file.path().clone(), ImportRecord::read(file).ok()?, model))
    };
    model.import_records().filter(|file| file.path() != own).filter_map(version).collect()
}

/// A missing or half-written image or tileset would come in as a placeholder or a gap, in place of good work.
fn check_inputs(old: &ImportRecord, imported: &Imported, choices: &ClashChoices) -> Result<(), AddAssetError> {
    let mut failures = imported.inputs.failures.iter().map(|(path, cause)| (imported.input_name(path), cause));
    match failures.find(|(file, _)| old.inputs.contains(file)) {
        Some((file, cause)) if !choices.accepts_lost_files => {
            Err(AddAssetError::LostInput { file, cause: cause.clone() })
        }
        _ => Ok(()),
    }
}

/// Whether the source and the options are as they were. Then not even the record changes.
fn says_the_same(old: &ImportRecord, new: &ImportRecord) -> bool {
    fn files(record: &ImportRecord) -> impl Iterator<Item = impl PartialEq> {
        record.files.iter().filter(|(_, file)| !file.is_dropped).map(|(key, file)| (key, &file.content, &file.origin))
    }
    (&old.source, &old.options, &old.inputs, &old.identities)
        == (&new.source, &new.options, &new.inputs, &new.identities)
        && files(old).eq(files(new))
}
