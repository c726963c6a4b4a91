//! Edits to what a type or an instance is made of: components, their fields, and tags.

use std::sync::Arc;

use weft_engine::content::PathSegment;
use weft_engine::prelude::*;

use super::draft::{Draft, LiveEdit};
use super::field_edit::{FieldChange, FieldEdit};
use super::files::remove_placeholder_color;
use crate::document::error::{ComponentEditError, Edited};
use crate::document::model::{EditScope, EditSubject, Presence, RuleOwner, is_key_of};
use crate::document::plain;
use crate::document::plain::links_in;

impl Draft {
    pub(super) fn schema(&self, component: &str) -> Edited<Arc<Schema>> {
        self.model.schemas.get(component).cloned().ok_or_else(|| ComponentEditError::Unknown(component.into()).into())
    }

    /// The `components` object of the subject's own layer, and the key that it has or would have for `schema`.
    pub(super) fn own_components(&mut self, subject: &EditSubject, schema: &Schema) -> Edited<(&mut Record, Name)> {
        let (file, path) = self.locate_layer(subject, Some(&schema.name))?;
        if schema.serves_as(Sprite::NAME) || schema.fields.iter().any(|field| field.fits_picture) {
            self.to_fit.insert(subject.clone());
        }
        let layer = plain::record(self.at(&file, &path)?);
        if layer.get("components").is_none() {
            plain::set_before(layer, "components", Value::Null, &["children"]);
        }
        let components = plain::record(plain::member(layer, "components"));
        let key = schema.was.iter().find(|old| components.get(old).is_some()).unwrap_or(&schema.name).clone();
        Ok((components, key))
    }

    /// Adds a component with the components that it requires, or restores a component that the subject removes.
    pub fn add_component(&mut self, subject: &EditSubject, component: &str) -> Edited {
        let schema = self.schema(component)?;
        let model = self.model.clone();
        let layers = model.layers(subject);
        let existing = || layers.spec.components.iter().map(|(name, _)| name);
        let base = schema.bases.last().unwrap_or(&schema.name);
        match existing().filter_map(|name| model.schemas.get(name)).find(|existing| existing.serves_as(base)) {
            _ if schema.is_abstract => {
                return Err(ComponentEditError::Abstract(component.into()).into());
            }
            Some(existing) if existing.name == schema.name => return Ok(()),
            Some(existing) if !schema.serves_as(&existing.name) => {
                let error = ComponentEditError::SameBase {
                    subject: subject.clone(),
                    existing: existing.name.clone(),
                    base: base.clone(),
                };
                return Err(error.into());
            }
            _ => {}
        }
        for schema in
            model.schemas.missing_requirements(existing().chain([&schema.name])).into_iter().rev().chain([&schema])
        {
            let (components, key) = self.own_components(subject, schema)?;
            if let Presence::Removed(_) = layers.presence(schema) {
                components.remove(&key);
            } else {
                plain::record(plain::member(components, &key));
            }
        }
        self.prune_layer(subject)
    }

    /// Removes a component, unless another requires it. An inherited component is overridden by `null`.
    pub fn remove_component(&mut self, subject: &EditSubject, component: &str) -> Edited {
        let model = self.model.clone();
        // An unknown component can be removed too, and needs only a name for that.
        let schema = self.schema(component).unwrap_or_else(|_| Arc::new(Schema::new(component, Vec::new())));
        let layers = model.layers(subject);
        let mut others = layers.spec.components.iter().filter_map(|(name, _)| model.schemas.get(name));
        if let Some(dependent) =
            others.find(|other| other.name != schema.name && other.requires.iter().any(|name| schema.serves_as(name)))
        {
            return Err(ComponentEditError::Required {
                component: component.into(),
                required_by: dependent.name.clone(),
            }
            .into());
        }
        let (components, key) = self.own_components(subject, &schema)?;
        *components = components
            .iter()
            .filter(|(other, _)| **other == key || !is_key_of(&model.schemas, other, &schema))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        if layers.provider(&schema).is_some() {
            components.set(&key, Value::Null);
        } else {
            components.remove(&key);
        }
        self.prune_layer(subject)
    }

