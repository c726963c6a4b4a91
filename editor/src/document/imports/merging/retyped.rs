//! The fields that take other values than before. A value that the source has only converted is no change, and every
//! value in the project must fit its field in the end.

use std::collections::BTreeMap;

use weft_engine::content::PathSegment;
use weft_engine::prelude::{Diagnostic, Name, Value};

use super::conversion::{converted, default_of, drop_stale_keys, takes_same_values, type_of, widen};
use super::geometry::{write_field, written_component, written_field};
use super::{FileMerger, FileSides, entities_mut};
use crate::document::error::Edited;
use crate::document::imports::clashes::{ClashSide, ImportClash, entity_words, file_words};
use crate::document::imports::classes::{member, members};
use crate::document::imports::matching::{entities_by_id, id_of};
use crate::document::imports::names::symbol_of;
use crate::document::mentions::SymbolKind;
use crate::document::merge::{entries_of, is_same_value};
use crate::document::model::Model;
use crate::document::plain;
use crate::document::wording::value_words;

/// A field whose definition the source has changed.
pub(super) struct RetypedField {
    component: Name,
    name: Name,
    old: Value,
    new: Value,
}

pub(super) fn retyped_fields(all: &[FileSides]) -> Vec<RetypedField> {
    let mut found = Vec::new();
    for sides in all.iter().filter(|sides| symbol_of(&sides.path).kind == SymbolKind::Component) {
        let Some((base, theirs)) = sides.base.as_ref().and_then(|base| base.json()).zip(sides.theirs.json()) else {
            continue;
        };
        for (name, old) in members(base, "fields") {
            if let Some(new) = member(theirs, "fields", name).filter(|new| !takes_same_values(old, new)) {
                let component = symbol_of(&sides.path).name;
                found.push(RetypedField { component, name: name.clone(), old: old.clone(), new: new.clone() });
            }
        }
    }
    found
}

impl RetypedField {
    /// Whether `after` is `before` in the new type. An entity leaves out a value that is its field's default.
    fn is_conversion(&self, model: &Model, before: Option<&Value>, after: Option<&Value>) -> bool {
        let before = before.cloned().or_else(|| default_of(&self.old));
        let before = before.and_then(|before| converted(model, &self.new, &before));
        let after = after.cloned().or_else(|| default_of(&self.new));
        before.zip(after).is_some_and(|(before, after)| is_same_value(&before, &after))
    }

    /// Gives an entity or a type the source's value, if that is only its own converted.
    fn catch_up(&self, model: &Model, layer: &mut Value, theirs: &Value) {
        let after = written_field(theirs, &self.component, &self.name);
        if written_component(layer, &self.component).is_some()
            && self.is_conversion(model, written_field(layer, &self.component, &self.name), after)
        {
            write_field(layer, &self.component, &self.name, after.cloned());
        }
    }
}

/// Takes the source's mere conversions into the base or into our side of a file, so that they clash with nothing.
pub(super) fn take_conversions(model: &Model, fields: &[RetypedField], path: &str, side: &mut Value, theirs: &Value) {
    let symbol = symbol_of(path);
    for field in fields {
        match symbol.kind {
            SymbolKind::Type => field.catch_up(model, side, theirs),
            SymbolKind::World => {
                let theirs = entities_by_id(theirs);
                for entity in entities_mut(side) {
                    if let Some(theirs) = id_of(entity).and_then(|id| theirs.get(id)) {
                        field.catch_up(model, entity, theirs);
                    }
                }
            }
            SymbolKind::Component if symbol.name == field.component => {
                let before = member(side, "fields", &field.name).and_then(|it| it.get("default"));
                if let Some(after) = field.new.get("default").filter(|it| field.is_conversion(model, before, Some(it)))
                {
                    side.set_part(&["fields", &field.name, "default"], after.clone());
                }
            }
            _ => {}
        }
    }
}

/// A value of a field somewhere in the project.
struct FieldValue {
    file: Name,
    /// To the object that has the field as a member.
    path: Vec<PathSegment>,
    key: Name,
    /// Of the entity that writes it, or whose child does.
    id: Option<Name>,
    value: Value,
}

