//! An entity with its layers merged: as a tree that further layers can change, and flat, ready to spawn.

use std::collections::BTreeMap;
use std::sync::Arc;

use indexmap::IndexMap;
use smol_str::format_smolstr;
use weft_data::schema::{FieldSchema, Name, Record, Schema, Schemas, Value};

use crate::catalog::{Catalog, Check};
use crate::reader::Reader;
use crate::{Diagnostic, limits, suggestion};

/// The id of the entity that outlives every world.
pub const GAME_ID: &str = "game";
pub(crate) const ID_RULE: &str = "use letters, digits, `_` and `-`";
pub(crate) const LAYER_KEYS: [&str; 5] = ["tags", "components", "children", "name", "order"];

/// Whether `id` may be an entity's id or a child's name.
pub fn is_valid_id(id: &str) -> bool {
    !id.is_empty() && id.chars().all(|letter| letter.is_alphanumeric() || matches!(letter, '_' | '-'))
}

/// A type or an instance with its children. Links that start with `.` are relative to its root.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blueprint {
    /// The type that it was made from.
    pub type_name: Option<Name>,
    /// A name for people.
    pub name: Option<Name>,
    /// Among entities of one layer, higher is drawn later.
    pub order: f32,
    /// In alphabetical order.
    pub tags: Vec<Name>,
    /// The components that some layer wrote, with every field. Those that are only required are added on flattening.
    pub components: BTreeMap<Name, Record>,
    /// Its children by name.
    pub children: IndexMap<Name, Arc<Blueprint>>,
    /// Counted as the tree is built, since a shared subtree may stand in it a great many times.
    descendants: usize,
    has_relative_links: bool,
    /// The fields that some layer wrote, each with the farthest base of its component. An extender takes these over.
    written: Vec<(Name, Name)>,
}

/// One entity, with every field and link resolved.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct EntitySpec {
    /// Unique in its world.
    pub id: Name,
    /// The parent's id.
    pub parent: Option<Name>,
    /// The type that it was made from.
    pub type_name: Option<Name>,
    /// A name for people.
    pub name: Option<Name>,
    /// Among entities of one layer, higher is drawn later.
    pub order: f32,
    /// In alphabetical order.
    pub tags: Vec<Name>,
    /// In alphabetical order.
    pub components: Vec<(Name, Record)>,
}

impl EntitySpec {
    /// The component called `name`.
    pub fn component(&self, name: &str) -> Option<&Record> {
        self.components.iter().find(|(key, _)| key == name).map(|(_, record)| record)
    }

    /// The component called `name`, or one that extends it.
    pub fn component_as(&self, name: &str, schemas: &Schemas) -> Option<&Record> {
        let serves = |held: &Name| schemas.get(held).is_some_and(|schema| schema.serves_as(name));
        self.components.iter().find(|(held, _)| serves(held)).map(|(_, record)| record)
    }
}

/// Finds the type that a `type` key names, or says why it cannot.
pub(crate) type TypeLookup<'a> = dyn FnMut(&mut Reader<'_>, &Value) -> Option<Arc<Blueprint>> + 'a;

/// What a layer is read against.
#[derive(Clone, Copy)]
pub(crate) struct Vocabulary<'a> {
    pub schemas: &'a Schemas,
    pub catalog: &'a Catalog,
}

impl Blueprint {
    pub(crate) fn entity_count(&self) -> usize {
        self.descendants + 1
    }

    /// Lays the tags, components and children that `layer` writes over this.
    pub(crate) fn apply(
        &mut self,
        layer: &Record,
        reader: &mut Reader<'_>,
        words: Vocabulary<'_>,
        types: &mut TypeLookup<'_>,
    ) {
        self.name = reader.member(layer, "name", Reader::text).or(self.name.take());
        self.order = reader.member(layer, "order", Reader::parse).unwrap_or(self.order);
        for tag in reader.member(layer, "tags", Reader::names).unwrap_or_default() {
            match (tag.strip_prefix('-'), self.tags.binary_search(&tag)) {
                (Some(removed), _) => self.tags.retain(|tag| tag != removed),
                (None, Err(place)) => self.tags.insert(place, tag),
                (None, Ok(_)) => {}
            }
        }
        reader.member(layer, "components", |reader, written| self.apply_components(written, reader, words));
        reader.member(layer, "children", |reader, written| {
            reader.members(written, |reader, name, written| {
                _ = self.apply_child(name, written, reader, words, types, ".")
            })
        });
        self.recount();
    }

