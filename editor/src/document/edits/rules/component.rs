//! Makes a component of an entity's rules, and a parameter of a value in a component's rules.

use std::collections::BTreeSet;

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::list::free_name;
use crate::document::edits::draft::Draft;
use crate::document::edits::field_edit::{FieldChange, FieldEdit, without_defaults};
use crate::document::error::{Edited, RuleEditError};
use crate::document::mentions::SymbolKind;
use crate::document::model::{EditSubject, LayeredRules, Model, Presence, RuleOwner, SCHEMA_RULES, STATE_FIELD};
use crate::document::plain;

impl Draft {
    /// Writes a subject's rules into a new component, which takes their place. `path` is its name, perhaps after
    /// folders. Returns the name, and the heirs that keep rules instead, since they had changed them.
    pub fn make_component_of_rules<'a>(
        &mut self,
        owner: &RuleOwner,
        path: &'a str,
    ) -> Edited<(&'a str, Vec<EditSubject>)> {
        let list = self.rules_to_edit(owner)?;
        let (RuleOwner::Entity(subject, holder), false) = (&list.owner, list.rules.is_empty()) else {
            return Err(RuleEditError::NoRules.into());
        };
        let before = self.model.clone();
        let name = before.check_new_component(path)?;
        let state_paths = (list.state_path(), format!("{name}.{STATE_FIELD}"));

        // A schema cannot name an entity, so each link becomes a parameter.
        let mut rules = list.resolved();
        let mut links: Vec<(String, Name)> = Vec::new();
        for (place, target) in plain::links_in(&list.resolved()) {
            if links.iter().all(|(_, known)| known != target) {
                let taken: BTreeSet<_> = links.iter().map(|(field, _)| field.clone()).collect();
                links.push((free_name("target", &taken), target.clone()));
            }
            if let Some((field, _)) = links.iter().find(|(_, known)| known == target)
                && let Some(link) = plain::lookup_or_insert(&mut rules, &place)
            {
                *link = from_field(name, field);
            }
        }
        follow_state(&mut rules, &state_paths);
        let link_field = Value::Record(Record::from([("type", "entity".into())]));
        let fields = links.iter().map(|(field, _)| (field.into(), link_field.clone())).collect();
        let root = [("fields", Value::Record(fields)), (SCHEMA_RULES, without_defaults(&list.field, &rules))];
        self.create(SymbolKind::Component, name, &format!("components/{path}.json"), root.into())?;
        self.refresh();

        self.add_component(subject, name)?;
        self.remove_component(subject, holder)?;
        self.refresh();
        for (field, target) in links {
            self.set_field(subject, name, &field, Value::Link(target))?;
        }
        if !list.written_start.is_empty() && self.schema(name)?.field(STATE_FIELD).is_some() {
            self.set_start_state(&RuleOwner::Component(name.into()), &list.written_start)?;
        }
        for (component, record) in before.spec(subject).unwrap_or_default().components.iter() {
            for (field, value) in record.iter().filter(|_| component != holder) {
                let mut followed = value.clone();
                follow_state(&mut followed, &state_paths);
                if followed != *value {
                    self.set_field(subject, component, field, followed)?;
                }
            }
        }
        self.refresh();
        Ok((name, self.carry_heirs_over(&before, &list, subject, name)?))
    }

    /// Keeps all that inherited `moved` doing what it did. Returns the heirs that go on with rules of their own.
    fn carry_heirs_over(
        &mut self,
        before: &Model,
        moved: &LayeredRules,
        subject: &EditSubject,
        component: &str,
    ) -> Edited<Vec<EditSubject>> {
        let holder = self.schema(moved.owner.component())?;
        let state_field = holder.field(STATE_FIELD).map(|(_, field)| field);
        let has_state = self.schema(component)?.field(STATE_FIELD).is_some();
        let mut heirs = before.inheritors(subject);
        heirs.sort_by_key(|heir| heir.all.len());
        let mut without_component: Vec<EditSubject> = Vec::new();
        let mut detached = Vec::new();
        for heir in heirs.iter().filter(|heir| heir.presence(&holder) != Presence::Absent) {
            let list = before.rules_of(&RuleOwner::Entity(heir.subject.clone(), holder.name.clone()));
            let Some(list) = list.filter(|_| heir.all.iter().all(|layer| !without_component.contains(&layer.owner)))
            else {
                continue;
            };
            if heir.parent_type() != Some(subject) {
                // What a subtype has just lost must not count as inherited.
                self.refresh();
            }
            let is_untouched = list.rules.len() >= moved.rules.len()
                && list.rules[..moved.rules.len()].iter().all(|rule| rule.written_index.is_none());
            let mut added = list.rules.iter().filter(|rule| rule.written_index.is_some());
            let shares_states = has_state && added.any(|rule| rule.states().chain(rule.entered_states()).count() > 0);
            if is_untouched && !shares_states {
                if has_state && state_field.is_some_and(|field| heir.overrides(&holder, field)) {
                    self.set_field(&heir.subject, component, STATE_FIELD, Value::Text(list.written_start.clone()))?;
                    if list.rules.len() > moved.rules.len() {
                        self.revert_field(&heir.subject, &holder.name, STATE_FIELD)?;
                    } else {
                        self.remove_component(&heir.subject, &holder.name)?;
                    }
                }
                continue;
            }
            self.remove_component(&heir.subject, component)?;
            without_component.push(heir.subject.clone());
            if list.rules.is_empty() {
                self.remove_component(&heir.subject, &holder.name)?;
                continue;
            }
            let whole = list.rules.iter().map(|rule| without_defaults(list.rule_schema(), &rule.value)).collect();
            self.write_rules(&list, whole)?;
            if !list.written_start.is_empty() {
                self.set_start_state(&list.owner, &list.written_start)?;
            }
            detached.push(heir.subject.clone());
        }
        Ok(detached)
    }

    /// Gives a component a field like `field`, and lets the value at `path` in one of its rules read that field.
    pub fn make_parameter(
        &mut self,
        component: &Name,
        index: usize,
        path: &[PathSegment],
        field: &FieldSchema,
    ) -> Edited {
        self.model.check_new_name(&SymbolKind::Field(component.clone()).named(&field.name))?;
        let file = self.schema_file(component)?;
        *self.at(&file, &plain::steps(["fields", &field.name]))? = Value::Record(definition_of(field));
        let edit = FieldEdit { path: path.to_vec(), change: FieldChange::Set(from_field(component, &field.name)) };
        self.edit_rule(&RuleOwner::Component(component.clone()), index, &edit)
    }
}

