//! Checks the animations that a script shows on its own entity against the sheets that such an entity can have.

use std::collections::BTreeSet;

use weft_engine::content::{EntitySpec, suggestion};
use weft_engine::prelude::{Diagnostic, Name, Value};
use weft_engine::script::check::ScriptName;

use super::indexed_file::IndexedFile;
use crate::document::mentions::{MentionRole, SymbolKind};
use crate::document::model::{EditScope, Model};
use crate::document::plain;

/// A sheet counts if any field of an entity with the component names it, or if any script does.
pub(super) fn missing_animations(model: &Model, script: &IndexedFile, all: &[&IndexedFile]) -> Vec<Diagnostic> {
    let shown = script.report.references.iter().filter(|reference| !reference.is_optional);
    let shown = shown.filter_map(|reference| match &reference.name {
        ScriptName::OwnAnimation(name) => Some((name, reference.position)),
        _ => None,
    });
    let mut missing: Vec<_> = shown.collect();
    let Some(component) = model.component_of_script(&script.file).filter(|_| !missing.is_empty()) else {
        return Vec::new();
    };
    let serves = |name: &Name| {
        model
            .schemas
            .get(name)
            .is_some_and(|schema| schema.serves_as(component) || schema.ancestors.contains(component))
    };
    let animations_in = |path: &str| model.sheet(path).into_iter().flat_map(|sheet| sheet.animations.keys());
    let mut known = BTreeSet::new();
    for (symbol, role) in all.iter().flat_map(|indexed| indexed.uses.keys()) {
        match symbol.kind {
            // A script may add the component to any entity.
            SymbolKind::Component if *role == MentionRole::Given && serves(&symbol.name) => return Vec::new(),
            SymbolKind::Asset => known.extend(animations_in(&symbol.name)),
            _ => {}
        }
    }
    let has_component = |spec: &EntitySpec| spec.components.iter().any(|(name, _)| serves(name));
    let mut has_holder = false;
    // The types mostly settle it, which spares the walk through the worlds.
    let types = model.types.keys().cloned().map(EditScope::Type);
    for scope in types.chain([EditScope::Game]).chain(model.worlds.keys().cloned().map(EditScope::World)) {
        for spec in model.specs(&scope).values().filter(|spec| has_component(spec)) {
            has_holder = true;
            let values = spec.components.iter().flat_map(|(_, fields)| fields.values()).flat_map(plain::walk);
            known.extend(values.filter_map(Value::as_text).flat_map(animations_in));
        }
        missing.retain(|(name, _)| !known.contains(name));
        if missing.is_empty() {
            break;
        }
    }
    let warn = |(name, position): (&Name, _)| {
        let text =
            format!("no sheet of an entity with `{component}` has an animation `{name}`{}", suggestion(name, &known));
        Diagnostic::warning(script.file.path(), text).at(Into::into(position))
    };
    missing.into_iter().filter(|_| has_holder).map(warn).collect()
}
