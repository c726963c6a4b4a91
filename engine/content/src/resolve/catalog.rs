//! What the engine and its plugins bring to a project: schemas, and checks that go beyond a field's type.

use std::collections::BTreeMap;
use std::sync::Arc;

use weft_data::schema::{FieldSchema, Name, Record, Schemas};

use crate::diagnostic::{Diagnostic, PathSegment};
use crate::files::ProjectFile;

/// No project has it, so a behaviour's files are told apart by their paths.
const BEHAVIOUR_FOLDER: &str = "components/(ready-made)/";

type CheckFn = Box<dyn Fn(&Record, &mut Check<'_>) + Send + Sync>;

/// The schemas that content is validated against.
#[derive(Default)]
pub struct Catalog {
    /// The components that are written in Rust.
    pub components: Schemas,
    /// The settings of each system.
    pub systems: Schemas,
    /// Further checks on values, by the name of their component.
    pub checks: BTreeMap<Name, CheckFn>,
    /// The ready-made components that are written as a project's are, in the order in which they were registered.
    pub behaviours: Vec<Behaviour>,
    /// The field that a schema's `rules` are read as.
    pub rule_list: Option<FieldSchema>,
    /// Checks a schema's `rules`, which it is given as the only member of a record.
    pub rules_check: Option<CheckFn>,
}

/// A component that comes with the program as a schema file, perhaps with a script.
#[derive(Clone, Debug)]
pub struct Behaviour {
    /// The component's name.
    pub name: Name,
    /// What would be `components/NAME.json` in a project.
    pub schema: Arc<ProjectFile>,
    /// What would be `components/NAME.rhai`.
    pub script: Option<Arc<ProjectFile>>,
}

impl Behaviour {
    /// A behaviour from the texts of its files.
    pub fn new(name: &str, schema: &str, script: Option<&str>) -> Self {
        let file = |ending: &str, text: &str| ProjectFile::new(&format!("{BEHAVIOUR_FOLDER}{name}.{ending}"), text);
        Self { name: name.into(), schema: file("json", schema), script: script.map(|text| file("rhai", text)) }
    }

    /// The name of the behaviour whose file has this path, if it is one's.
    pub fn name_in(path: &str) -> Option<&str> {
        Some(path.strip_prefix(BEHAVIOUR_FOLDER)?.split_once('.')?.0)
    }

    /// The schema, and the script if there is one.
    pub fn files(&self) -> impl Iterator<Item = &Arc<ProjectFile>> {
        std::iter::once(&self.schema).chain(&self.script)
    }
}

/// What a component's values are read against.
#[derive(Clone, Copy)]
pub(crate) struct Definitions<'a> {
    /// The catalog's components and the project's own.
    pub schemas: &'a Schemas,
    pub catalog: &'a Catalog,
}

/// Collects what is wrong with one component's values.
pub struct Check<'a> {
    pub(super) schemas: &'a Schemas,
    pub(super) diagnostics: Vec<Diagnostic>,
}

impl<'a> Check<'a> {
    /// What `check` reports, for a check that no component has registered. The diagnostics have paths and no file.
    pub fn collect(schemas: &'a Schemas, check: impl FnOnce(&mut Self)) -> Vec<Diagnostic> {
        let mut collector = Self { schemas, diagnostics: Vec::new() };
        check(&mut collector);
        collector.diagnostics
    }

    /// The project's components.
    pub fn schemas(&self) -> &Schemas {
        self.schemas
    }

    /// Reports an error at `path`: a field's name, then members and list indices, joined by dots.
    pub fn error(&mut self, path: &str, text: impl Into<String>) {
        self.report(path, Diagnostic::error("", text));
    }

    /// Reports a warning at `path`.
    pub fn warning(&mut self, path: &str, text: impl Into<String>) {
        self.report(path, Diagnostic::warning("", text));
    }

    fn report(&mut self, path: &str, diagnostic: Diagnostic) {
        let path = path
            .split('.')
            .map(|segment| segment.parse().map_or_else(|_| segment.into(), PathSegment::Index))
            .collect();
        self.diagnostics.push(Diagnostic { path, ..diagnostic });
    }
}
