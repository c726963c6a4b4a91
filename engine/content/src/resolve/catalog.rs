//! What the engine and its plugins bring to a project: schemas, and checks that go beyond a field's type.

use std::collections::BTreeMap;

use weft_data::schema::{Name, Record, Schemas};

use crate::diagnostic::{Diagnostic, PathSegment};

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

impl Check<'_> {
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
