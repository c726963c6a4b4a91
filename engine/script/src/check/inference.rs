//! The state of the check of one script: what is known of its variables, and what has been found.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;
use std::sync::Arc;

use weft_content::{Content, Diagnostic, EntityType, FileRole, ProjectFile, read_table};
use weft_data::schema::Name;

use super::data_shape::DataShape;
use super::inferred::{FieldHolder, Inferred, TextOrigin};
use super::report::{ReferenceRole, ScriptName, ScriptReference, ScriptReport};
use super::source_map::ScriptSourceMap;
use super::survey::ScriptSurvey;
use crate::syntax::{ScriptTree, SourcePosition, parse};
use crate::vm::{FunctionTable, NamedKind};

/// Each warning searches for the nearest name, so the count is bounded.
const MAX_WARNINGS: usize = 200;

/// By path: one version of a file, and what was made from it unless it has an error.
type FileCache<T> = BTreeMap<Name, (Arc<ProjectFile>, Option<Arc<T>>)>;

/// A function's name and its count of parameters.
pub(super) type FunctionKey = (Name, usize);

/// What a walk of a shared script tells the script that calls it.
#[derive(Default)]
pub(super) struct SharedSummary<'a> {
    pub functions: BTreeMap<FunctionKey, SharedFunction<'a>>,
    /// Each with the function that it lies in.
    pub warnings: BTreeMap<SourcePosition, (FunctionKey, String)>,
}

#[derive(Clone)]
pub(super) struct SharedFunction<'a> {
    pub result: Inferred<'a>,
    /// What each parameter names, if its only use is to be passed on as a name.
    pub named_params: Vec<Option<NamedKind>>,
}

/// All of a script's calls of one shared function.
pub(super) struct SharedCall<'a> {
    /// That of the first call.
    pub position: SourcePosition,
    pub args: Vec<Inferred<'a>>,
}

/// Checks scripts. It keeps the shared scripts and the tables that it has read, so keep it between checks.
#[derive(Clone, Default)]
pub struct ScriptChecker {
    shared_scripts: FileCache<ScriptTree>,
    tables: FileCache<DataShape>,
}

impl ScriptChecker {
    pub(super) fn shared_script(&mut self, file: &Arc<ProjectFile>) -> Option<Arc<ScriptTree>> {
        cached(&mut self.shared_scripts, file, || parse(file).ok().map(Arc::new))
    }

    pub(super) fn table(&mut self, name: &str, file: &Arc<ProjectFile>) -> Option<Arc<DataShape>> {
        cached(&mut self.tables, file, || Some(DataShape::of_table(name, &read_table(file).ok()?)))
    }
}

fn cached<T>(
    cache: &mut FileCache<T>,
    file: &Arc<ProjectFile>,
    make: impl FnOnce() -> Option<Arc<T>>,
) -> Option<Arc<T>> {
    if let Some((known, made)) = cache.get(file.path())
        && Arc::ptr_eq(known, file)
    {
        return made.clone();
    }
    let made = make();
    cache.insert(file.path().clone(), (file.clone(), made.clone()));
    made
}

/// A place that values flow into from anywhere in the script.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum FlowSlot {
    /// A variable or a parameter, by the address of its name in the tree.
    Variable(*const Name),
    /// The `this` of the function with this index.
    This(usize),
    /// The result of the function with this index.
    Result(usize),
}

/// A variable in scope.
#[derive(Clone)]
pub(super) struct InferredVariable<'a> {
    pub slot: FlowSlot,
    pub initial: Inferred<'a>,
}

/// What one pass over the script has found. Only that of the last pass is kept.
#[derive(Default)]
pub(super) struct PassFindings<'a> {
    pub warnings: BTreeMap<SourcePosition, String>,
    pub report: ScriptReport,
    /// Undefined components whose test with `has` decides no branch directly, so it may guard any use.
    pub loose_tests: Vec<Name>,
    /// Whether the script gives its own entity another sheet.
    pub sets_own_image: bool,
    /// Whether the script's handlers have been listed as called by a name that is worked out.
    pub calls_any_handler: bool,
    /// By shared script.
    pub shared_calls: BTreeMap<Name, BTreeMap<FunctionKey, SharedCall<'a>>>,
    /// The misspelt cells of tables that have a warning.
    pub warned_cells: BTreeSet<Name>,
}

