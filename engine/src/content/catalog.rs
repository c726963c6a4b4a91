//! What the engine and its plugins bring to a project: schemas, and checks that go beyond a field's type.

use std::collections::BTreeMap;

use super::{Diagnostic, Step};
use crate::schema::{Name, Record, Schemas};

type CheckFn = Box<dyn Fn(&Record, &mut Check<'_>) + Send + Sync>;

/// The schemas that content is validated against.
#[derive(Default)]
pub struct Catalog {
    pub(crate) components: Schemas,
    /// The settings of each system.
    pub(crate) systems: Schemas,
    pub(crate) checks: BTreeMap<Name, CheckFn>,
}

/// Collects what is wrong with one component's values.
pub struct Check<'a> {
    pub(super) schemas: &'a Schemas,
    pub(super) found: Vec<Diagnostic>,
}

impl Check<'_> {
    /// The project's components.
    pub fn schemas(&self) -> &Schemas {
        self.schemas
    }

    /// Notes an error at `path`: a field's name, then members and list indices, joined by dots.
    pub fn error(&mut self, path: &str, text: impl Into<String>) {
        self.note(path, Diagnostic::error("", text));
    }

    /// Notes a warning at `path`.
    pub fn warning(&mut self, path: &str, text: impl Into<String>) {
        self.note(path, Diagnostic::warning("", text));
    }

    fn note(&mut self, path: &str, diagnostic: Diagnostic) {
        let path = path.split('.').map(|step| step.parse().map_or_else(|_| step.into(), Step::Index)).collect();
        self.found.push(Diagnostic { path, ..diagnostic });
    }
}