fn values_in_project(model: &Model, component: &Name, field: &Name) -> Vec<FieldValue> {
    let mut found = Vec::new();
    for file in model.files.iter().filter(|file| model.scope_of(file.path()).is_some()) {
        let Some(root) = file.valid_root() else { continue };
        let entities = entries_of(root).iter().enumerate();
        let entities = entities.map(|(index, entity)| (vec!["entities".into(), index.into()], id_of(entity), entity));
        let mut layers: Vec<(Vec<PathSegment>, _, _)> = entities.chain([(Vec::new(), None, root)]).rev().collect();
        while let Some((path, id, layer)) = layers.pop() {
            for (name, child) in members(layer, "children") {
                layers.push(([&path[..], &plain::steps(["children", name])].concat(), id, child));
            }
            if let Some(value) = written_field(layer, component, field) {
                let path = [path, plain::steps(["components", component])].concat();
                let (file, key) = (file.path().clone(), field.clone());
                found.push(FieldValue { file, path, key, id: id.map(Name::from), value: value.clone() });
            }
        }
    }
    found
}

/// One side's version of the import's files, to look values up in.
struct SideValues<'a>(BTreeMap<&'a Name, (&'a Value, BTreeMap<&'a str, &'a Value>)>);

impl<'a> SideValues<'a> {
    fn new(all: &'a [FileSides], root: impl Fn(&'a FileSides) -> Option<&'a Value>) -> Self {
        Self(all.iter().filter_map(|sides| root(sides).map(|it| (&sides.path, (it, entities_by_id(it))))).collect())
    }

    fn get(&self, found: &FieldValue) -> Option<&'a Value> {
        let (root, entities) = self.0.get(&found.file)?;
        let owner = match &found.id {
            Some(id) => plain::lookup(entities.get(id.as_str())?, &found.path[2..]),
            None => plain::lookup(root, &found.path),
        };
        owner?.get(&found.key)
    }
}

impl FileMerger<'_, '_> {
    /// Converts the values of each merged field that takes other values than one of the sides knew.
    pub(super) fn fit_values(&mut self, all: &[FileSides], before: &Model) -> Edited {
        let mut fields = Vec::new();
        for sides in all.iter().filter(|sides| symbol_of(&sides.path).kind == SymbolKind::Component) {
            let Some(file) = self.draft.file(&sides.path) else { continue };
            let known = [sides.ours.as_ref().and_then(|ours| ours.valid_root()), sides.theirs.json()];
            for (name, field) in file.valid_root().into_iter().flat_map(|root| members(root, "fields")) {
                let [for_us, for_them] = known.map(|side| {
                    side.and_then(|side| member(side, "fields", name)).is_some_and(|it| !takes_same_values(it, field))
                });
                if for_us || for_them {
                    let own = known[0].and_then(|ours| member(ours, "fields", name)).filter(|_| for_us);
                    fields.push((&sides.path, name.clone(), field.clone(), own));
                }
            }
        }
        if fields.is_empty() {
            return Ok(());
        }
        let ours = SideValues::new(all, |sides| sides.ours.as_ref().and_then(|file| super::json_root(file)));
        let theirs = SideValues::new(all, |sides| sides.theirs.json());
        for (path, name, definition, own) in &fields {
            self.draft.refresh();
            self.fit_field(path, name, definition.clone(), own.is_some(), [&ours, &theirs])?;
        }
        for (path, name, definition, own) in &fields {
            if let Some(own) = own
                && let Some(error) = self.error_from_change(before, path, name, own)?
            {
                let mine = format!("{}, as {} needs it", type_of(own), error.file);
                let source = format!("{}, and you must mend that file ({})", type_of(definition), error.text);
                let clash = ImportClash {
                    key: format!("{path} the type of {name}"),
                    what: format!("{} › {name}", file_words(path)),
                    ..ImportClash::of_file(path, &mine, &source)
                };
                if self.findings.decide(clash) == ClashSide::Mine {
                    *self.draft.at(path, &plain::steps(["fields", name]))? = (*own).clone();
                    self.draft.refresh();
                    self.fit_field(path, name, (*own).clone(), true, [&ours, &theirs])?;
                }
            }
        }
        Ok(())
    }

