//! Adds, changes, moves, names and removes rules.

use std::collections::BTreeSet;

use weft_engine::content::json::print;
use weft_engine::content::{PathSegment, ProjectFile, item_name};
use weft_engine::prelude::*;

use crate::document::edits::draft::Draft;
use crate::document::edits::field_edit::{FieldChange, FieldEdit, without_defaults};
use crate::document::error::{ComponentEditError, Edited, RuleEditError};
use crate::document::model::{LayeredRules, ListedRule, Model, RULE_NAME, RuleOwner, SCHEMA_RULES};
use crate::document::plain;

impl LayeredRules {
    pub(super) fn rule(&self, index: usize) -> Edited<&ListedRule> {
        self.rules.get(index).ok_or_else(|| RuleEditError::Missing.into())
    }

    /// The index in the owner's layer of a rule that is not inherited.
    fn own_index(&self, index: usize) -> Edited<usize> {
        let rule = self.rule(index)?;
        match (&rule.source, rule.written_index) {
            (Some(source), _) => Err(RuleEditError::Inherited(source.clone()).into()),
            (None, index) => index.ok_or_else(|| RuleEditError::Missing.into()),
        }
    }

    /// The resolved list.
    pub(super) fn resolved(&self) -> Value {
        Value::List(self.rules.iter().map(|rule| rule.value.clone()).collect())
    }

    /// The rules at `indices`, as text for the clipboard.
    pub fn copy(&self, indices: impl IntoIterator<Item = usize>) -> String {
        let rules = indices.into_iter().filter_map(|index| self.rules.get(index));
        let rules = rules.map(|rule| without_defaults(self.rule_schema(), &rule.value)).collect();
        print(&Value::Record(Record::from([(SCHEMA_RULES, Value::List(rules))])))
    }
}

impl Model {
    /// The rules in a text from the clipboard: one rule, a list, or what [`LayeredRules::copy`] gives.
    pub fn rules_in_text(text: &str) -> Vec<Value> {
        let file = ProjectFile::new("clipboard", text);
        let listed = file.root().map(|root| root.get(SCHEMA_RULES).unwrap_or(root));
        let rules = listed.map(|listed| listed.as_list().unwrap_or(std::slice::from_ref(listed))).unwrap_or_default();
        rules.iter().filter(|rule| rule.get("on").is_some() || rule.get("do").is_some()).cloned().collect()
    }

    /// The names that a new rule must not have. An heir's rule of the same name would turn into an override.
    fn taken_rule_names(&self, list: &LayeredRules) -> BTreeSet<String> {
        let heirs = self.rule_heirs(&list.owner);
        let written = heirs.iter().chain([list]).flat_map(|list| list.written.iter().flatten());
        written.chain(&list.inherited).filter_map(|rule| item_name(rule, RULE_NAME)).map(str::to_owned).collect()
    }

    /// Checks that a rule of this list can take `name`.
    pub fn check_rule_name(&self, list: &LayeredRules, name: &str) -> Edited {
        if name.is_empty() || name.trim() != name {
            Err(RuleEditError::InvalidName.into())
        } else if self.taken_rule_names(list).contains(name) {
            Err(RuleEditError::NameTaken(name.into()).into())
        } else {
            Ok(())
        }
    }
}

/// `name` without a number such as `_2` at its end.
fn unnumbered(name: &str) -> &str {
    name.rsplit_once('_').filter(|(_, number)| number.parse::<u32>().is_ok()).map_or(name, |(stem, _)| stem)
}

/// `wish`, or else the first free name that is made of it and a number.
pub(super) fn free_name(wish: &str, taken: &BTreeSet<String>) -> String {
    let numbered = (2..).map(|number| format!("{}_{number}", unnumbered(wish)));
    std::iter::once(wish.to_owned()).chain(numbered).find(|name| !taken.contains(name)).unwrap_or_default()
}

fn set_name(rule: &mut Value, name: &str) {
    let rule = plain::record(rule);
    let first = rule.iter().next().map(|(key, _)| key.clone()).unwrap_or_default();
    plain::set_before(rule, RULE_NAME, name.into(), &[&first]);
}

