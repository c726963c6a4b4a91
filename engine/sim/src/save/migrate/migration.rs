//! Applies saved values to what the content says now, and collects a warning for whatever no longer fits.

use std::collections::BTreeMap;

use indexmap::IndexSet;
use weft_content::{Content, Diagnostic, EntitySpec, GAME_ID, NameKind, RenameMap};
use weft_data::schema::{FieldSchema, FieldType, Name, Record, Schema, Value};

use super::renamer::Renamer;
use crate::entities::diff::{CELLS_KEY, apply_cells};
use crate::save::format::document::{EntityDelta, record_or_empty};

/// The state of one migration, from the version that wrote a save to the current one.
pub(crate) struct Migration<'a> {
    pub content: &'a Content,
    pub renames: &'a RenameMap,
    /// Whether the content changed since the save. If not, a name that resolves to nothing never did, and is kept.
    pub is_updated: bool,
    /// The entity being migrated, as warnings name it.
    subject: String,
    world: Name,
    /// The sheets that the entity shows.
    sheets: Vec<Name>,
    /// Each cause with the entities that it affects, so that a thousand entities make one warning.
    losses: BTreeMap<String, IndexSet<String>>,
}

impl<'a> Migration<'a> {
    pub fn new(content: &'a Content, renames: &'a RenameMap, is_updated: bool) -> Self {
        Self {
            content,
            renames,
            is_updated,
            subject: String::new(),
            world: Name::default(),
            sheets: Vec::new(),
            losses: BTreeMap::new(),
        }
    }

    /// Attributes the losses that follow to this entity.
    pub fn set_subject(&mut self, world: &Name, id: &str) {
        self.world = world.clone();
        self.sheets.clear();
        self.subject =
            if world.is_empty() || id == GAME_ID { format!("`{id}`") } else { format!("`{id}` in `{world}`") };
    }

