//! A list of rules as the editor shows it: each resolved rule, with the layers that write it.

use serde::{Deserialize, Serialize};
use weft_engine::content::{PathSegment, item_name};
use weft_engine::prelude::*;

use super::Model;
use super::subject::{EditScope, EditSubject};
use crate::document::plain;

/// The member that names a rule.
pub const RULE_NAME: &str = "name";
/// The field of a component that holds the state of its rules.
pub const STATE_FIELD: &str = "state";
/// The key of a schema file that holds its rules.
pub(in crate::document) const SCHEMA_RULES: &str = "rules";

/// What has a list of rules.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum RuleOwner {
    /// A type or an instance, with the component whose field holds the list.
    Entity(EditSubject, Name),
    /// A component that is made of rules.
    Component(Name),
}

impl RuleOwner {
    /// The type or instance, if the owner is one.
    pub fn subject(&self) -> Option<&EditSubject> {
        if let Self::Entity(subject, _) = self { Some(subject) } else { None }
    }

    /// The component that runs the rules, and holds their state.
    pub fn component(&self) -> &Name {
        let (Self::Entity(_, component) | Self::Component(component)) = self;
        component
    }
}

/// The rules of one owner.
pub struct LayeredRules {
    pub owner: RuleOwner,
    /// The schema of the list.
    pub field: FieldSchema,
    pub rules: Vec<ListedRule>,
    /// A ready-made behaviour has no file to change.
    pub is_editable: bool,
    /// The state that is written to start in, or else the empty text.
    pub written_start: Name,
    /// What the owner's own layer writes.
    pub(in crate::document) written: Option<Vec<Value>>,
    /// The written rules of the layers below, merged.
    pub(in crate::document) inherited: Vec<Value>,
}

/// One resolved rule.
pub struct ListedRule {
    pub value: Value,
    /// The type or component that the rule is inherited from.
    pub source: Option<String>,
    /// The members of an inherited rule that the owner changes.
    pub overridden: Vec<Name>,
    /// Each file and path that writes a part of the rule, from the top down.
    pub places: Vec<(Name, Vec<PathSegment>)>,
    /// Its index in the owner's own layer.
    pub(in crate::document) written_index: Option<usize>,
}

impl ListedRule {
    /// The name by which layers change the rule.
    pub fn name(&self) -> Option<&str> {
        item_name(&self.value, RULE_NAME)
    }

    /// The message that the rule answers.
    pub fn message(&self) -> &str {
        self.value.get("on").and_then(Value::as_text).unwrap_or_default()
    }

    /// Whether the rule is switched on.
    pub fn is_enabled(&self) -> bool {
        self.value.get("enabled") != Some(&Value::Bool(false))
    }

    /// The items of one of the rule's lists.
    pub fn items(&self, key: &str) -> &[Value] {
        self.value.get(key).and_then(Value::as_list).unwrap_or_default()
    }

    /// The states that the rule belongs to. With none, it runs in all.
    pub fn states(&self) -> impl Iterator<Item = &str> {
        self.items("states").iter().filter_map(Value::as_text).filter(|state| !state.is_empty())
    }

    /// The states that the rule's actions enter.
    pub fn entered_states(&self) -> impl Iterator<Item = &str> {
        let actions = self.items("do").iter().chain(self.items("else"));
        actions.filter_map(|action| action.get(STATE_FIELD)?.as_text()).filter(|state| !state.is_empty())
    }
}

impl LayeredRules {
    /// The schema of one rule.
    pub fn rule_schema(&self) -> &FieldSchema {
        if let FieldType::List(item) = &self.field.ty { item } else { &self.field }
    }

    /// Every state that the rules name: those that rules belong to, then those that are only entered.
    pub fn states(&self) -> Vec<&str> {
        let belonged = self.rules.iter().flat_map(ListedRule::states);
        let entered = self.rules.iter().flat_map(ListedRule::entered_states);
        let written = Some(self.written_start.as_str()).filter(|state| !state.is_empty());
        belonged.chain(entered).chain(written).collect::<indexmap::IndexSet<_>>().into_iter().collect()
    }

    /// The state in which the owner starts.
    pub fn start_state(&self) -> Option<&str> {
        let written = Some(self.written_start.as_str()).filter(|state| !state.is_empty());
        written.or_else(|| self.rules.iter().flat_map(ListedRule::states).next())
    }