fn from_field(component: &str, field: &str) -> Value {
    Value::Record(Record::from([("from", format!("{component}.{field}").as_str().into())]))
}

/// A field as a schema file defines it.
fn definition_of(field: &FieldSchema) -> Record {
    let mut definition = Record::from([("type", field.ty.name().into())]);
    match &field.ty {
        FieldType::Enum(cases) => {
            definition.set("values", Value::List(cases.iter().cloned().map(Value::Text).collect()))
        }
        FieldType::Asset(kind) => definition.set("kind", format!("{kind:?}").to_lowercase().as_str().into()),
        _ => {}
    }
    if field.default != Value::Null && field.ty != FieldType::Entity {
        definition.set("default", field.default.to_plain());
    }
    for (key, bound) in [("min", field.min), ("max", field.max)] {
        if let Some(bound) = bound {
            definition.set(key, Value::Float(bound as f32).to_plain());
        }
    }
    if !field.unit.is_empty() {
        definition.set("unit", Value::Text(field.unit.clone()));
    }
    // A handle in the viewport would mean the parameter itself, and not the field that it is for.
    let names = Hint::KEYWORDS.iter().filter(|_| field.ty == FieldType::Text);
    if let Some((keyword, _)) = names.into_iter().find(|(_, hint)| field.hint == Some(*hint)) {
        definition.set("hint", (*keyword).into());
    }
    definition
}

/// Points what reads the entity's own state at the state's new path: as a field, in an expression or in a text.
fn follow_state(value: &mut Value, paths: &(String, String)) {
    let (old, new) = paths;
    match value {
        Value::Text(text) if text == old => *text = new.into(),
        Value::Text(text) if text.contains(old.as_str()) => {
            let in_code = text.replace(&format!("this.{old}"), &format!("this.{new}"));
            *text = in_code.replace(&format!("{{{old}}}"), &format!("{{{new}}}")).into();
        }
        Value::List(items) => {
            for item in items.items_mut() {
                follow_state(item, paths);
            }
        }
        Value::Record(record) => {
            for key in record.iter().map(|(key, _)| key.clone()).collect::<Vec<_>>() {
                follow_state(plain::member(record, &key), paths);
            }
        }
        _ => {}
    }
}