    /// Changes a field. A subject that lacks the component gets it.
    pub fn edit_field(&mut self, subject: &EditSubject, component: &str, field: &str, edit: &FieldEdit) -> Edited {
        let schema = self.schema(component)?;
        let (_, field) = schema
            .field(field)
            .ok_or_else(|| ComponentEditError::UnknownField { component: component.into(), field: field.into() })?;
        let model = self.model.clone();
        let spec = model.spec(subject).unwrap_or_default();
        let typed = spec.component(&schema.name).map(|values| model.typed_field(&schema, field, values));
        let field = typed.as_deref().unwrap_or(field);
        let held_back = match &mut self.posed {
            _ if subject.scope == EditScope::Live => Some(&mut self.live_edits),
            Some(posed) if posed.pose.scope == subject.scope => Some(&mut posed.edits),
            _ => None,
        };
        if let Some(edits) = held_back {
            edits.push(LiveEdit {
                id: subject.id.clone(),
                component: schema.name.clone(),
                field: field.clone(),
                edit: edit.clone(),
            });
            return Ok(());
        }
        let resolved = spec.component(&schema.name).and_then(|record| record.get(&field.name));
        if resolved.is_none() {
            self.add_component(subject, component)?;
        }
        if let (Some(Hint::Rules), [], FieldChange::Set(Value::List(rules))) =
            (field.hint, &edit.path[..], &edit.change)
            && !rules.is_empty()
        {
            return self.replace_rules(&RuleOwner::Entity(subject.clone(), schema.name.clone()), rules);
        }
        let mut edit = edit.clone();
        if let FieldChange::Set(Value::Link(target)) = &mut edit.change {
            *target = self.ensure_id(&subject.scope.subject(target))?.id;
        }
        if let Some(current) = spec.component(&schema.name) {
            self.ensure_arrival_id(subject, (&schema, current), &field.name, &mut edit)?;
        }
        let (components, key) = self.own_components(subject, &schema)?;
        let written = plain::record(plain::member(components, &key));
        edit.apply(field, written, resolved.unwrap_or(&field.default));
        if schema.name == Sprite::NAME && field.name == "image" && resolved == Some(&field.default) {
            remove_placeholder_color(written);
        }
        if field.ty == FieldType::Asset(AssetKind::Shader) {
            model.drop_unfit_params(&schema, written);
        }
        Ok(())
    }

    /// If `edit` sets an arrival to an entity that has only an index, gives that entity an id, and uses the id.
    fn ensure_arrival_id(
        &mut self,
        subject: &EditSubject,
        (schema, current): (&Schema, &Record),
        field: &Name,
        edit: &mut FieldEdit,
    ) -> Edited {
        let FieldChange::Set(Value::Text(id)) = &mut edit.change else { return Ok(()) };
        if !id.starts_with('@') {
            return Ok(());
        }
        let whole = Value::Record(current.clone());
        let path = [&[field.into()], &edit.path[..]].concat();
        let Some((PathSegment::Key(key), outer)) = path.split_last() else { return Ok(()) };
        let world = plain::lookup(&whole, outer).and_then(|owner| owner.get("world")).and_then(Value::as_text);
        let target = world.map_or(subject.scope.clone(), |world| EditScope::World(world.into())).subject(id);
        let is_id = match schema.field(key) {
            Some((_, field)) if outer.is_empty() => field.names_entity(&schema.fields),
            _ => key == "at" && world.is_some(),
        };
        if is_id && self.model.spec(&target).is_some() {
            *id = self.ensure_id(&target)?.id;
        }
        Ok(())
    }

    /// Replaces the whole value of a field.
    pub fn set_field(&mut self, subject: &EditSubject, component: &str, field: &str, value: Value) -> Edited {
        self.edit_field(subject, component, field, &FieldEdit::set(value))
    }

    /// Removes an override, so that the inherited value or the default shows.
    pub fn revert_field(&mut self, subject: &EditSubject, component: &str, field: &str) -> Edited {
        let schema = self.schema(component)?;
        let is_inherited = self.model.layers(subject).provider(&schema).is_some();
        let (components, key) = self.own_components(subject, &schema)?;
        if let Some(Value::Record(written)) = components.get_mut(&key) {
            let earlier = schema.field(field).into_iter().flat_map(|(_, field)| &field.was).map(Name::as_str);
            for name in earlier.chain([field]) {
                written.remove(name);
            }
            if written.is_empty() && is_inherited {
                components.remove(&key);
            }
        }
        self.prune_layer(subject)
    }

    /// Like [`Draft::revert_field`], for one member of a field.
    pub fn revert_member(&mut self, subject: &EditSubject, component: &str, field: &str, member: &str) -> Edited {
        let schema = self.schema(component)?;
        let (components, key) = self.own_components(subject, &schema)?;
        if let Some(Value::Record(written)) = components.get_mut(&key)
            && let Some(Value::Record(members)) = written.get_mut(field)
        {
            members.remove(member);
            if !members.is_empty() {
                return Ok(());
            }
        }
        self.revert_field(subject, component, field)
    }