/// What a layer writes to switch an inherited rule off. A rule without a name can only be replaced by a copy.
fn switched_off(rule: &Value) -> Value {
    let named = item_name(rule, RULE_NAME).map(|name| Value::Record(Record::from([(RULE_NAME, name.into())])));
    let mut off = named.unwrap_or_else(|| rule.clone());
    plain::record(&mut off).set("enabled", Value::Bool(false));
    off
}

impl Draft {
    /// The owner's list with all changes so far. An instance gets an id first, since its rules may link to itself.
    pub(super) fn rules_to_edit(&mut self, owner: &RuleOwner) -> Edited<LayeredRules> {
        let owner = match owner {
            RuleOwner::Entity(subject, component) => RuleOwner::Entity(self.ensure_id(subject)?, component.clone()),
            RuleOwner::Component(_) => owner.clone(),
        };
        self.refresh();
        match self.model.rules_of(&owner) {
            Some(list) if list.is_editable => Ok(list),
            Some(_) => Err(RuleEditError::ReadyMade(owner.component().clone()).into()),
            None => Err(RuleEditError::Missing.into()),
        }
    }

    /// The schema file of a component of the project.
    pub(super) fn schema_file(&self, component: &Name) -> Edited<Name> {
        let file = self.model.component_file(component).map(|file| file.path().clone());
        file.ok_or_else(|| RuleEditError::ReadyMade(component.clone()).into())
    }

    /// Replaces what the owner's layer writes. With no rules the layer writes nothing, since an empty list would hide
    /// the inherited rules.
    pub(super) fn write_rules(&mut self, list: &LayeredRules, rules: Vec<Value>) -> Edited {
        let written = (!rules.is_empty()).then(|| Value::List(rules.into_iter().collect()));
        match (&list.owner, written) {
            (RuleOwner::Entity(subject, component), None) => self.revert_field(subject, component, &list.field.name),
            (RuleOwner::Entity(subject, component), Some(written)) => {
                self.add_component(subject, component)?;
                let schema = self.schema(component)?;
                let (components, key) = self.own_components(subject, &schema)?;
                plain::record(plain::member(components, &key)).set(&list.field.name, written);
                Ok(())
            }
            (RuleOwner::Component(component), written) => {
                let file = self.schema_file(component)?;
                let root = plain::record(self.at(&file, &[])?);
                match written {
                    Some(written) => root.set(SCHEMA_RULES, written),
                    None => drop(root.remove(SCHEMA_RULES)),
                }
                Ok(())
            }
        }
    }

    /// Adds rules after the owner's rule at `after`, or else last. Each gets a free name. Returns the first one's index.
    pub fn add_rules(&mut self, owner: &RuleOwner, after: Option<usize>, rules: &[Value]) -> Edited<usize> {
        let list = self.rules_to_edit(owner)?;
        let mut written = list.written.clone().unwrap_or_default();
        if list.written.as_ref().is_some_and(Vec::is_empty) {
            // The empty list hid the inherited rules, and they must not start to run now.
            written.extend(list.inherited.iter().map(switched_off));
        }
        let own = after.and_then(|index| list.own_index(index).ok());
        let start = own.map_or(written.len(), |index| index + 1);
        let mut taken = self.model.taken_rule_names(&list);
        let mut names = Vec::new();
        for (offset, rule) in rules.iter().enumerate() {
            let wish = item_name(rule, RULE_NAME).or_else(|| item_name(rule, "on")).unwrap_or("rule");
            let name = free_name(wish, &taken);
            let mut rule = without_defaults(list.rule_schema(), rule);
            set_name(&mut rule, &name);
            written.insert(start + offset, rule);
            taken.insert(name.clone());
            names.push(name);
        }
        self.write_rules(&list, written)?;
        let list = self.rules_to_edit(&list.owner)?;
        Ok(list.rules.iter().position(|rule| rule.name() == names.first().map(String::as_str)).unwrap_or_default())
    }