    /// The path by which rules read their state.
    pub fn state_path(&self) -> String {
        format!("{}.{STATE_FIELD}", self.owner.component())
    }
}

/// The list that one layer writes.
struct WrittenList {
    /// `None` for the owner's own layer.
    source: Option<String>,
    file: Name,
    path: Vec<PathSegment>,
    items: Vec<Value>,
}

/// The field of a component that holds rules.
pub fn rules_field(schema: &Schema) -> Option<&FieldSchema> {
    schema.fields.iter().find(|field| field.hint == Some(Hint::Rules))
}

impl Model {
    /// The list that a subject has, or else the one that it would get.
    pub fn rule_owner(&self, subject: &EditSubject) -> Option<RuleOwner> {
        let spec = self.spec(subject)?;
        let holders = || self.schemas.iter().filter(|schema| rules_field(schema).is_some());
        let schema = holders().find(|schema| spec.component(&schema.name).is_some()).or_else(|| holders().next())?;
        Some(RuleOwner::Entity(subject.clone(), schema.name.clone()))
    }

    /// Whether the owner exists. It need not have any rule yet.
    pub fn has_rule_owner(&self, owner: &RuleOwner) -> bool {
        match owner {
            RuleOwner::Entity(subject, name) => {
                self.spec(subject).is_some() && self.schemas.get(name).is_some_and(|it| rules_field(it).is_some())
            }
            RuleOwner::Component(name) => self.definition_file(name).is_some() && self.schemas.get(name).is_some(),
        }
    }

    /// The rules of an owner. `None` if there is no such owner.
    pub fn rules_of(&self, owner: &RuleOwner) -> Option<LayeredRules> {
        let schema = self.schemas.get(owner.component())?;
        let (field, resolved, start, mut layers) = match owner {
            RuleOwner::Entity(subject, _) => {
                let field = rules_field(schema)?;
                let spec = self.spec(subject)?;
                let member = |name: &str| spec.component(&schema.name)?.get(name).cloned();
                (field, member(&field.name), member(STATE_FIELD), self.entity_lists(subject, schema, field))
            }
            RuleOwner::Component(_) => {
                let start = schema.field(STATE_FIELD).map(|(_, field)| field.default.clone());
                (self.rule_list()?, schema.rules.clone(), start, self.schema_lists(schema))
            }
        };
        // An empty list hides all that lies below it, unless it is the owner's, which the next edit may fill.
        if let Some(end) = layers.iter().position(|layer| layer.source.is_some() && layer.items.is_empty()) {
            layers.truncate(end);
        }
        let resolved = resolved.as_ref().and_then(Value::as_list).unwrap_or_default();
        let below = layers.iter().rev().filter(|layer| layer.source.is_some());
        Some(LayeredRules {
            owner: owner.clone(),
            field: field.clone(),
            rules: (0..resolved.len()).map(|index| listed(resolved, index, &layers)).collect(),
            is_editable: owner.subject().is_some() || self.component_file(&schema.name).is_some(),
            written_start: start.as_ref().and_then(Value::as_text).unwrap_or_default().into(),
            written: layers.first().filter(|layer| layer.source.is_none()).map(|layer| layer.items.clone()),
            inherited: below.fold(Vec::new(), |lower, layer| plain::merged_by_name(&lower, &layer.items, RULE_NAME)),
        })
    }

    fn entity_lists(&self, subject: &EditSubject, schema: &Schema, field: &FieldSchema) -> Vec<WrittenList> {
        let stack = self.layers(subject);
        let mut lists = Vec::new();
        for (layer, path, written) in stack.writers(schema, field) {
            let source = if layer.owner != *subject {
                Some(layer.owner.to_string())
            } else {
                // Of the subject's own files only the topmost takes edits.
                (!lists.is_empty()).then(|| layer.file.to_string())
            };
            let items = written.as_list().unwrap_or_default().to_vec();
            lists.push(WrittenList { source, file: layer.file.clone(), path, items });
        }
        let items = field.default.as_list().unwrap_or_default().to_vec();
        lists.push(WrittenList { source: Some(schema.name.to_string()), file: "".into(), path: Vec::new(), items });
        lists
    }

