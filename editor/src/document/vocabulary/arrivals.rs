//! Checks that the entity at which a door, a rule or a script lets travellers arrive is in the world that it names.

use weft_engine::content::{EntitySpec, WorldLink, suggestion};
use weft_engine::prelude::{Diagnostic, Name, Value};
use weft_engine::script::check::ScriptName;

use super::indexed_file::IndexedFile;
use super::sites::ValueSite;
use crate::document::model::{EditScope, Model};

/// An `at`, with the world that it is in.
pub(super) struct NamedArrival {
    pub site: ValueSite,
    pub world: Name,
    pub at: Name,
}

/// The arrivals among an entity's `links`. In a type, a door with no world leads into the world of each instance.
pub(super) fn arrivals_of(scope: &EditScope, spec: &EntitySpec, links: Vec<WorldLink>) -> Vec<NamedArrival> {
    let own = if let EditScope::World(name) = scope { Some(name) } else { None };
    let arrivals = links.into_iter().filter_map(|link| {
        let (at, world) = (link.at?, link.world.or(own.cloned())?);
        let site = ValueSite {
            subject: scope.subject(&spec.id),
            component: link.component,
            is_in_rules: link.is_in_rules,
            path: link.at_path?,
        };
        Some(NamedArrival { site, world, at })
    });
    arrivals.collect()
}

/// The world that the entity's ready-made door leads to, with the place of that name, if the door has no `at`.
pub(super) fn door_without_arrival(model: &Model, scope: &EditScope, spec: &EntitySpec) -> Option<(ValueSite, Name)> {
    let door = spec.component_as(&model.behaviour("door")?.name, &model.schemas)?;
    let world = door.get("world")?.as_text().filter(|_| door.get("at").and_then(Value::as_text) == Some(""))?;
    let (component, _) =
        spec.components.iter().find(|(name, _)| model.schemas.get(name).is_some_and(|held| held.serves_as("door")))?;
    let site = ValueSite {
        subject: scope.subject(&spec.id),
        component: component.clone(),
        is_in_rules: false,
        path: vec!["world".into()],
    };
    Some((site, world.into()))
}

/// What is wrong with arriving at `at` in `world`. A world that is missing or unreadable has an error of its own.
pub(super) fn arrival_problem(model: &Model, world: &str, at: &str) -> Option<String> {
    let (name, spec) = model.world(world)?;
    let is_missing = !spec.entities.contains_key(at) && !model.is_unreadable(&EditScope::World(name.clone()));
    is_missing.then(|| {
        format!("the world `{name}` has no entity `{at}` to arrive at{}", suggestion(at, spec.entities.keys()))
    })
}

pub(super) fn missing_arrivals(model: &Model, script: &IndexedFile) -> Vec<Diagnostic> {
    let references = script.report.references.iter().filter(|reference| !reference.is_optional);
    let warnings = references.filter_map(|reference| {
        let ScriptName::Id(world, id) = &reference.name else { return None };
        let text = arrival_problem(model, world, id)?;
        Some(Diagnostic::warning(script.file.path(), text).at(reference.position.into()))
    });
    warnings.collect()
}