    /// Moves an override into the nearest type, for all of its instances.
    pub fn apply_to_type(&mut self, subject: &EditSubject, component: &str, field: &str) -> Edited {
        let model = self.model.clone();
        let layers = model.layers(subject);
        let target = layers.parent_type().ok_or_else(|| ComponentEditError::NoType(subject.clone()))?;
        if self.schema(component)?.field(field).is_some_and(|(_, field)| field.hint == Some(Hint::Rules)) {
            return self.apply_rules_to_type(&RuleOwner::Entity(subject.clone(), component.into()), None);
        }
        let value = layers.spec.component(component).and_then(|record| record.get(field)).cloned().unwrap_or_default();
        self.set_field(target, component, field, Self::with_links_of_type(value, subject, target, field)?)?;
        self.refresh();
        self.revert_field(subject, component, field)
    }

    /// A resolved value of `subject`, with its links as `target`, the subject's type, writes them.
    pub(super) fn with_links_of_type(
        mut value: Value,
        subject: &EditSubject,
        target: &EditSubject,
        field: &str,
    ) -> Edited<Value> {
        // The part of the subject's id that `.` stands for in the type.
        let instance = subject.id.strip_suffix(&target.id[1..]).unwrap_or(&subject.id);
        for (path, id) in links_in(&value.clone()) {
            let inside = id.strip_prefix(instance).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            let inside =
                inside.ok_or_else(|| ComponentEditError::LinkLeavesType { field: field.into(), target: id.clone() })?;
            if let Some(link) = plain::lookup_or_insert(&mut value, &path) {
                *link = format!(".{inside}").as_str().into();
            }
        }
        Ok(value)
    }

    /// Writes the fields of a local transform that differ, rounded to a hundredth, and the scale to a thousandth.
    pub fn set_transform(&mut self, subject: &EditSubject, wanted: Transform) -> Edited {
        if subject.scope == EditScope::Live {
            self.live_transforms.push((subject.id.clone(), wanted));
            return Ok(());
        }
        self.change_transform(subject, self.shown_model().specs(&subject.scope).local_transform(&subject.id), wanted)
    }

    /// [`Draft::set_transform`], for a caller that knows the current transform.
    pub fn change_transform(&mut self, subject: &EditSubject, current: Transform, wanted: Transform) -> Edited {
        let round = |vector: Vec2, steps: f32| (vector * steps).round() / steps;
        let rotation = Vec2::splat(wanted.rotation);
        let fields = [
            ("position", wanted.position - current.position, Value::Vec2(round(wanted.position, 100.0))),
            ("rotation", rotation - current.rotation, Value::Float(round(rotation, 100.0).x)),
            ("scale", wanted.scale - current.scale, Value::Vec2(round(wanted.scale, 1000.0))),
        ];
        for (field, difference, value) in fields {
            if difference.abs().max_element() > 1e-4 && difference.is_finite() {
                self.set_field(subject, Transform::NAME, field, value)?;
            }
        }
        Ok(())
    }

    /// Adds or removes a tag. An inherited tag is removed by writing `-tag`.
    pub fn set_tag(&mut self, subject: &EditSubject, tag: &str, has_tag: bool) -> Edited {
        if tag.is_empty() || tag.starts_with('-') {
            return Err(ComponentEditError::InvalidTag.into());
        }
        let parent_type = self.model.layers(subject).parent_type().and_then(|parent_type| self.model.spec(parent_type));
        let is_inherited = parent_type.is_some_and(|parent_type| parent_type.tags.iter().any(|other| other == tag));
        let mut tags = self.layer(subject)?.get("tags").cloned().unwrap_or_default();
        plain::items(&mut tags)
            .retain(|other| other.as_text().is_none_or(|other| other.trim_start_matches('-') != tag));
        if has_tag != is_inherited {
            plain::items(&mut tags).push(format!("{}{tag}", if has_tag { "" } else { "-" }).as_str().into());
        }
        self.set_key(subject, "tags", Some(tags))
    }

    /// Changes a field of an object that is no component, such as a system's settings.
    pub fn edit_setting(
        &mut self,
        file: &str,
        path: &[PathSegment],
        field: &FieldSchema,
        resolved: &Value,
        edit: &FieldEdit,
    ) -> Edited {
        if let Some(PathSegment::Key(first)) = path.first()
            && self.document(file)?.head().get(first).is_none()
        {
            self.set_member(file, &[], first, Some(Value::Null))?;
        }
        edit.apply(field, plain::record(self.at(file, path)?), resolved);
        Ok(())
    }
}
