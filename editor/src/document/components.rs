//! Edits to what a type or an instance is made of: components, their fields, and tags.

use std::sync::Arc;

use weft_engine::prelude::*;
use weft_engine::tooling::Step;

use super::layers::is_key_of;
use super::{Change, Column, Draft, Edited, FieldEdit, Presence, Subject, links_in, plain};

impl Draft {
    fn schema(&self, component: &str) -> Edited<Arc<Schema>> {
        self.model.schemas.get(component).cloned().ok_or_else(|| format!("there is no component `{component}`"))
    }

    /// The components that the subject's own layer writes, and the key of this one among them.
    fn written(&mut self, subject: &Subject, schema: &Schema) -> Edited<(&mut Record, Name)> {
        let (file, path) = self.site(subject, Some(&schema.name))?;
        let layer = plain::record(self.at(&file, &path)?);
        if layer.get("components").is_none() {
            plain::set_before(layer, "components", Value::Null, &["children"]);
        }
        let components = plain::record(plain::member(layer, "components"));
        let key = schema.was.iter().find(|old| components.get(old).is_some()).unwrap_or(&schema.name).clone();
        Ok((components, key))
    }

    /// Adds a component with those that it requires, or brings back one that the subject removes.
    pub fn add_component(&mut self, subject: &Subject, component: &str) -> Edited {
        let (schema, model) = (self.schema(component)?, self.model.clone());
        let layers = model.layers(subject);
        let held = || layers.spec.components.iter().map(|(name, _)| name);
        let family = schema.bases.last().unwrap_or(&schema.name);
        match held().filter_map(|name| model.schemas.get(name)).find(|held| held.serves_as(family)) {
            _ if schema.is_abstract => {
                return Err(format!("`{component}` is abstract; add a component that extends it"));
            }
            Some(held) if held.name == schema.name => return Ok(()),
            Some(held) if !schema.serves_as(&held.name) => {
                return Err(format!("`{subject}` has `{}`, which stands in for `{family}`", held.name));
            }
            _ => {}
        }
        for schema in
            model.schemas.missing_requirements(held().chain([&schema.name])).into_iter().rev().chain([&schema])
        {
            let (components, key) = self.written(subject, schema)?;
            match layers.presence(schema) {
                Presence::Removed(_) => _ = components.remove(&key),
                _ => _ = plain::record(plain::member(components, &key)),
            }
        }
        self.tidy(subject)
    }

    pub fn remove_component(&mut self, subject: &Subject, component: &str) -> Edited {
        let model = self.model.clone();
        // One that the project does not know has a name and nothing else.
        let schema = self.schema(component).unwrap_or_else(|_| Arc::new(Schema::new(component, Vec::new())));
        let layers = model.layers(subject);
        let others = layers.spec.components.iter().filter_map(|(name, _)| model.schemas.get(name));
        if let Some(needy) = others
            .into_iter()
            .find(|other| other.name != schema.name && other.requires.iter().any(|name| schema.serves_as(name)))
        {
            return Err(format!("`{}` needs `{component}`; remove that first", needy.name));
        }
        let (components, key) = self.written(subject, &schema)?;
        *components = components
            .iter()
            .filter(|(other, _)| **other == key || !is_key_of(&model.schemas, other, &schema))
            .map(|(key, value)| (key.clone(), value.clone()))
            .collect();
        if layers.giver(&schema).is_some() {
            components.set(&key, Value::Null)
        } else {
            _ = components.remove(&key)
        }
        self.tidy(subject)
    }

    /// Changes a field. A subject that lacks the component gets it.
    pub fn edit_field(&mut self, subject: &Subject, component: &str, field: &str, edit: &FieldEdit) -> Edited {
        let schema = self.schema(component)?;
        let (_, field) = schema.field(field).ok_or_else(|| format!("`{component}` has no field `{field}`"))?;
        if subject.scope == super::Scope::Live {
            self.live_edits.push(super::LiveEdit {
                id: subject.id.clone(),
                component: schema.name.clone(),
                field: field.clone(),
                edit: edit.clone(),
            });
            return Ok(());
        }
        let spec = self.model.spec(subject).unwrap_or_default();
        let resolved = spec.component(&schema.name).and_then(|record| record.get(&field.name));
        if resolved.is_none() {
            self.add_component(subject, component)?;
        }
        let mut edit = edit.clone();
        if let Change::Set(Value::Link(target)) = &mut edit.change {
            *target = self.lasting(&subject.scope.subject(target))?.id;
        }
        let (components, key) = self.written(subject, &schema)?;
        let written = plain::record(plain::member(components, &key));
        edit.apply(field, written, resolved.unwrap_or(&field.default));
        if schema.name == Sprite::NAME && field.name == "image" && resolved == Some(&field.default) {
            super::create::drop_stand_in_color(written);
        }
        Ok(())
    }

    pub fn set_field(&mut self, subject: &Subject, component: &str, field: &str, value: Value) -> Edited {
        self.edit_field(subject, component, field, &FieldEdit::set(value))
    }

