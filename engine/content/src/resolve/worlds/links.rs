//! Finds the records in an entity's components, and among them those that lead to a world, as a door does.

use weft_data::schema::{FieldSchema, FieldType, Hint, Name, Record, Schema, Schemas, Value};

use crate::diagnostic::PathSegment;
use crate::resolve::entities::EntitySpec;
use crate::resolve::keyed_lists::item_name;

/// A component's fields, or a record or variant somewhere inside them.
pub struct NestedRecord<'a> {
    /// The component.
    pub component: &'a Schema,
    /// Whether the record is in the rules that the component is made of, and not in its fields.
    pub is_in_rules: bool,
    /// From the component, or from its rules, to the record. It is empty for the component's own fields. An item of a
    /// keyed list is given as for [`Content::written_at`](crate::Content::written_at).
    pub path: &'a [PathSegment],
    /// The schemas of the record's members.
    pub fields: &'a [FieldSchema],
    /// The record.
    pub values: &'a Record,
}

/// A `world` field, with the id beside it that says where in that world to arrive.
#[derive(Clone, Debug, PartialEq)]
pub struct WorldLink {
    /// The component that has the field.
    pub component: Name,
    /// As in [`NestedRecord`].
    pub is_in_rules: bool,
    /// The path of the id, if the world has such a field beside it.
    pub at_path: Option<Vec<PathSegment>>,
    /// `None` stands for the entity's own world.
    pub world: Option<Name>,
    /// The id, unless it is empty.
    pub at: Option<Name>,
}

impl EntitySpec {
    /// Calls `visit` on each component, and on each record and variant inside one.
    pub fn visit_records(&self, schemas: &Schemas, visit: &mut dyn FnMut(&NestedRecord<'_>)) {
        for (name, values) in &self.components {
            let Some(component) = schemas.get(name) else { continue };
            let mut walk = RecordWalk { component, is_in_rules: false, path: Vec::new(), visit };
            walk.record(&component.fields, values);
            if let Some(rules) = &component.rules
                && let Some(list) =
                    schemas.iter().flat_map(|schema| &schema.fields).find(|field| field.hint == Some(Hint::Rules))
            {
                walk.is_in_rules = true;
                walk.value(list, rules);
            }
        }
    }

    /// Each place where the entity's components can name a world.
    pub fn world_links(&self, schemas: &Schemas) -> Vec<WorldLink> {
        let mut links = Vec::new();
        self.visit_records(schemas, &mut |record| record.add_world_links(&mut links));
        links
    }
}

impl NestedRecord<'_> {
    /// The path of one of the record's members within the component.
    pub fn path_to(&self, member: &Name) -> Vec<PathSegment> {
        [self.path, &[member.into()]].concat()
    }

    fn add_world_links(&self, links: &mut Vec<WorldLink>) {
        let mut is_first = true;
        for field in self.fields.iter().filter(|field| !field.runtime) {
            let link_to = |world: Option<Name>| WorldLink {
                component: self.component.name.clone(),
                is_in_rules: self.is_in_rules,
                at_path: None,
                world,
                at: None,
            };
            match &field.ty {
                FieldType::World => {
                    let mut link = match self.values.get(&field.name) {
                        Some(Value::Text(world)) => link_to(Some(world.clone())),
                        None | Some(Value::Null) => link_to(None),
                        // A rule works the world out as it runs.
                        Some(_) => continue,
                    };
                    if std::mem::take(&mut is_first)
                        && let Some(id) = self.id_field()
                    {
                        link.at_path = Some(self.path_to(&id.name));
                        let at = self.values.get(&id.name).and_then(Value::as_text);
                        link.at = at.filter(|at| !at.is_empty()).map(Name::from);
                    }
                    if link.at.is_none()
                        && let Some((field, at)) = self.id_in_data()
                    {
                        link.at_path = Some([&self.path_to(field)[..], &["at".into()]].concat());
                        link.at = Some(at.into());
                    }
                    links.push(link);
                }
                FieldType::List(item) if item.ty == FieldType::World => {
                    let worlds = self.values.get(&field.name).and_then(Value::as_list).unwrap_or_default();
                    links.extend(worlds.iter().filter_map(Value::as_text).map(|world| link_to(Some(world.into()))));
                }
                _ => {}
            }
        }
    }

    /// The `at` in the free data that a rule enters a world with, and the field that holds that data.
    fn id_in_data(&self) -> Option<(&Name, &str)> {
        let mut data = self.fields.iter().filter(|field| !field.runtime && field.ty == FieldType::Any);
        data.find_map(|field| Some((&field.name, self.values.get(&field.name)?.get("at")?.as_text()?)))
    }

    fn id_field(&self) -> Option<&FieldSchema> {
        self.fields
            .iter()
            .find(|field| !field.runtime && field.ty == FieldType::Text && field.names_entity(self.fields))
    }
}

struct RecordWalk<'a> {
    component: &'a Schema,
    is_in_rules: bool,
    path: Vec<PathSegment>,
    visit: &'a mut dyn FnMut(&NestedRecord<'_>),
}

impl RecordWalk<'_> {
    fn record(&mut self, fields: &[FieldSchema], values: &Record) {
        (self.visit)(&NestedRecord {
            component: self.component,
            is_in_rules: self.is_in_rules,
            path: &self.path,
            fields,
            values,
        });
        for field in fields.iter().filter(|field| !field.runtime && holds_records(field)) {
            if let Some(value) = values.get(&field.name) {
                self.part((&field.name).into(), field, value);
            }
        }
    }

    fn part(&mut self, step: PathSegment, field: &FieldSchema, value: &Value) {
        self.path.push(step);
        self.value(field, value);
        self.path.pop();
    }

    fn value(&mut self, field: &FieldSchema, value: &Value) {
        match (&field.ty, value) {
            (FieldType::List(item), Value::List(items)) => {
                let mut unnamed = 0usize;
                for value in items.iter() {
                    let name = field.key.as_ref().and_then(|key| item_name(value, key));
                    self.part(name.map_or(unnamed.into(), PathSegment::from), item, value);
                    unnamed += usize::from(name.is_none());
                }
            }
            (FieldType::Record(members), Value::Record(record)) => self.record(members, record),
            (FieldType::Variant(cases), Value::Record(record)) => {
                let kind = record.get("kind").and_then(Value::as_text);
                if let Some((_, members)) = cases.iter().find(|(case, _)| Some(case.as_str()) == kind) {
                    self.record(members, record);
                }
            }
            _ => {}
        }
    }
}

fn holds_records(field: &FieldSchema) -> bool {
    match &field.ty {
        FieldType::List(item) => holds_records(item),
        ty => matches!(ty, FieldType::Record(_) | FieldType::Variant(_)),
    }
}