pub(super) struct Inference<'a> {
    pub content: &'a Content,
    pub library: &'a FunctionTable,
    pub file: &'a ProjectFile,
    pub tree: &'a ScriptTree,
    pub survey: ScriptSurvey<'a>,
    pub source: ScriptSourceMap<'a>,
    /// `None` if only the references are wanted, which depend on no other file.
    pub checker: Option<&'a mut ScriptChecker>,

    /// The join of all that has flowed into each slot, in this pass and in those before.
    pub slots: BTreeMap<FlowSlot, Inferred<'a>>,
    /// Whether this pass has learnt something that an earlier statement may depend on.
    pub has_changed: bool,
    /// Set for a last pass in which all variables are unknown, if the passes do not settle.
    pub has_given_up: bool,
    /// Whether some function is called by a name that is worked out.
    pub calls_by_computed_name: bool,
    /// What each parameter names whose only use is to be passed on as a name.
    pub named_params: BTreeMap<FlowSlot, NamedKind>,
    /// The components that the script tests for with `has`, each with whether that test may guard any use.
    pub tested_components: BTreeMap<Name, bool>,
    /// Whether another script holds each text that was searched for.
    found_elsewhere: BTreeMap<String, bool>,
    pub result_shapes: BTreeMap<Name, Option<Arc<DataShape>>>,
    /// Of each shared script that is called. `None` while this script is itself walked for a caller, which ends any
    /// circle of calls.
    pub shared_summaries: Option<BTreeMap<Name, SharedSummary<'a>>>,
    pub read_files: BTreeMap<Name, Arc<ProjectFile>>,
    pub read_types: BTreeMap<Name, Arc<EntityType>>,

    /// The index of the function being walked.
    pub function: Option<usize>,
    pub closure_depth: usize,
    pub constants: BTreeMap<&'a str, InferredVariable<'a>>,
    /// The local variables of each name, the innermost last.
    pub locals: BTreeMap<&'a str, Vec<InferredVariable<'a>>>,
    /// The names of the local variables, in the order of their declarations.
    pub declared: Vec<&'a str>,
    /// The undefined components that a `has` has found present, so that this code does not run in this project.
    pub guards: Vec<Name>,
    /// Whether the value being worked out is only tested for `()`.
    pub is_probing: bool,
    pub findings: PassFindings<'a>,
}

impl<'a> Inference<'a> {
    pub fn new(
        content: &'a Content,
        library: &'a FunctionTable,
        file: &'a ProjectFile,
        tree: &'a ScriptTree,
        checker: Option<&'a mut ScriptChecker>,
    ) -> Self {
        Self {
            content,
            library,
            file,
            tree,
            survey: ScriptSurvey::of(tree),
            source: ScriptSourceMap::new(file.text().unwrap_or_default()),
            checker,
            slots: BTreeMap::new(),
            has_changed: false,
            has_given_up: false,
            calls_by_computed_name: false,
            named_params: BTreeMap::new(),
            tested_components: BTreeMap::new(),
            found_elsewhere: BTreeMap::new(),
            result_shapes: BTreeMap::new(),
            shared_summaries: Some(BTreeMap::new()),
            read_files: BTreeMap::new(),
            read_types: BTreeMap::new(),
            function: None,
            closure_depth: 0,
            constants: BTreeMap::new(),
            locals: BTreeMap::new(),
            declared: Vec::new(),
            guards: Vec::new(),
            is_probing: false,
            findings: PassFindings::default(),
        }
    }

    pub fn is_shared(&self) -> bool {
        self.file.role() == FileRole::SharedScript
    }

    /// Whether this is a shared script of which only the functions that one other script reaches are walked.
    pub fn is_for_one_caller(&self) -> bool {
        self.shared_summaries.is_none()
    }