    /// Changes a part of one rule. Of an inherited rule, only its name and that member are written.
    pub fn edit_rule(&mut self, owner: &RuleOwner, index: usize, edit: &FieldEdit) -> Edited {
        let mut edit = edit.clone();
        if let (FieldChange::Set(Value::Link(target)), Some(subject)) = (&mut edit.change, owner.subject()) {
            *target = self.ensure_id(&subject.scope.subject(target))?.id;
        }
        let list = self.rules_to_edit(owner)?;
        let rule = list.rule(index)?;
        let Some(PathSegment::Key(key)) = edit.path.first().cloned() else { return Ok(()) };
        let mut layer = Record::default();
        if let Some(written) = &list.written {
            layer.set(&list.field.name, Value::List(written.iter().cloned().collect()));
        }
        edit.clone().within(index).apply(&list.field, &mut layer, &list.resolved());
        let mut written = layer.get(&list.field.name).and_then(Value::as_list).unwrap_or_default().to_vec();
        let default = list.rule_schema().default.get(&key);
        if let Some(own) = list.own_index(index).ok().and_then(|at| written.get_mut(at))
            && own.get(&key) == default
        {
            plain::record(own).remove(&key);
        }
        self.write_rules(&list, written)?;
        // A name that was only made of the message follows the message.
        match (rule.name(), &edit.change) {
            (Some(name), FieldChange::Set(Value::Text(message)))
                if key == "on" && rule.source.is_none() && unnumbered(name) == rule.message() =>
            {
                let mut taken = self.model.taken_rule_names(&list);
                taken.remove(name);
                self.rename_rule(&list.owner, index, &free_name(message, &taken))
            }
            _ => Ok(()),
        }
    }

    /// Switches a rule on or off. Switching an inherited rule back leaves no override.
    pub fn switch_rule(&mut self, owner: &RuleOwner, index: usize, is_on: bool) -> Edited {
        let list = self.rules_to_edit(owner)?;
        let name = list.rule(index)?.name();
        let below = list.inherited.iter().find(|rule| name.is_some() && item_name(rule, RULE_NAME) == name);
        if below.is_some_and(|rule| (rule.get("enabled") != Some(&Value::Bool(false))) == is_on) {
            self.revert_rule(&list.owner, index, Some("enabled"))
        } else {
            self.edit_rule(&list.owner, index, &FieldEdit::set(Value::Bool(is_on)).within("enabled"))
        }
    }

    /// Lets an inherited rule follow its source again: in one member, or in all.
    pub fn revert_rule(&mut self, owner: &RuleOwner, index: usize, member: Option<&str>) -> Edited {
        let list = self.rules_to_edit(owner)?;
        let rule = list.rule(index)?;
        let (Some(at), Some(mut written)) = (rule.written_index, list.written.clone()) else { return Ok(()) };
        match member {
            Some(member) if rule.overridden.iter().any(|other| other != member) => {
                plain::record(&mut written[at]).remove(member);
            }
            _ if rule.source.is_some() => drop(written.remove(at)),
            _ => {}
        }
        self.write_rules(&list, written)
    }

    /// Deletes one of the owner's own rules, with all overrides of it.
    pub fn remove_rule(&mut self, owner: &RuleOwner, index: usize) -> Edited {
        let list = self.rules_to_edit(owner)?;
        self.change_with_overrides(&list.owner, index, |written, at| drop(written.remove(at)))?;
        self.keep_start_state(&list)
    }

    /// Gives one of the owner's own rules another name. Its overrides follow.
    pub fn rename_rule(&mut self, owner: &RuleOwner, index: usize, name: &str) -> Edited {
        let list = self.rules_to_edit(owner)?;
        if list.rule(index)?.name() == Some(name) {
            return Ok(());
        }
        self.model.check_rule_name(&list, name)?;
        self.change_with_overrides(&list.owner, index, |written, at| set_name(&mut written[at], name))
    }

    /// Lets `change` work on the owner's layer and on each layer that overrides the rule, with the rule's index there.
    fn change_with_overrides(
        &mut self,
        owner: &RuleOwner,
        index: usize,
        change: impl Fn(&mut Vec<Value>, usize),
    ) -> Edited {
        let list = self.rules_to_edit(owner)?;
        list.own_index(index)?;
        let place = list.rules[index].places[0].clone();
        for list in self.model.rule_heirs(&list.owner).iter().chain([&list]) {
            let same = list.rules.iter().find(|rule| rule.places.contains(&place));
            if let (Some(at), Some(mut written)) = (same.and_then(|rule| rule.written_index), list.written.clone()) {
                change(&mut written, at);
                self.write_rules(list, written)?;
            }
        }
        Ok(())
    }