    /// Notes the subject's sheets, by which its animations are renamed: those among its saved values, then those of `spec`.
    pub fn note_sheets<'v>(&mut self, saved: impl Iterator<Item = &'v Value>, spec: &EntitySpec) {
        if self.renames.is_empty() {
            return;
        }
        let saved = saved.filter_map(Value::as_text).map(|path| self.renames.name(NameKind::Asset, path));
        let authored = spec.components.iter().flat_map(|(_, fields)| fields.values()).filter_map(Value::as_text);
        self.sheets = saved.chain(authored.map(Name::from)).filter(|path| self.content.sheet(path).is_some()).collect();
    }

    /// Reports a loss of the current subject.
    pub fn report_loss(&mut self, cause: impl Into<String>) {
        self.losses.entry(cause.into()).or_default().insert(self.subject.clone());
    }

    /// Reports something that concerns no particular entity.
    pub fn warn(&mut self, text: String) {
        self.losses.entry(text).or_default();
    }

    pub fn warnings(self, file: &str) -> Vec<Diagnostic> {
        let warning = |(cause, subjects): (String, IndexSet<String>)| {
            let subjects = Vec::from_iter(subjects).join(", ");
            Diagnostic::warning(file, if subjects.is_empty() { cause } else { format!("{cause}: {subjects}") })
        };
        self.losses.into_iter().map(warning).collect()
    }

    pub fn renamer(&self) -> Renamer<'_> {
        Renamer { renames: self.renames, content: self.content, world: &self.world, sheets: &self.sheets }
    }

    /// Applies saved changes to an authored entity. With `always_adds`, a component that `spec` lacks is added even if
    /// play did not add it.
    pub fn apply(&mut self, changes: &EntityDelta, spec: &mut EntitySpec, always_adds: bool) {
        let saved = changes.components.values().filter_map(Value::as_record);
        self.note_sheets(saved.flat_map(|fields| fields.values()), spec);
        for change in &changes.tags {
            let tag = self.renames.name(NameKind::Tag, change.strip_prefix('-').unwrap_or(change));
            spec.tags.retain(|held| *held != tag);
            if !change.starts_with('-') {
                spec.tags.push(tag);
            }
        }
        let schemas = &self.content.schemas;
        let mut added = Vec::new();
        // Removals come first, since play may have swapped a component for its extender.
        let (removed, changed): (Vec<_>, Vec<_>) =
            changes.components.iter().partition(|(_, fields)| **fields == Value::Null);
        for (saved_name, fields) in removed.iter().chain(&changed) {
            let name = self.renames.component(saved_name, self.content);
            let Some(named) = schemas.get(&name).filter(|schema| !schema.is_abstract) else {
                if **fields != Value::Null {
                    self.report_loss(format!("the component `{name}` no longer exists, so it is dropped"));
                }
                continue;
            };
            let family = named.bases.last().unwrap_or(&named.name);
            let held =
                spec.components.iter().enumerate().find_map(|(index, (held, _))| {
                    Some((index, schemas.get(held).filter(|held| held.serves_as(family))?))
                });
            let is_added = always_adds || changes.added.contains(saved_name);
            let (schema, mut record) = match held.map(|(index, held)| (held, spec.components.remove(index).1)) {
                _ if **fields == Value::Null => continue,
                Some((held, record)) if is_added && !held.serves_as(&name) => (named, named.convert(&record)),
                Some(held) => held,
                None if is_added => {
                    added.push(name);
                    (named, named.defaults())
                }
                None => {
                    self.report_loss(format!("an update has taken `{name}` away, so what was saved of it is dropped"));
                    continue;
                }
            };
            self.component(schema, &record_or_empty(fields), &mut record);
            spec.components.push((schema.name.clone(), record));
        }
        if !self.is_updated {
            return;
        }
        // The update may have given a component that play added new requirements.
        let removed: Vec<_> = removed.iter().map(|(name, _)| self.renames.component(name, self.content)).collect();
        for required in schemas.missing_requirements(added.iter()) {
            if spec.component_as(&required.name, schemas).is_none() && !removed.contains(&required.name) {
                spec.components.push((required.name.clone(), required.defaults()));
            }
        }
    }

    /// Applies saved fields to `record`, and returns the current names of those that the schema still has.
    pub fn component(&mut self, schema: &Schema, saved: &Record, record: &mut Record) -> Vec<Name> {
        let saved = self.renamer().component(schema, saved, record);
        let params = schema.shader_fields().map(|[_, params]| (params, record.get(params).cloned()));
        self.members(&schema.name, &schema.fields, &saved, record);
        if let Some((params, authored)) = params {
            self.shader_params(schema, params, &saved, authored, record);
        }
        saved.iter().map(|(name, _)| name.clone()).filter(|name| schema.field(name).is_some()).collect()
    }

    /// A save holds only the parameters that play has changed, and the shader may have changed since.
    fn shader_params(
        &mut self,
        schema: &Schema,
        params: &str,
        saved: &Record,
        authored: Option<Value>,
        record: &mut Record,
    ) {
        let content = self.content;
        let changed = saved.get(params).and_then(Value::as_record).cloned().unwrap_or_default();
        let mut values = authored.as_ref().and_then(Value::as_record).cloned().unwrap_or_default();
        if let Some(shader) = content.shader_of(schema, record) {
            values = shader.fitted(&values);
            self.members(&format!("{}.{params}", schema.name), &shader.params, &changed, &mut values);
        } else {
            for (name, value) in changed.iter() {
                values.set(name, value.clone());
            }
        }
        record.set(params, Value::Record(values));
    }

    fn members(&mut self, owner: &str, fields: &[FieldSchema], saved: &Record, record: &mut Record) {
        for (name, value) in saved.iter() {
            let path = format!("{owner}.{name}");
            let Some((_, field)) = FieldSchema::find(fields, name) else {
                if name != "kind" {
                    self.report_loss(format!("the field `{path}` no longer exists, so its value is dropped"));
                }
                continue;
            };
            if let (FieldType::Cells, Some(change)) = (&field.ty, value.get(CELLS_KEY)) {
                if let Err(error) = apply_cells(fields, record, &field.name, change, self.content) {
                    self.report_loss(error.to_string());
                }
            } else if let Some(value) =
                self.value(&path, field, value, record.get(&field.name).unwrap_or(&field.default))
            {
                record.set(&field.name, value);
            }
        }
    }

    /// `saved` converted to the field's current type and applied to `base`, or `None` if nothing of it can be kept.
    pub fn value(&mut self, path: &str, field: &FieldSchema, saved: &Value, base: &Value) -> Option<Value> {
        match (&field.ty, saved) {
            (FieldType::List(item), _) if *saved != Value::Null => {
                let items = saved.as_list().unwrap_or(std::slice::from_ref(saved));
                let kept: Vec<_> =
                    items.iter().filter_map(|value| self.value(path, item, value, &item.default)).collect();
                (saved.as_list().is_some() || !kept.is_empty()).then(|| Value::List(kept.into_iter().collect()))
            }
            (FieldType::Record(fields), Value::Record(saved)) => {
                let mut record = base.as_record().cloned().unwrap_or_else(|| FieldSchema::defaults(fields));
                self.members(path, fields, saved, &mut record);
                Some(Value::Record(record))
            }
            (FieldType::Variant(cases), Value::Record(members)) => {
                let kind = saved.get("kind").cloned().unwrap_or_default();
                let Some((kind, fields)) = cases.iter().find(|(case, _)| kind.as_text() == Some(case)) else {
                    return self.reject(path, &kind);
                };
                let mut record = FieldSchema::variant_defaults(kind, fields);
                self.members(&format!("{path}.{kind}"), fields, members, &mut record);
                Some(Value::Record(record))
            }
            (_, Value::Text(name)) if self.is_updated && !name.is_empty() && !self.exists(&field.ty, name) => {
                self.report_loss(format!(
                    "the {} `{name}` no longer exists, so it is dropped from `{path}`",
                    field.ty.name()
                ));
                None
            }
            _ => {
                let Some(value) = field.convert(saved) else { return self.reject(path, saved) };
                // This does not depend on `is_updated`, since a change to a plugin can narrow a field too.
                if is_altered(saved, &value) {
                    self.report_loss(format!("`{path}` can no longer be {saved}, so it is {value}"));
                }
                Some(value)
            }
        }
    }

    pub fn report_lost_link(&mut self, path: &str, target: &str) {
        self.report_loss(format!("`{path}` links to `{target}`, which no longer exists"));
    }

    fn reject(&mut self, path: &str, saved: &Value) -> Option<Value> {
        const MAX_QUOTE: usize = 60;
        let quote: String = saved.to_string().chars().take(MAX_QUOTE).collect();
        self.report_loss(format!("`{path}` can no longer hold `{quote}`, so that is dropped"));
        None
    }

    /// Whether the asset, type or world that a field of this type names exists.
    fn exists(&self, ty: &FieldType, name: &str) -> bool {
        match ty {
            FieldType::Asset(kind) => self.content.asset(name).is_some() && kind.accepts(name),
            FieldType::Type => self.content.entity_type(name).is_some(),
            FieldType::World => self.content.world(name).is_some(),
            _ => true,
        }
    }
}

/// Whether a conversion has rounded, clamped or flattened a number, and not just given it another type.
fn is_altered(saved: &Value, converted: &Value) -> bool {
    let number = |value: &Value| match value {
        Value::Bool(value) => Some(f64::from(*value)),
        Value::Text(text) => text.trim().parse().ok(),
        _ => value.as_number(),
    };
    match (saved, converted) {
        (Value::Vec2(saved), Value::Vec2(converted)) => saved != converted,
        (Value::Link(_), Value::Text(_)) => true,
        _ => number(saved).zip(number(converted)).is_some_and(|(saved, converted)| saved != converted),
    }
}