    /// The entity whose handler runs.
    pub fn handler_entity(&self) -> Inferred<'a> {
        Inferred::Entity(if self.is_shared() { FieldHolder::Other } else { FieldHolder::Own })
    }

    pub fn slot(&self, slot: FlowSlot) -> Inferred<'a> {
        if self.has_given_up { Inferred::Unknown } else { self.slots.get(&slot).cloned().unwrap_or_default() }
    }

    /// Notes that `value` may reach `slot`. Its texts are dropped, since which of them reaches a use is not traced.
    pub fn flow_into(&mut self, slot: FlowSlot, value: &Inferred<'a>) {
        let known = self.slots.entry(slot).or_default();
        let joined = known.join(&value.clone().into_stored()).without_texts();
        self.has_changed |= joined != *known;
        *known = joined;
    }

    pub fn declare(&mut self, name: &'a Name, initial: Inferred<'a>) {
        let variable = InferredVariable { slot: FlowSlot::Variable(name), initial: initial.into_stored() };
        self.locals.entry(name).or_default().push(variable);
        self.declared.push(name);
    }

    /// Runs `walk`, and then forgets the variables and the guards that it has added.
    pub fn scoped<T>(&mut self, walk: impl FnOnce(&mut Self) -> T) -> T {
        let (variable_count, guard_count) = (self.declared.len(), self.guards.len());
        let result = walk(self);
        for name in self.declared.drain(variable_count..) {
            self.locals.entry(name).or_default().pop();
        }
        self.guards.truncate(guard_count);
        result
    }

    pub fn warn(&mut self, position: SourcePosition, text: impl FnOnce() -> String) {
        if self.checker.is_some() && self.findings.warnings.len() < MAX_WARNINGS {
            self.findings.warnings.entry(position).or_insert_with(text);
        }
    }

    /// Warns of something that the project lacks, unless the code is for an add-on that the project lacks too.
    pub fn warn_of_missing(&mut self, position: SourcePosition, text: impl FnOnce() -> String) {
        if self.guards.is_empty() {
            self.warn(position, text);
        }
    }

    /// Lists a name. `part` gives its bytes within the text that `origin` writes.
    pub fn refer(&mut self, name: ScriptName, role: ReferenceRole, origin: &TextOrigin, part: Option<Range<usize>>) {
        let written = origin.pattern.whole().filter(|_| origin.is_renamable);
        let range = written.and_then(|written| self.source.range(origin.position, written));
        let range = range.map(|all| part.map_or(all.clone(), |part| all.start + part.start..all.start + part.end));
        let is_optional = !self.guards.is_empty();
        let reference = ScriptReference { name, role, position: origin.position, range, is_optional };
        self.findings.report.references.push(reference);
    }

    /// Whether another script that the game runs has one of `texts` in its source.
    pub fn is_written_elsewhere(&mut self, texts: &[String]) -> bool {
        if self.checker.is_none() || self.findings.warnings.len() >= MAX_WARNINGS {
            return false;
        }
        if let Some(&is_found) = self.found_elsewhere.get(&texts[0]) {
            return is_found;
        }
        let content = self.content;
        let shared = content.shared_script_names().filter_map(|name| content.shared_script(name));
        let mut is_found = false;
        for other in content.scripts().values().chain(shared.filter(|file| content.is_used(file))) {
            if other.path() != self.file.path() {
                self.read_files.insert(other.path().clone(), other.clone());
                is_found |= other.text().is_ok_and(|source| texts.iter().any(|text| source.contains(text)));
            }
        }
        self.found_elsewhere.insert(texts[0].clone(), is_found);
        is_found
    }

    pub fn finish(self) -> ScriptReport {
        let PassFindings { warnings, mut report, sets_own_image, .. } = self.findings;
        let to_diagnostic = |(position, text): (SourcePosition, String)| {
            Diagnostic::warning(self.file.path(), text).at(position.into())
        };
        report.warnings = warnings.into_iter().map(to_diagnostic).collect();
        report.references.sort_by_key(|found| (found.position, found.range.is_none(), found.is_optional));
        let mut seen = BTreeSet::new();
        report.references.retain(|found| {
            !(sets_own_image && matches!(found.name, ScriptName::OwnAnimation(_)))
                && seen.insert((found.position, found.name.clone(), found.role))
        });
        for patterns in [&mut report.computed_messages, &mut report.computed_tags, &mut report.computed_keys] {
            patterns.sort();
            patterns.dedup();
        }
        report.read_files = self.read_files.into_values().collect();
        report.read_types = self.read_types.into_iter().collect();
        report
    }
}