    /// Moves one of the owner's own rules to the place of another.
    pub fn move_rule(&mut self, owner: &RuleOwner, from: usize, to: usize) -> Edited {
        let list = self.rules_to_edit(owner)?;
        let (from, to) = (list.own_index(from)?, list.own_index(to)?);
        let mut written = list.written.clone().unwrap_or_default();
        let rule = written.remove(from);
        written.insert(to, rule);
        self.write_rules(&list, written)?;
        self.keep_start_state(&list)
    }

    /// Unless it is written, the first state follows from the order of the rules. This writes it if it has changed.
    fn keep_start_state(&mut self, before: &LayeredRules) -> Edited {
        let after = self.rules_to_edit(&before.owner)?;
        match before.start_state() {
            Some(start) if after.start_state() != Some(start) && after.states().contains(&start) => {
                self.set_start_state(&after.owner, start)
            }
            _ => Ok(()),
        }
    }

    /// Moves what a subject writes of one rule, or of all, into the nearest type.
    pub fn apply_rules_to_type(&mut self, owner: &RuleOwner, index: Option<usize>) -> Edited {
        let list = self.rules_to_edit(owner)?;
        let RuleOwner::Entity(subject, component) = &list.owner else { return Ok(()) };
        let parent = self.model.layers(subject).parent_type().cloned();
        let parent = parent.ok_or_else(|| ComponentEditError::NoType(subject.clone()))?;
        let target = self.rules_to_edit(&RuleOwner::Entity(parent.clone(), component.clone()))?;
        let mut kept = list.written.clone().unwrap_or_default();
        if list.written.is_some() && kept.is_empty() {
            self.set_field(&parent, component, &list.field.name, list.resolved())?;
            return self.write_rules(&list, kept);
        }
        // Rules without a name replace the inherited ones together, so they move together.
        let chosen = index.map(|index| list.rule(index)).transpose()?;
        let mut moved = Vec::new();
        for rule in list.rules.iter().filter(|rule| chosen.is_none_or(|chosen| chosen.name() == rule.name())) {
            let Some(at) = rule.written_index else { continue };
            let value = Self::with_links_of_type(rule.value.clone(), subject, &parent, &list.field.name)?;
            let mut written = std::mem::take(&mut kept[at]);
            for (path, _) in plain::links_in(&rule.value) {
                if let (Some(link), Some(_)) = (plain::lookup(&value, &path), plain::lookup(&written, &path))
                    && let Some(place) = plain::lookup_or_insert(&mut written, &path)
                {
                    *place = link.to_plain();
                }
            }
            moved.push(written);
        }
        kept.retain(|rule| *rule != Value::Null);
        if !moved.is_empty() {
            let lower = target.written.as_deref().unwrap_or_default();
            self.write_rules(&target, plain::merged_by_name(lower, &moved, RULE_NAME))?;
            self.refresh();
        }
        self.write_rules(&list, kept)
    }

    /// Makes the owner's rules be `wanted`, and writes no more than that takes. An inherited rule that is not wanted is
    /// switched off.
    pub(in crate::document::edits) fn replace_rules(&mut self, owner: &RuleOwner, wanted: &[Value]) -> Edited {
        let list = self.rules_to_edit(owner)?;
        let schema = list.rule_schema();
        let mut written = Vec::new();
        for rule in wanted {
            let name = item_name(rule, RULE_NAME);
            let inherited = list.rules.iter().find(|old| name.is_some() && old.name() == name && old.source.is_some());
            let (Some(old), Some(name), Some(new)) = (inherited, name, schema.convert(rule)) else {
                written.push(without_defaults(schema, rule));
                continue;
            };
            let mut changes = Record::from([(RULE_NAME, name.into())]);
            for member in plain::members_of(schema, &new) {
                let value = new.get(&member.name).unwrap_or(&member.default);
                if old.value.get(&member.name) != Some(value) || old.overridden.contains(&member.name) {
                    changes.set(&member.name, without_defaults(member, value));
                }
            }
            if changes.len() > 1 {
                written.push(Value::Record(changes));
            }
        }
        let is_replaced =
            |old: &Value| wanted.iter().any(|rule| item_name(rule, RULE_NAME) == item_name(old, RULE_NAME));
        written.extend(list.inherited.iter().filter(|old| !is_replaced(old)).map(switched_off));
        self.write_rules(&list, written)
    }
}