    pub(crate) fn apply_components(
        &mut self,
        written: &Value,
        reader: &mut Reader<'_>,
        words: Vocabulary<'_>,
    ) -> Option<()> {
        reader.members(written, |reader, name, written| self.apply_component(name, written, reader, words))
    }

    fn apply_component(&mut self, name: &str, written: &Value, reader: &mut Reader<'_>, words: Vocabulary<'_>) {
        let Some(named) = words.schemas.get(name) else {
            let near = suggestion(name, words.schemas.iter().map(|schema| &schema.name));
            return reader.warn_of_key(format!("there is no component `{name}`{near}"));
        };
        if named.is_abstract {
            return reader.error_of_key(format!("`{name}` is abstract; add a component that extends it"));
        }
        let family = named.bases.last().unwrap_or(&named.name);
        let relative =
            self.components.keys().filter_map(|held| words.schemas.get(held)).find(|held| held.serves_as(family));
        let (schema, mut record) = match relative {
            Some(held) if held.serves_as(&named.name) => (held, self.components.remove(&held.name).unwrap_or_default()),
            _ if *written == Value::Null => return,
            Some(held) if named.serves_as(&held.name) => (named, self.take_over(named, held, family)),
            Some(held) => {
                return reader.error_of_key(format!(
                    "`{name}` and `{}` both extend `{family}`, so an entity can have only one",
                    held.name
                ));
            }
            None => (named, named.defaults()),
        };
        if *written == Value::Null {
            return self.written.retain(|(owner, _)| owner != family);
        }
        if let Some(written) = reader.record(written) {
            self.written.extend(written.iter().map(|(field, _)| (family.clone(), field.clone())));
            let inherited = relative.map(|_| record.clone());
            reader.overlay(&schema.name, &schema.fields, written, &mut record);
            report_checks(schema, inherited.as_ref(), &record, reader, words);
        }
        self.components.insert(schema.name.clone(), record);
    }

    /// Takes a base away, and returns its extender's record with the values that were set so far.
    fn take_over(&mut self, extender: &Schema, base: &Schema, family: &Name) -> Record {
        let (mut record, values) = (extender.defaults(), self.components.remove(&base.name).unwrap_or_default());
        let is_set =
            |field: &FieldSchema| self.written.iter().any(|(owner, key)| owner == family && field.answers_to(key));
        for (field, value) in base.fields.iter().zip(values.values()).filter(|(field, _)| is_set(field)) {
            record.set(&field.name, value.clone());
        }
        record
    }

    /// Warns of each link to a child that is not there. No world checks a type that is only made at run time.
    pub(crate) fn check_own_links(&self, reader: &mut Reader<'_>, schemas: &Schemas) {
        let specs = if self.has_relative_links { self.flatten(&".".into(), None, schemas) } else { Vec::new() };
        let ids: std::collections::BTreeSet<_> = specs.iter().map(|spec| &spec.id).collect();
        for (component, record) in &self.components {
            for (field, value) in record.iter() {
                value.any_reference(&mut |link| {
                    if let Value::Link(target) = link
                        && target.starts_with('.')
                        && !ids.contains(target)
                    {
                        let text = format!(
                            "`{component}.{field}` points at `{target}`, and there is no such child{}",
                            suggestion(target, &ids)
                        );
                        let path = ["components", component, field].map(Into::into).into();
                        reader.note(Diagnostic { path, ..Diagnostic::warning("", text) }, false);
                    }
                    false
                });
            }
        }
    }

