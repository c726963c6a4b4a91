//! Pastes a clipping. A part that the project has already is reused, and one that differs from its namesake gets a new
//! name, so no file of the project is replaced.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use weft_engine::content::{Files, GAME_FILE, GAME_ID, ProjectFile};
use weft_engine::prelude::{Name, Value};

use super::clipping::{Clipping, origin_of};
use super::part::{PartKind, ProjectPart, TakenNames};
use super::renamed::{FileToCopy, NewNames, says_the_same};
use crate::document::edits::Draft;
use crate::document::error::{Edited, TransferError};
use crate::document::mentions::Symbol;
use crate::document::model::{EditScope, EditSubject, Model};
use crate::document::plain::steps;

/// What a missing world is made of, so that doors and rules which lead there are no errors. While its file is just this,
/// pasting the real world fills it.
const STAND_IN: &str =
    "// Stands in for a world of another project. Pasting that world fills it.\n{ \"entities\": [] }\n";

/// What a paste has done.
#[derive(Default)]
pub struct PasteOutcome {
    /// The copied types, worlds, components or assets, under their names in this project.
    pub symbols: Vec<Symbol>,
    /// The topmost pasted entities.
    pub entities: Vec<EditSubject>,
    /// Whether any of `symbols` is new to the project.
    pub has_new_symbol: bool,
    /// A sentence for each thing that got another name or needs a look.
    pub notes: Vec<String>,
    /// A sentence for each thing that came along as it is.
    pub added: Vec<String>,
    /// A sentence for each thing that the project had already.
    pub reused: Vec<String>,
}

/// A part of the clipping, with the names that it may end up under.
struct IncomingPart {
    part: ProjectPart,
    files: Vec<FileToCopy>,
    /// The project's parts that may be the same: its namesake, and what earlier pastes made of it.
    lookalikes: Vec<Name>,
    free_name: Name,
}

/// A clipping as a project of its own, and the project that it goes into.
struct PastePlan {
    source: Arc<Model>,
    target: Arc<Model>,
    /// The clipping was copied in this project, so the parts that it needs are used as they are now.
    is_at_home: bool,
    copied: Vec<ProjectPart>,
    entities: Option<FileToCopy>,
    settings: Option<FileToCopy>,
    /// Each after the parts that it needs, as far as circles allow.
    parts: Vec<IncomingPart>,
}

impl Draft {
    /// Pastes a clipping into this project, whose folder is `root`. Entities go into `scope`.
    pub fn paste_clipping(&mut self, clipping: &Clipping, root: &Path, scope: &EditScope) -> Edited<PasteOutcome> {
        let plan = PastePlan::new(clipping, self.model.clone(), clipping.origin == origin_of(root))?;
        let names = plan.choose_names()?;
        let mut outcome = PasteOutcome::default();
        self.add_parts(&plan, &names, &mut outcome)?;
        self.add_stand_ins(&plan, &names, &mut outcome)?;
        if let Some(settings) = &plan.settings {
            let settings = settings.rewritten(&plan.source, &names)?;
            self.add_settings(settings.root().unwrap_or(&Value::Null), &mut outcome)?;
        }
        self.refresh();
        if let Some(entities) = &plan.entities {
            let entities = entities.rewritten(&plan.source, &names)?;
            outcome.entities = self.paste(scope, entities.text().unwrap_or_default())?;
        }
        outcome.symbols = plan.copied.iter().filter_map(|part| part.kind.named(names.get(part)?).symbol()).collect();
        Ok(outcome)
    }

    fn add_parts(&mut self, plan: &PastePlan, names: &NewNames, outcome: &mut PasteOutcome) -> Edited {
        let mut parts: Vec<_> = plan.parts.iter().collect();
        parts.sort_by_key(|incoming| &incoming.part);
        for IncomingPart { part, files, free_name, .. } in parts {
            let name = &names[part];
            if name != free_name {
                outcome.reused.push(format!("The {} was here already, just the same", part.kind.named(name)));
                continue;
            }
            for file in files {
                self.add_new_file(file.copy(&plan.source, part, names)?)?;
            }
            let is_copied = plan.copied.contains(part);
            outcome.has_new_symbol |= is_copied;
            if *name != part.name && !plan.is_at_home {
                outcome.notes.push(format!("The {part} came as {name}, since this project has another of that name"));
            } else if !is_copied {
                outcome.added.push(format!("The {part} came along"));
            }
            for original in files {
                let renamed =
                    original.needs.likely.iter().filter(|other| names.get(other).is_some_and(|new| *new != other.name));
                let path = part.renamed_path(original.file.path(), name);
                let check = |other: &ProjectPart| {
                    format!("Check {path}: where it says {}, it may mean {}", other.name, names[other])
                };
                outcome.notes.extend(renamed.map(check));
            }
        }
        Ok(())
    }

