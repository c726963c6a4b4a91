//! An entity with its layers merged, as a tree that further layers can change: what other engines call a prefab.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use indexmap::IndexMap;
use smol_str::format_smolstr;
use weft_data::schema::{FieldSchema, Name, Record, Schema, Schemas, Value};

use super::catalog::{Check, Definitions};
use super::entities::{EntitySpec, ID_RULE, is_valid_id};
use super::keyed_lists::in_written_list;
use super::reader::ValueReader;
use crate::diagnostic::{Diagnostic, PathSegment, suggestion};
use crate::json::MemberPart;
use crate::limits;

/// The keys that a type, an instance and a child may all write.
pub(super) const LAYER_KEYS: [&str; 5] = ["tags", "components", "children", "name", "order"];

/// A type or an instance with its children. Links that start with `.` are relative to the root.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Blueprint {
    /// The type that the entity was made from.
    pub type_name: Option<Name>,
    /// A name for people.
    pub name: Option<Name>,
    /// Among entities of one layer, higher is drawn later.
    pub order: f32,
    /// The tags, in alphabetical order.
    pub tags: Vec<Name>,
    /// The components that some layer wrote, with every field. Flattening adds the components that these require.
    pub components: BTreeMap<Name, Record>,
    /// The children by name.
    pub children: IndexMap<Name, Arc<Blueprint>>,
    /// Counted as the tree is built, since a shared subtree may occur very many times.
    descendant_count: usize,
    has_relative_links: bool,
    /// The fields that some layer wrote, as the root base of their component and their name. A component that
    /// replaces its base keeps these values.
    written_fields: Vec<(Name, Name)>,
}

/// Finds the type that a `type` key names, or says why it cannot.
pub(crate) type TypeLookup<'a> = dyn FnMut(&mut ValueReader<'_>, &Value) -> Option<Arc<Blueprint>> + 'a;

impl Blueprint {
    pub(crate) fn entity_count(&self) -> usize {
        self.descendant_count + 1
    }

    /// Lays the tags, components and children that `layer` writes over this blueprint.
    pub(crate) fn apply(
        &mut self,
        layer: &Record,
        reader: &mut ValueReader<'_>,
        definitions: Definitions<'_>,
        types: &mut TypeLookup<'_>,
    ) {
        self.name = reader.member(layer, "name", ValueReader::text).or(self.name.take());
        self.order = reader.member(layer, "order", ValueReader::parse).unwrap_or(self.order);
        for tag in reader.member(layer, "tags", ValueReader::names).unwrap_or_default() {
            match (tag.strip_prefix('-'), self.tags.binary_search(&tag)) {
                (Some(removed), _) => self.tags.retain(|tag| tag != removed),
                (None, Err(index)) => self.tags.insert(index, tag),
                (None, Ok(_)) => {}
            }
        }
        reader.member(layer, "components", |reader, written| self.apply_components(written, reader, definitions));
        reader.member(layer, "children", |reader, written| {
            reader.members(written, |reader, name, written| {
                self.apply_child(name, written, reader, definitions, types, ".");
            })
        });
        self.recount();
    }

    pub(crate) fn apply_components(
        &mut self,
        written: &Value,
        reader: &mut ValueReader<'_>,
        definitions: Definitions<'_>,
    ) -> Option<()> {
        reader.members(written, |reader, name, written| self.apply_component(name, written, reader, definitions))
    }

    fn apply_component(
        &mut self,
        name: &str,
        written: &Value,
        reader: &mut ValueReader<'_>,
        definitions: Definitions<'_>,
    ) {
        let Some(named) = definitions.schemas.get(name).filter(|schema| !schema.is_private()) else {
            let near = suggestion(name, definitions.schemas.iter().map(|schema| &schema.name));
            return reader.warn_at_key(format!("there is no component `{name}`{near}"));
        };
        if named.is_abstract {
            return reader.error_at_key(format!("`{name}` is abstract; add a component that extends it"));
        }
        let root_base = named.root_base();
        let related = self
            .components
            .keys()
            .filter_map(|existing| definitions.schemas.get(existing))
            .find(|existing| existing.serves_as(root_base));
        let (schema, mut record) = match related {
            Some(existing) if existing.serves_as(&named.name) => {
                (existing, self.components.remove(&existing.name).unwrap_or_default())
            }
            _ if *written == Value::Null => return,
            Some(existing) if named.serves_as(&existing.name) => (named, self.upgrade_base(named, existing, root_base)),
            Some(existing) => {
                return reader.error_at_key(format!(
                    "`{name}` and `{}` both extend `{root_base}`, so an entity can have only one",
                    existing.name
                ));
            }
            None => (named, named.defaults()),
        };
        if *written == Value::Null {
            return self.written_fields.retain(|(owner, _)| owner != root_base);
        }
        if let Some(written) = reader.record(written) {
            self.written_fields.extend(written.iter().map(|(field, _)| (root_base.clone(), field.clone())));
            let inherited = related.map(|_| record.clone());
            let with_shader = schema.shader_fields().map(|fields| (fields, record.clone()));
            reader.overlay(&schema.name, &schema.fields, written, &mut record);
            if let Some((fields, below)) = with_shader {
                reader.shader_params(fields, written, &below, &mut record);
            }
            report_checks(schema, inherited.as_ref(), written, &record, reader, definitions);
        }
        self.components.insert(schema.name.clone(), record);
    }