    /// A new error that goes away if a field gets our definition back, such as one in a rule.
    fn error_from_change(
        &mut self,
        before: &Model,
        file: &Name,
        name: &Name,
        own: &Value,
    ) -> Edited<Option<Diagnostic>> {
        self.draft.refresh();
        let model = self.draft.model.clone();
        let lacks = |model: &Model, error: &Diagnostic| {
            !model.diagnostics.iter().any(|known| (&known.file, &known.text) == (&error.file, &error.text))
        };
        let mut new = model.diagnostics.iter().filter(|found| found.is_error() && lacks(before, found)).peekable();
        if new.peek().is_none() {
            return Ok(None);
        }
        let (undone, ()) =
            model.preview(|draft| draft.set_member(file, &plain::steps(["fields"]), name, Some(own.clone())))?;
        Ok(new.find(|error| lacks(&undone, error)).cloned())
    }

    /// A value that does not fit is a clash. If its side wins, the field widens, and otherwise the value goes.
    fn fit_field(
        &mut self,
        file: &Name,
        name: &Name,
        merged: Value,
        is_new_to_us: bool,
        [ours, theirs]: [&SideValues<'_>; 2],
    ) -> Edited {
        let model = self.draft.model.clone();
        let component = symbol_of(file).name;
        let place = plain::steps(["fields", name]);
        let mut definition = merged.clone();
        drop_stale_keys(&mut definition);
        let mut values = values_in_project(&model, &component, name);
        if !is_new_to_us {
            values.retain(|found| theirs.get(found) == Some(&found.value) && ours.get(found) != Some(&found.value));
        }
        let default = definition.get("default").cloned();
        let as_value =
            |value| FieldValue { file: file.clone(), path: place.clone(), key: "default".into(), id: None, value };
        values.extend(default.map(as_value));

        let mut widened = definition.clone();
        let mut results = Vec::new();
        for found in &values {
            let fitting = |value: &Value| converted(&model, &definition, value);
            if let Some(value) = fitting(&found.value) {
                results.push(Some(value));
                continue;
            }
            let is_theirs = theirs.get(found) == Some(&found.value);
            let other = if is_theirs { ours } else { theirs }.get(found).and_then(fitting);
            let clash = misfit_clash(&model, found, [&component, name], &definition, other.as_ref(), is_theirs);
            if (self.findings.decide(clash) == ClashSide::Theirs) == is_theirs {
                widen(&model, &mut widened, &found.value);
                results.push(Some(found.value.clone()));
            } else {
                results.push(other);
            }
        }
        if widened != definition {
            let kind = type_of(&widened);
            let note = format!("The field `{component}.{name}` has widened to hold the values that stay, as `{kind}`");
            self.findings.notes.push(note);
        }
        if widened != merged {
            *self.draft.at(file, &place)? = widened;
        }
        for (found, result) in values.iter().zip(results).filter(|(found, it)| it.as_ref() != Some(&found.value)) {
            self.draft.set_member(&found.file, &found.path, &found.key, result)?;
        }
        Ok(())
    }
}

/// `other` is what takes the place of the value if its side loses.
fn misfit_clash(
    model: &Model,
    found: &FieldValue,
    [component, field]: [&Name; 2],
    definition: &Value,
    other: Option<&Value>,
    is_theirs: bool,
) -> ImportClash {
    let owner = match &found.id {
        Some(id) => entity_words(model, &symbol_of(&found.file).name, id, None),
        None => file_words(&found.file),
    };
    let own = format!("{}, which this {} field cannot hold", value_words(&found.value), type_of(definition));
    let other = other.map_or_else(|| "the default".into(), value_words);
    let [mine, theirs] = if is_theirs { [other, own] } else { [own, other] };
    // Other answers may change an entity's index, but not its id.
    let steps = &found.path[if found.id.is_some() { 2 } else { 0 }..];
    ImportClash {
        key: format!("{} {:?} {steps:?} {}", found.file, found.id, found.key),
        what: format!("{owner} › {component} › {field}"),
        ..ImportClash::of_file(&found.file, &mine, &theirs)
    }
}
