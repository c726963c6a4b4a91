//! What the engine and its plugins bring to a project: schemas, and checks that go beyond a field's type.

use std::collections::BTreeMap;

use weft_data::schema::{Name, Record, Schemas};

use crate::{Diagnostic, Step};

type CheckFn = Box<dyn Fn(&Record, &mut Check<'_>) + Send + Sync>;

/// The schemas that content is validated against.
#[derive(Default)]
pub struct Catalog {
    pub components: Schemas,
    /// The settings of each system.
    pub systems: Schemas,
    pub checks: BTreeMap<Name, CheckFn>,
}

/// Collects what is wrong with one component's values.
pub struct Check<'a> {
    pub(crate) schemas: &'a Schemas,
    pub(crate) found: Vec<Diagnostic>,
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
