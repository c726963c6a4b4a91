//! Chooses the first state of a list of rules, and renames a state.

use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::error::{Edited, RuleEditError};
use crate::document::model::{LayeredRules, ListedRule, RuleOwner, STATE_FIELD};
use crate::document::plain;

impl LayeredRules {
    /// Checks that the state `old` can be called `new`.
    pub fn check_state_name(&self, old: &str, new: &str) -> Edited {
        let names_it = |rule: &&ListedRule| rule.states().chain(rule.entered_states()).any(|state| state == old);
        if let Some(source) = self.rules.iter().filter(names_it).find_map(|rule| rule.source.clone()) {
            Err(RuleEditError::InheritedState(source).into())
        } else if new.is_empty() || new.trim() != new {
            Err(RuleEditError::InvalidName.into())
        } else if new != old && self.states().contains(&new) {
            Err(RuleEditError::StateTaken(new.into()).into())
        } else {
            Ok(())
        }
    }
}

impl Draft {
    /// Writes the state in which the owner starts.
    pub fn set_start_state(&mut self, owner: &RuleOwner, state: &str) -> Edited {
        match owner {
            RuleOwner::Entity(subject, component) => self.set_field(subject, component, STATE_FIELD, state.into()),
            RuleOwner::Component(component) => {
                let file = self.schema_file(component)?;
                let definition = plain::record(self.at(&file, &plain::steps(["fields", STATE_FIELD]))?);
                if definition.is_empty() {
                    *definition = Record::from([("type", "text".into()), ("hint", "state".into())]);
                }
                definition.set("default", state.into());
                Ok(())
            }
        }
    }

    /// Renames a state in the owner's rules, in the rules that inherit from them, and where an entity starts in it.
    pub fn rename_state(&mut self, owner: &RuleOwner, old: &str, new: &str) -> Edited {
        let list = self.rules_to_edit(owner)?;
        list.check_state_name(old, new)?;
        let model = self.model.clone();
        for list in model.rule_heirs(&list.owner).iter().chain([&list]) {
            let mut written = list.written.clone().unwrap_or_default();
            for rule in &mut written {
                rename_in(list.rule_schema(), rule, (old, new), &list.state_path());
            }
            if list.written.as_ref().is_some_and(|before| *before != written) {
                self.write_rules(list, written)?;
            }
        }
        if list.written_start == old {
            self.set_start_state(&list.owner, new)?;
        }
        let schema = self.schema(owner.component())?;
        let Some((_, field)) = schema.field(STATE_FIELD) else { return Ok(()) };
        let holders = match list.owner.subject() {
            Some(subject) => model.inheritors(subject),
            None => model.holders_of(&schema.name),
        };
        for holder in holders.iter().filter(|holder| holder.overrides(&schema, field)) {
            let start = holder.spec.component(&schema.name).and_then(|record| record.get(STATE_FIELD)?.as_text());
            if start == Some(old) {
                self.set_field(&holder.subject, &schema.name, STATE_FIELD, new.into())?;
            }
        }
        Ok(())
    }
}

/// Renames a state in a written value: in members that name a state, and in values for the field at `state_path`.
fn rename_in(field: &FieldSchema, written: &mut Value, (old, new): (&str, &str), state_path: &str) {
    match (&field.ty, &*written) {
        (_, Value::Text(text)) if field.hint == Some(Hint::State) && text == old => *written = new.into(),
        (FieldType::List(item), Value::List(_)) => {
            let item = FieldSchema { hint: item.hint.or(field.hint), ..FieldSchema::clone(item) };
            for value in plain::items(written) {
                rename_in(&item, value, (old, new), state_path);
            }
        }
        (_, Value::Record(_)) => {
            let path = written.get("field").and_then(Value::as_text);
            let is_about_state = path == Some(state_path) || path == Some("msg.state");
            for member in plain::members_of(field, written) {
                match plain::record(written).get_mut(&member.name) {
                    Some(value) if member.hint != Some(Hint::Operand) => {
                        rename_in(member, value, (old, new), state_path)
                    }
                    Some(value) if is_about_state && value.as_text() == Some(old) => *value = new.into(),
                    _ => {}
                }
            }
        }
        _ => {}
    }
}