    fn schema_lists(&self, schema: &Schema) -> Vec<WrittenList> {
        let list = |name: &Name| {
            let file = self.definition_file(name)?;
            Some(WrittenList {
                source: (*name != schema.name).then(|| name.to_string()),
                file: file.path().clone(),
                path: plain::steps([SCHEMA_RULES]),
                items: file.root()?.get(SCHEMA_RULES)?.as_list()?.to_vec(),
            })
        };
        std::iter::once(&schema.name).chain(&schema.bases).filter_map(list).collect()
    }

    /// The lists that inherit from this one, and write rules of their own over it.
    pub(in crate::document) fn rule_heirs(&self, owner: &RuleOwner) -> Vec<LayeredRules> {
        let heirs: Vec<_> = match owner {
            RuleOwner::Entity(subject, _) if matches!(subject.scope, EditScope::Type(_)) => {
                self.inheritors(subject).iter().filter_map(|heir| self.rule_owner(&heir.subject)).collect()
            }
            RuleOwner::Entity(..) => Vec::new(),
            RuleOwner::Component(name) => {
                let extenders = self.schemas.iter().filter(|schema| schema.bases.contains(name));
                extenders.map(|schema| RuleOwner::Component(schema.name.clone())).collect()
            }
        };
        let lists = heirs.iter().filter_map(|heir| self.rules_of(heir));
        lists.filter(|list| list.is_editable && list.written.is_some()).collect()
    }

    /// The owner and the index of the rule that a path in a file lies in.
    pub fn rule_at(&self, file: &str, path: &[PathSegment]) -> Option<(RuleOwner, usize)> {
        let owner = match self.subject_at(file, path) {
            Some((subject, component)) => RuleOwner::Entity(subject, self.schemas.get(&component?)?.name.clone()),
            None => {
                let is_there = |name: &&Name| self.component_file(name).is_some_and(|own| own.path() == file);
                RuleOwner::Component(self.schemas.iter().map(|schema| &schema.name).find(is_there)?.clone())
            }
        };
        let holds = |rule: &ListedRule| rule.places.iter().any(|(own, place)| own == file && path.starts_with(place));
        let index = self.rules_of(&owner)?.rules.iter().position(holds)?;
        Some((owner, index))
    }

    /// Everything that has rules of its own: components, types, and then instances.
    pub fn rule_owners(&self) -> Vec<RuleOwner> {
        let made_of_rules = self.schemas.iter().filter(|schema| schema.rules.is_some());
        let mut owners: Vec<_> = made_of_rules.map(|schema| RuleOwner::Component(schema.name.clone())).collect();
        let types = self.types.keys().cloned().map(EditScope::Type);
        let scopes = types.chain([EditScope::Game]).chain(self.worlds.keys().cloned().map(EditScope::World));
        let holders: Vec<_> = self.schemas.iter().filter_map(|schema| Some((schema, rules_field(schema)?))).collect();
        for scope in scopes {
            for spec in self.specs(&scope).values() {
                for (schema, field) in holders.iter().filter(|(schema, _)| spec.component(&schema.name).is_some()) {
                    let subject = scope.subject(&spec.id);
                    if subject.as_type().is_some() || self.layers(&subject).overrides(schema, field) {
                        owners.push(RuleOwner::Entity(subject, schema.name.clone()));
                    }
                }
            }
        }
        owners
    }
}

fn listed(resolved: &[Value], index: usize, layers: &[WrittenList]) -> ListedRule {
    let value = resolved[index].clone();
    let found = |layer| {
        let layer: &WrittenList = layer;
        Some((layer, plain::index_by_name(&layer.items, resolved, index, RULE_NAME)?))
    };
    // Rules without a name all come from the topmost layer that has any.
    let depth = if item_name(&value, RULE_NAME).is_some() { layers.len() } else { 1 };
    let writers: Vec<_> = layers.iter().filter_map(found).take(depth).collect();
    let own = writers.first().filter(|(layer, _)| layer.source.is_none());
    let source = writers.last().and_then(|(layer, _)| layer.source.clone());
    let changed = own.filter(|_| source.is_some()).and_then(|(layer, at)| layer.items[*at].as_record());
    let keys = changed.into_iter().flat_map(Record::iter).map(|(key, _)| key.clone());
    let place = |(layer, at): &(&WrittenList, usize)| (layer.file.clone(), [&layer.path[..], &[(*at).into()]].concat());
    ListedRule {
        value,
        source,
        overridden: keys.filter(|key| key != RULE_NAME).collect(),
        places: writers.iter().map(place).collect(),
        written_index: own.map(|(_, at)| *at),
    }
}