    /// Takes an override away, so that the inherited value or the default shows.
    pub fn revert_field(&mut self, subject: &Subject, component: &str, field: &str) -> Edited {
        let schema = self.schema(component)?;
        let is_inherited = self.model.layers(subject).giver(&schema).is_some();
        let (components, key) = self.written(subject, &schema)?;
        if let Some(Value::Record(written)) = components.get_mut(&key) {
            let earlier = schema.field(field).into_iter().flat_map(|(_, field)| &field.was).map(Name::as_str);
            earlier.chain([field]).for_each(|name| _ = written.remove(name));
            if written.is_empty() && is_inherited {
                components.remove(&key);
            }
        }
        self.tidy(subject)
    }

    /// Gives one axis of a vector its inherited value, and reverts the field if that leaves nothing of the override.
    pub fn revert_axis(&mut self, subject: &Subject, column: &Column) -> Edited {
        let (Some(field), Some(own)) = (&column.field, self.model.spec(subject)) else { return Ok(()) };
        self.revert_field(subject, &column.component, field)?;
        self.refresh();
        let other = Column { axis: column.axis.map(|axis| 1 - axis), ..column.clone() };
        match other
            .read(&own)
            .filter(|kept| self.model.spec(subject).and_then(|now| other.read(&now)).as_ref() != Some(kept))
        {
            Some(kept) => self.edit_field(subject, &column.component, field, &other.edit(kept)),
            None => Ok(()),
        }
    }

    /// Moves an override into the nearest type, for all of its instances.
    pub fn apply_to_type(&mut self, subject: &Subject, component: &str, field: &str) -> Edited {
        let model = self.model.clone();
        let layers = model.layers(subject);
        let target = layers.parent_type().ok_or_else(|| format!("`{subject}` has no type"))?;
        let mut value =
            layers.spec.component(component).and_then(|record| record.get(field)).cloned().unwrap_or_default();
        // The part of the subject's id that `.` stands for in the type.
        let instance = subject.id.strip_suffix(&target.id[1..]).unwrap_or(&subject.id);
        for (path, id) in links_in(&value.clone()) {
            let inside = id.strip_prefix(instance).filter(|rest| rest.is_empty() || rest.starts_with('/'));
            let inside = inside.ok_or_else(|| format!("`{field}` points at `{id}`, which is no part of the type"))?;
            plain::reach(&mut value, &path).into_iter().for_each(|link| *link = format!(".{inside}").as_str().into());
        }
        self.set_field(target, component, field, value)?;
        self.refresh();
        self.revert_field(subject, component, field)
    }

    /// Writes those parts of a transform that differ, to a hundredth.
    pub fn set_transform(&mut self, subject: &Subject, wanted: Transform) -> Edited {
        let round = |vector: Vec2, steps: f32| (vector * steps).round() / steps;
        let present = self.model.specs(&subject.scope).local(&subject.id);
        let rotation = Vec2::splat(wanted.rotation);
        let fields = [
            ("position", wanted.position - present.position, Value::Vec2(round(wanted.position, 100.0))),
            ("rotation", rotation - present.rotation, Value::Float(round(rotation, 100.0).x)),
            ("scale", wanted.scale - present.scale, Value::Vec2(round(wanted.scale, 1000.0))),
        ];
        let mut changed = fields
            .into_iter()
            .filter(|(_, difference, _)| difference.abs().max_element() > 1e-4 && difference.is_finite());
        changed.try_for_each(|(field, _, value)| self.set_field(subject, Transform::NAME, field, value))
    }

    /// Moves an entity by a way in the world.
    pub fn shift(&mut self, subject: &Subject, way: Vec2) -> Edited {
        let specs = self.model.specs(&subject.scope);
        let frame = specs.lineage(&subject.id).nth(1).map(|parent| specs.global(&parent.id)).unwrap_or_default();
        let position = frame.unapply(specs.global(&subject.id).position + way);
        self.set_transform(subject, Transform { position, ..specs.local(&subject.id) })
    }

    pub fn set_tag(&mut self, subject: &Subject, tag: &str, is_wanted: bool) -> Edited {
        if tag.is_empty() || tag.starts_with('-') {
            return Err("a tag needs a name that does not start with `-`".into());
        }
        let below = self.model.layers(subject).parent_type().and_then(|below| self.model.spec(below));
        let is_inherited = below.is_some_and(|below| below.tags.iter().any(|other| other == tag));
        let mut tags = self.layer(subject)?.get("tags").cloned().unwrap_or_default();
        plain::items(&mut tags)
            .retain(|other| other.as_text().is_none_or(|other| other.trim_start_matches('-') != tag));
        if is_wanted != is_inherited {
            plain::items(&mut tags).push(format!("{}{tag}", if is_wanted { "" } else { "-" }).as_str().into());
        }
        self.set_key(subject, "tags", Some(tags))
    }

    /// Changes a field of an object that is no component, such as a system's settings.
    pub fn edit_setting(
        &mut self,
        file: &str,
        path: &[Step],
        field: &FieldSchema,
        resolved: &Value,
        edit: &FieldEdit,
    ) -> Edited {
        if let Some(Step::Key(first)) = path.first()
            && self.at(file, &[])?.get(first).is_none()
        {
            self.set_member(file, &[], first, Some(Value::Null))?;
        }
        edit.apply(field, plain::record(self.at(file, path)?), resolved);
        Ok(())
    }
}