    /// Removes the component `base`, and returns a record of `extender` with the values that layers have written.
    fn upgrade_base(&mut self, extender: &Schema, base: &Schema, root_base: &Name) -> Record {
        let mut record = extender.defaults();
        let values = self.components.remove(&base.name).unwrap_or_default();
        let is_set = |field: &FieldSchema| {
            self.written_fields.iter().any(|(owner, key)| owner == root_base && field.has_name(key))
        };
        for (field, value) in base.fields.iter().zip(values.values()).filter(|(field, _)| is_set(field)) {
            record.set(&field.name, value.clone());
        }
        record
    }

    /// Warns of each link to a child that is not there. No world checks a type that is only made at run time.
    pub(crate) fn check_own_links(&self, reader: &mut ValueReader<'_>, schemas: &Schemas) {
        let specs = if self.has_relative_links { self.flatten(&".".into(), None, schemas) } else { Vec::new() };
        let ids: BTreeSet<_> = specs.iter().map(|spec| &spec.id).collect();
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
                        reader.report(Diagnostic { path, ..Diagnostic::warning("", text) }, MemberPart::Value);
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
        reader: &mut ValueReader<'_>,
        definitions: Definitions<'_>,
        types: &mut TypeLookup<'_>,
        parent_link: &str,
    ) -> Option<()> {
        if *written == Value::Null {
            return self.children.shift_remove(name).map(drop);
        }
        if !is_valid_id(name) {
            reader.error_at_key(format!("`{name}` cannot name a child: {ID_RULE}"));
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
        edited.apply(&layer, reader, definitions, types);
        if let Some(written) = &grandchildren {
            reader.at("children", |reader| {
                reader.members(written, |reader, name, written| {
                    edited.apply_child(name, written, reader, definitions, types, &link);
                })
            });
            edited.recount();
        }
        let others: usize =
            self.children.iter().filter(|(other, _)| *other != name).map(|(_, other)| other.entity_count()).sum();
        if others + child.entity_count() >= limits::MAX_ENTITIES_PER_TREE {
            return reader
                .fail(format!("with this child there would be more than {} entities", limits::MAX_ENTITIES_PER_TREE));
        }
        self.children.insert(name.clone(), child);
        Some(())
    }

    fn recount(&mut self) {
        let is_relative =
            |value: &Value| value.any_reference(&mut |link| matches!(link, Value::Link(id) if id.starts_with('.')));
        self.descendant_count = self.children.values().map(|child| child.entity_count()).sum();
        self.has_relative_links = self.components.values().flat_map(Record::values).any(is_relative)
            || self.children.values().any(|child| child.has_relative_links);
    }

    /// `blueprint` as a child at `link`: its links that start with `.` start with `link` instead.
    fn rooted_at(blueprint: &Arc<Self>, link: &str) -> Arc<Self> {
        let mut rooted = blueprint.clone();
        if blueprint.has_relative_links {
            let edited = Arc::make_mut(&mut rooted);
            for record in edited.components.values_mut() {
                rebase_links(record, link);
            }
            for child in edited.children.values_mut() {
                *child = Self::rooted_at(child, link);
            }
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
            for (_, record) in &mut components {
                rebase_links(record, id);
            }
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

/// Replaces the leading `.` of each relative link by `root`.
fn rebase_links(record: &mut Record, root: &str) {
    record.visit_references(&mut |reference| {
        if let Value::Link(id) = reference
            && let Some(rest) = id.strip_prefix('.')
        {
            *id = format_smolstr!("{root}{rest}");
        }
    });
}

/// Runs the component's check, and reports the faults that this layer adds. A base reports its own faults.
fn report_checks(
    schema: &Schema,
    inherited: Option<&Record>,
    written: &Record,
    record: &Record,
    reader: &mut ValueReader<'_>,
    definitions: Definitions<'_>,
) {
    let root_base = schema.root_base();
    let Some(check) = definitions.catalog.checks.get(root_base) else { return };
    // A project's component hides the built-in of the same name, and with it the check.
    if reader.index.components.contains_key(root_base) {
        return;
    }
    let run = |record: &Record| -> Vec<Diagnostic> {
        let mut collector = Check { schemas: definitions.schemas, diagnostics: Vec::new() };
        check(record, &mut collector);
        collector.diagnostics
    };
    let found = run(record);
    if found.is_empty() {
        return;
    }
    let known = inherited.map(run).unwrap_or_default();
    for diagnostic in found.into_iter().filter(|diagnostic| !known.contains(diagnostic)) {
        let keyed = schema.fields.iter().find(|field| diagnostic.path.first() == Some(&PathSegment::from(&field.name)));
        let in_layer = match keyed.and_then(|field| Some((&field.name, field.key.as_ref()?))) {
            Some((field, key)) => {
                let [merged, written] =
                    [record, written].map(|of| of.get(field).and_then(Value::as_list).unwrap_or_default());
                in_written_list(diagnostic, key, merged, written)
            }
            None => Some(diagnostic),
        };
        if let Some(diagnostic) = in_layer {
            reader.report(diagnostic, MemberPart::Value);
        }
    }
}
