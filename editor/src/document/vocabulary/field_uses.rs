//! Finds the field paths in an entity's texts and rules, and whose component each of them needs.

use weft_engine::content::{EntitySpec, NestedRecord, PathSegment};
use weft_engine::prelude::*;
use weft_engine::sim::{FieldPath, PathSubject};

use super::sites::ValueSite;
use crate::document::model::{EditScope, Model};

/// The entity that must have the component which a path names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum PathOwner {
    This,
    Game,
    Hero,
    /// The parent of a child that is written inside it.
    Parent,
    /// The other party of a message, or any other parent.
    Anyone,
}

/// A field path that a text or a rule names.
pub(super) struct FieldUse {
    pub site: ValueSite,
    /// The path as it is written.
    pub text: Name,
    pub owner: PathOwner,
    pub needed: Name,
    /// Whether the entity itself has the component, or a rule of it adds that. For [`PathOwner::Parent`], its parent.
    pub is_own: bool,
}

/// The paths that an entity names, and the components that its rules add to it. Paths to unknown fields are left out,
/// since loading warns of those.
pub(super) fn field_uses_of(model: &Model, scope: &EditScope, spec: &EntitySpec) -> (Vec<FieldUse>, Vec<Name>) {
    let mut uses = Vec::new();
    let mut added = Vec::new();
    spec.visit_records(&model.schemas, &mut |record| {
        added.extend(added_by(record));
        for field in record.fields.iter().filter(|field| !field.runtime) {
            let Some(value) = record.values.get(&field.name) else { continue };
            for (inner, text) in paths_in(model, record, field, value) {
                let Some((mut owner, needed)) = needed_by(model, &text) else { continue };
                let is_widget = !record.is_in_rules && model.is_of_interface(&record.component.name);
                let is_setting = model.schemas.get(&needed).is_some_and(|schema| schema.keep == Retention::Settings);
                // A text or a widget shows the default of a setting that `game` lacks.
                if owner == PathOwner::Game && is_setting && (is_widget || field.hint == Some(Hint::Template)) {
                    continue;
                }
                let is_of_parent = text.strip_prefix("parent.").is_some_and(|rest| rest.starts_with(needed.as_str()));
                if is_widget && is_of_parent && spec.id.contains('/') && model.schemas.get("parent").is_none() {
                    owner = PathOwner::Parent;
                }
                let path = [record.path_to(&field.name), inner].concat();
                let component = record.component.name.clone();
                let site =
                    ValueSite { subject: scope.subject(&spec.id), component, is_in_rules: record.is_in_rules, path };
                uses.push(FieldUse { site, text, owner, needed, is_own: false });
            }
        }
    });
    let parent = || model.spec(&scope.subject(spec.parent.as_ref()?));
    for used in &mut uses {
        if used.owner == PathOwner::Parent {
            used.is_own = parent().is_some_and(|parent| parent.component_as(&used.needed, &model.schemas).is_some());
            continue;
        }
        used.is_own = spec.component_as(&used.needed, &model.schemas).is_some()
            || added.iter().any(|name| brings(model, name, &used.needed));
    }
    (uses, added)
}

/// The paths to unknown fields that the entity gives to components defined in JSON, and those to unknown
/// parameters of shaders. No load checks either.
pub(super) fn unknown_paths_of(model: &Model, scope: &EditScope, spec: &EntitySpec) -> Vec<(ValueSite, String)> {
    let mut unknown = Vec::new();
    for (component, values) in spec.components.iter().filter(|(name, _)| model.definition_file(name).is_some()) {
        let fields = model.schemas.get(component).into_iter().flat_map(|schema| &schema.fields);
        for field in fields.filter(|field| field.hint == Some(Hint::Field)) {
            let Some(text) = values.get(&field.name).and_then(Value::as_text).filter(|text| !text.is_empty()) else {
                continue;
            };
            if let Err(cause) = FieldPath::parse(text).and_then(|path| path.resolve(&model.schemas)) {
                let (subject, path) = (scope.subject(&spec.id), vec![(&field.name).into()]);
                unknown.push((
                    ValueSite { subject, component: component.clone(), is_in_rules: false, path },
                    cause.to_string(),
                ));
            }
        }
    }
    if model.has_shaders() {
        let uses = field_uses_of(model, scope, spec).0.into_iter();
        unknown.extend(uses.filter_map(|used| Some((used.site, model.shader_param_at(&used.text)?.err()?))));
    }
    unknown
}

/// Whether adding the component `added` gives an entity `needed`.
pub(super) fn brings(model: &Model, added: &Name, needed: &str) -> bool {
    let required = model.schemas.missing_requirements([added]);
    model.schemas.get(added).into_iter().chain(required).any(|schema| schema.serves_as(needed))
}

fn added_by(record: &NestedRecord<'_>) -> Option<Name> {
    let is_addition = record.values.get("kind").and_then(Value::as_text) == Some("add_component");
    record.values.get("component").filter(|_| is_addition).and_then(Value::as_text).map(Name::from)
}

/// Each path in the value of one field, with the steps from that value to it.
fn paths_in(
    model: &Model,
    record: &NestedRecord<'_>,
    field: &FieldSchema,
    value: &Value,
) -> Vec<(Vec<PathSegment>, Name)> {
    // Only a component's own script knows whose field its path means.
    let is_scripted = record.path.is_empty() && model.script_of(&record.component.name).is_some();
    let mut found = Vec::new();
    match (field.hint, value) {
        (Some(Hint::Template), Value::Text(template)) => {
            found.extend(Text::placeholders(template).into_iter().map(|path| (Vec::new(), path)));
        }
        (Some(Hint::Field), _) if is_scripted => {}
        (Some(Hint::Field), Value::Text(path)) => found.push((Vec::new(), path.clone())),
        (Some(Hint::Field), Value::List(paths)) => {
            let paths = paths.iter().enumerate();
            found.extend(paths.filter_map(|(index, path)| Some((vec![index.into()], path.as_text()?.into()))));
        }
        _ if record.path.is_empty() || matches!(field.ty, FieldType::Record(_) | FieldType::Variant(_)) => {}
        _ => add_sources(value, &[], &mut found),
    }
    found
}

/// Adds the path of each `{ "from": FIELD }` in `value`.
fn add_sources(value: &Value, outer: &[PathSegment], found: &mut Vec<(Vec<PathSegment>, Name)>) {
    for (key, member) in value.as_record().into_iter().flat_map(Record::iter) {
        let steps = [outer, &[key.into()]].concat();
        match member.as_text() {
            Some(path) if key == "from" => found.push((steps, path.into())),
            _ => add_sources(member, &steps, found),
        }
    }
}

fn needed_by(model: &Model, text: &str) -> Option<(PathOwner, Name)> {
    let path = FieldPath::parse(text).ok()?;
    path.resolve(&model.schemas).ok()?;
    let (owner, component) = match path.subject {
        PathSubject::Message => return None,
        PathSubject::This if path.of_hero(model.schemas.get(FieldPath::HERO)).is_some() => {
            (PathOwner::Hero, path.field)
        }
        _ if model.schemas.get(path.component).is_none() => (PathOwner::Anyone, path.field),
        PathSubject::This => (PathOwner::This, path.component),
        PathSubject::Game => (PathOwner::Game, path.component),
        PathSubject::Other => (PathOwner::Anyone, path.component),
    };
    Some((owner, model.schemas.get(component)?.name.clone()))
}