    /// Adds a file, unless a file or a folder is in its way.
    fn add_new_file(&mut self, file: Arc<ProjectFile>) -> Edited {
        let path = file.path().clone();
        let folder = format!("{path}/");
        let is_below_file = path.match_indices('/').any(|(end, _)| self.file(&path[..end]).is_some());
        let is_occupied = self.file(&path).is_some_and(|old| !is_stand_in(&old));
        if is_below_file || is_occupied || self.model.files.iter().any(|other| other.path().starts_with(&folder)) {
            return Err(TransferError::ForeignPath(path.to_string()).into());
        }
        self.put(&path, Some(file));
        Ok(())
    }

    fn add_stand_ins(&mut self, plan: &PastePlan, names: &NewNames, outcome: &mut PasteOutcome) -> Edited {
        let files = plan.parts.iter().flat_map(|incoming| &incoming.files).chain(&plan.entities).chain(&plan.settings);
        let needed: BTreeSet<_> = files.flat_map(|file| file.needs.parts()).collect();
        let mut taken = TakenNames::of(&plan.target);
        for (part, name) in names {
            taken.insert(&part.kind.named(name));
        }
        for world in needed.into_iter().filter(|part| part.kind == PartKind::World && !names.contains_key(part)) {
            if world.has_valid_name() && taken.is_free(&plan.target, world) {
                taken.insert(world);
                self.add_new_file(ProjectFile::new(&format!("worlds/{}.json", world.name), STAND_IN))?;
                outcome.notes.push(format!("It leads to the {world}, which is empty here until you copy that too"));
            }
        }
        Ok(())
    }

    /// Adds the input actions, and the components of the entity `game`, that the project lacks.
    fn add_settings(&mut self, settings: &Value, outcome: &mut PasteOutcome) -> Edited {
        let model = self.model.clone();
        let members = |key| settings.get(key).and_then(Value::as_record).into_iter().flat_map(|record| record.iter());
        for (action, keys) in members("actions").filter(|(action, _)| !model.game.actions.contains_key(*action)) {
            self.set_member(GAME_FILE, &steps(["actions"]), action, Some(keys.clone()))?;
            outcome.added.push(format!("The input action {action} came along"));
        }
        let game = model.game.entities.get(GAME_ID);
        for (name, values) in members("components") {
            if game.is_some_and(|game| game.component(name).is_none()) {
                self.set_member(GAME_FILE, &steps(["components"]), name, Some(values.clone()))?;
                outcome.added.push(format!("The game got the component {name}"));
            }
        }
        Ok(())
    }
}

fn is_stand_in(file: &ProjectFile) -> bool {
    file.path().starts_with("worlds/") && file.text().is_ok_and(|text| text.lines().eq(STAND_IN.lines()))
}

impl PastePlan {
    fn new(clipping: &Clipping, target: Arc<Model>, is_at_home: bool) -> Edited<Self> {
        let mut files = Files::default();
        files.set(GAME_FILE, "{}");
        for file in clipping.files.iter().chain(&clipping.entities) {
            files.insert(file.clone());
        }
        let source = Arc::new(target.with_files(files));
        let copied = clipping
            .copied
            .iter()
            .map(|path| ProjectPart::of_path(path).filter(|part| !part.files(&source).is_empty()));
        let original = |file: &Arc<ProjectFile>| FileToCopy::new(&source, file.clone());
        let mut plan = Self {
            copied: copied.collect::<Option<_>>().ok_or(TransferError::Damaged)?,
            entities: clipping.entities.as_ref().map(original),
            settings: source.files.get(GAME_FILE).filter(|_| !is_at_home).map(original),
            parts: Vec::new(),
            is_at_home,
            source,
            target,
        };
        plan.gather_parts();
        plan.list_names()?;
        Ok(plan)
    }

    /// The files that a part comes with. None if the project's own part serves.
    fn files_to_bring(&self, part: &ProjectPart) -> Vec<Arc<ProjectFile>> {
        let has_namesake = !part.files(&self.target).is_empty();
        let is_known = has_namesake || part.is_former_name(&self.target);
        if !self.copied.contains(part) && (part.kind == PartKind::World || self.is_at_home && is_known) {
            return Vec::new();
        }
        match part.files(&self.source) {
            // A component of the project hides the ready-made behaviour that is meant.
            files if files.is_empty() && has_namesake => part.ready_made_files(&self.source),
            files => files,
        }
    }