    /// `parent_link` is how the root refers to this blueprint.
    fn apply_child(
        &mut self,
        name: &Name,
        written: &Value,
        reader: &mut Reader<'_>,
        words: Vocabulary<'_>,
        types: &mut TypeLookup<'_>,
        parent_link: &str,
    ) -> Option<()> {
        if *written == Value::Null {
            return self.children.shift_remove(name).map(drop);
        }
        if !is_valid_id(name) {
            reader.error_of_key(format!("`{name}` cannot name a child: {ID_RULE}"));
            return None;
        }
        let mut layer = reader.record(written)?.clone();
        reader.check_keys(&layer, &[&LAYER_KEYS[..], &["type", "doc"]].concat());
        let link = format!("{parent_link}/{name}");
        let inherited = self.children.get(name);
        let mut child = match reader.member(&layer, "type", |reader, written| types(reader, written)) {
            Some(ty) if inherited.is_none_or(|child| child.type_name != ty.type_name) => Self::rooted_at(&ty, &link),
            _ => inherited.cloned().unwrap_or_default(),
        };
        let grandchildren = layer.remove("children");
        let edited = Arc::make_mut(&mut child);
        edited.apply(&layer, reader, words, types);
        if let Some(written) = &grandchildren {
            reader.at("children", |reader| {
                reader.members(written, |reader, name, written| {
                    _ = edited.apply_child(name, written, reader, words, types, &link)
                })
            });
            edited.recount();
        }
        let others: usize =
            self.children.iter().filter(|(other, _)| *other != name).map(|(_, other)| other.entity_count()).sum();
        if others + child.entity_count() >= limits::FAMILY {
            return reader.fail(format!("with this child there would be more than {} entities", limits::FAMILY));
        }
        self.children.insert(name.clone(), child);
        Some(())
    }

    fn recount(&mut self) {
        let is_relative =
            |value: &Value| value.any_reference(&mut |link| matches!(link, Value::Link(id) if id.starts_with('.')));
        self.descendants = self.children.values().map(|child| child.entity_count()).sum();
        self.has_relative_links = self.components.values().flat_map(Record::values).any(is_relative)
            || self.children.values().any(|child| child.has_relative_links);
    }

    /// A type used as a child: what `.` meant inside it is now called `link`.
    fn rooted_at(blueprint: &Arc<Self>, link: &str) -> Arc<Self> {
        let mut rooted = blueprint.clone();
        if blueprint.has_relative_links {
            let edited = Arc::make_mut(&mut rooted);
            edited.components.values_mut().for_each(|record| anchor_links(record, link));
            edited.children.values_mut().for_each(|child| *child = Self::rooted_at(child, link));
        }
        rooted
    }

    /// The entities of an instance called `id`, each parent before its children.
    pub fn flatten(&self, id: &Name, parent: Option<Name>, schemas: &Schemas) -> Vec<EntitySpec> {
        let mut specs = Vec::with_capacity(self.entity_count());
        let mut pending = vec![(self, id.clone(), parent)];
        while let Some((blueprint, own_id, parent)) = pending.pop() {
            let children = blueprint.children.iter().rev();
            pending.extend(
                children.map(|(name, child)| (&**child, format_smolstr!("{own_id}/{name}"), Some(own_id.clone()))),
            );
            let written = blueprint.components.iter().map(|(name, record)| (name.clone(), record.clone()));
            let required = schemas.missing_requirements(blueprint.components.keys()).into_iter();
            let mut components: Vec<_> =
                written.chain(required.map(|schema| (schema.name.clone(), schema.defaults()))).collect();
            components.sort_by(|(one, _), (other, _)| one.cmp(other));
            components.iter_mut().for_each(|(_, record)| anchor_links(record, id));
            let Self { type_name, name, order, tags, .. } = blueprint;
            specs.push(EntitySpec {
                id: own_id,
                parent,
                type_name: type_name.clone(),
                name: name.clone(),
                order: *order,
                tags: tags.clone(),
                components,
            });
        }
        specs
    }
}

fn anchor_links(record: &mut Record, root: &str) {
    record.visit_references(&mut |reference| {
        if let Value::Link(id) = reference
            && let Some(rest) = id.strip_prefix('.')
        {
            *id = format_smolstr!("{root}{rest}");
        }
    });
}

/// Reports what this layer brought; a fault that was inherited is reported where it was written.
fn report_checks(
    schema: &Schema,
    inherited: Option<&Record>,
    record: &Record,
    reader: &mut Reader<'_>,
    words: Vocabulary<'_>,
) {
    let family = schema.bases.last().unwrap_or(&schema.name);
    let Some(check) = words.catalog.checks.get(family).filter(|_| !reader.index.components.contains_key(family)) else {
        return;
    };
    let run = |record: &Record| -> Vec<Diagnostic> {
        let mut findings = Check { schemas: words.schemas, found: Vec::new() };
        check(record, &mut findings);
        findings.found
    };
    let found = run(record);
    let known = inherited.filter(|_| !found.is_empty()).map(run).unwrap_or_default();
    found.into_iter().filter(|finding| !known.contains(finding)).for_each(|finding| reader.note(finding, false));
}