    /// Lists the parts that are needed, depth first.
    fn gather_parts(&mut self) {
        let outer = self.entities.iter().chain(&self.settings).flat_map(|file| file.needs.parts());
        let mut pending: Vec<_> = outer.chain(&self.copied).map(|part| (part.clone(), None)).collect();
        let mut seen = BTreeSet::new();
        while let Some((part, scanned)) = pending.pop() {
            if let Some(files) = scanned {
                self.parts.push(IncomingPart { free_name: part.name.clone(), part, files, lookalikes: Vec::new() });
            } else if seen.insert(part.clone()) {
                let files = self.files_to_bring(&part).into_iter().map(|file| FileToCopy::new(&self.source, file));
                let files: Vec<_> = files.collect();
                let needed: Vec<_> = files.iter().flat_map(|file| file.needs.parts()).cloned().collect();
                if !files.is_empty() {
                    pending.push((part, Some(files)));
                    pending.extend(needed.into_iter().map(|part| (part, None)));
                }
            }
        }
    }

    /// Finds each part's lookalikes and its first free name. No part takes the name of another in the clipping.
    fn list_names(&mut self) -> Edited {
        let mut taken = TakenNames::of(&self.target);
        let mut own_names = TakenNames::default();
        for incoming in &self.parts {
            own_names.insert(&incoming.part);
        }
        for IncomingPart { part, lookalikes, free_name, .. } in &mut self.parts {
            let mut free = None;
            for candidate in part.numbered().filter(|candidate| candidate == part || !own_names.contains(candidate)) {
                let files = candidate.files(&self.target);
                let fills_stand_in = candidate == *part && files.first().is_some_and(|file| is_stand_in(file));
                if fills_stand_in || taken.is_free(&self.target, &candidate) {
                    free = Some(candidate);
                    break;
                }
                // At home a paste makes another copy.
                if !files.is_empty() && !self.is_at_home {
                    lookalikes.push(candidate.name);
                }
            }
            let free = free.ok_or_else(|| TransferError::NoFreeName(part.name.clone()))?;
            taken.insert(&free);
            *free_name = free.name;
        }
        Ok(())
    }

    /// The names that add the fewest parts. Parts that name each other match their lookalikes only all together, so the
    /// search starts once from the namesakes and once from the latest copies.
    fn choose_names(&self) -> Edited<NewNames> {
        let new_count = |names: &NewNames| self.parts.iter().filter(|one| names[&one.part] == one.free_name).count();
        let from_namesakes = self.settle(false)?;
        if self.parts.iter().all(|incoming| incoming.lookalikes.len() < 2) {
            return Ok(from_namesakes);
        }
        let from_latest = self.settle(true)?;
        Ok(if new_count(&from_latest) < new_count(&from_namesakes) { from_latest } else { from_namesakes })
    }

    /// Moves each part on to its next name for as long as it differs from the project's part of that name.
    fn settle(&self, is_latest_first: bool) -> Edited<NewNames> {
        let mut untried = BTreeMap::new();
        let mut names = NewNames::new();
        for IncomingPart { part, lookalikes, free_name, .. } in &self.parts {
            let mut stack = lookalikes.clone();
            if !is_latest_first {
                stack.reverse();
            }
            names.insert(part.clone(), stack.pop().unwrap_or_else(|| free_name.clone()));
            untried.insert(part, stack);
        }
        let mut has_changed = true;
        while std::mem::take(&mut has_changed) {
            for incoming in &self.parts {
                while names[&incoming.part] != incoming.free_name && !self.is_in_target(incoming, &names)? {
                    let next = untried.get_mut(&incoming.part).and_then(Vec::pop);
                    names.insert(incoming.part.clone(), next.unwrap_or_else(|| incoming.free_name.clone()));
                    has_changed = true;
                }
            }
        }
        Ok(names)
    }

    /// Whether the project has just what the part would be under `names`.
    fn is_in_target(&self, IncomingPart { part, files, .. }: &IncomingPart, names: &NewNames) -> Edited<bool> {
        let existing = part.kind.named(&names[part]).files(&self.target);
        for (ours, theirs) in files.iter().zip(&existing) {
            if !says_the_same(part.kind, &*ours.rewritten(&self.source, names)?, theirs) {
                return Ok(false);
            }
        }
        Ok(files.len() == existing.len())
    }
}
