//! Keeps the fields that have `fits_picture`, such as a collider's size, fitted to their entity's picture until a
//! designer sets them. The fit is written into the files by the edit that calls for it, so a game never works it out.

use std::collections::BTreeSet;

use weft_engine::content::EntitySpec;
use weft_engine::prelude::*;

use super::edits::Draft;
use super::error::Edited;
use super::model::{EditScope, EditSubject, Model, Presence};

/// One entity across an edit, which may have given it an id.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct FitCandidate {
    /// How many types it inherits from. A type is fitted before those that inherit the result.
    depth: usize,
    before: EditSubject,
    after: EditSubject,
}

impl Model {
    /// The rectangle of an entity's picture, or else of its children's pictures, in the entity's frame.
    pub fn picture_area(&self, subject: &EditSubject) -> Option<Rect> {
        self.own_picture_area(&*self.spec(subject)?).or_else(|| {
            let layers = self.layers(subject);
            let children = layers.all.iter().filter_map(|layer| layer.record.get("children")?.as_record());
            let area_of_child = |(name, _): (&Name, _)| {
                let child = subject.child(name);
                let area = self.own_picture_area(&*self.spec(&child)?)?;
                Some(area.placed(self.specs(&child.scope).local_transform(&child.id).affine()))
            };
            children.flat_map(Record::iter).filter_map(area_of_child).reduce(Rect::union)
        })
    }

    /// Whether the entity has a picture that stays as it is when its shape changes.
    pub fn has_own_picture(&self, spec: &EntitySpec) -> bool {
        self.own_picture_area(spec).is_some() && self.sprite_of(spec).is_some_and(|sprite| !follows_its_shape(&sprite))
    }

    /// Whether an image gives the entity's picture its size, so that only the scale can change it.
    pub fn has_fixed_picture(&self, spec: &EntitySpec) -> bool {
        self.sprite_of(spec).is_some_and(|sprite| {
            sprite.image.0.is_some() && sprite.size.min_element() == 0.0 && !follows_its_shape(&sprite)
        })
    }

    fn sprite_of(&self, spec: &EntitySpec) -> Option<Sprite> {
        spec.component_as(Sprite::NAME, &self.schemas).map(Sprite::from_record)
    }

    /// `None` for a sprite with no image and no size, which fills whatever shape it has.
    fn own_picture_area(&self, spec: &EntitySpec) -> Option<Rect> {
        let sprite = self.sprite_of(spec)?;
        let sheet = sprite.image.0.as_ref().and_then(|path| self.sheet(path));
        let frame = sheet.map_or(Vec2::ZERO, |sheet| sheet.frame_size.as_vec2());
        let size = Vec2::select(sprite.size.cmpeq(Vec2::ZERO), frame, sprite.size);
        let mirror = Vec2::new(if sprite.flip_x { -1.0 } else { 1.0 }, 1.0);
        // Such a picture moves with its shape, so an offset would never catch up with it.
        let center = if follows_its_shape(&sprite) { Vec2::ZERO } else { sprite.offset * mirror };
        (size.min_element() > 0.0).then(|| Rect::centered(center, size))
    }

    /// The fields of an entity that fit its picture and have an effect, each with its component.
    fn fitted_fields(&self, spec: &EntitySpec) -> Vec<(&Schema, &FieldSchema)> {
        let mut fields = Vec::new();
        for (name, record) in &spec.components {
            let Some(schema) = self.schemas.get(name) else { continue };
            let is_in_use = |field: &&FieldSchema| schema.fields_in_use(record).any(|used| used.name == field.name);
            let fitted = schema.fields.iter().filter(|field| field.fits_picture).filter(is_in_use);
            fields.extend(fitted.map(|field| (&**schema, field)));
        }
        fields
    }

    /// The types, and the entities of all worlds, that have a fitted field and that `is_wanted` accepts.
    fn fitted_subjects(&self, is_wanted: impl Fn(&EntitySpec) -> bool) -> Vec<EditSubject> {
        let worlds = self.worlds.keys().cloned().map(EditScope::World);
        let mut subjects = Vec::new();
        for scope in worlds.chain(self.types.keys().cloned().map(EditScope::Type)) {
            let specs = self.specs(&scope);
            let wanted = specs.values().filter(|spec| is_wanted(spec) && !self.fitted_fields(spec).is_empty());
            subjects.extend(wanted.map(|spec| scope.subject(&spec.id)));
        }
        subjects
    }

    fn value_of(&self, subject: &EditSubject, schema: &Schema, field: &FieldSchema) -> Option<Value> {
        self.spec(subject)?.component(&schema.name)?.get(&field.name).cloned()
    }
}

fn follows_its_shape(sprite: &Sprite) -> bool {
    (sprite.repeat || sprite.slice != Vec2::ZERO) && sprite.size == Vec2::ZERO
}

/// The value with which a field fits `area`.
fn fitted_value(field: &FieldSchema, area: Rect) -> Option<Value> {
    // Adding zero turns -0 into 0.
    let round = |vector: Vec2| (vector * 100.0).round() / 100.0 + 0.0;
    field.convert(&match field.hint? {
        Hint::Size => Value::Vec2(round(area.size())),
        Hint::Radius => Value::Float(round(area.size() / 2.0).min_element()),
        Hint::Offset => Value::Vec2(round(area.center())),
        _ => return None,
    })
}

impl Draft {
    /// Fits the shapes whose picture this draft has changed, and those that it has added. `before` is the model that
    /// the draft began with.
    pub fn fit_shapes(&mut self, before: &Model) -> Edited {
        self.refresh();
        let edited = self.model.clone();
        let mut writes = Vec::new();
        for candidate in self.fit_candidates(before) {
            let values = candidate.fitted_values(before, &edited);
            if !values.is_empty() {
                writes.push((candidate, values));
            }
        }
        for level in writes.chunk_by(|(one, _), (other, _)| one.depth == other.depth) {
            for (candidate, values) in level {
                for (schema, field, value) in values {
                    self.write_fit(&candidate.after, schema, field, value)?;
                }
            }
            self.refresh();
        }
        Ok(())
    }

    /// The entities whose picture or set of fitted fields has changed, and all that inherit from such a type.
    fn fit_candidates(&mut self, before: &Model) -> BTreeSet<FitCandidate> {
        let edited = self.model.clone();
        let mut noted = std::mem::take(&mut self.to_fit);
        noted.extend(noted.iter().filter_map(|subject| Some(subject.as_child()?.0)).collect::<Vec<_>>());
        noted.extend(users_of_recut_sheets(before, &edited));
        let candidate = |before: EditSubject, after: EditSubject| {
            let spec = edited.spec(&after).unwrap_or_default();
            let types = spec.type_name.iter().flat_map(|name| edited.ancestry(name)).count();
            let depth = if after.as_type().is_some() { types } else { usize::MAX };
            FitCandidate { depth, before, after }
        };
        let mut candidates = BTreeSet::new();
        for subject in noted {
            let is_renumbered = subject.id.starts_with('@') && edited.spec(&subject).is_none();
            let after =
                if is_renumbered { self.ensure_id(&subject).unwrap_or(subject.clone()) } else { subject.clone() };
            let candidate = candidate(subject, after);
            if candidate.has_changed(before, &edited) {
                candidates.insert(candidate);
            }
        }
        let types: BTreeSet<_> = candidates.iter().filter_map(|changed| changed.after.as_type().cloned()).collect();
        if !types.is_empty() {
            let inherits = |spec: &EntitySpec| {
                spec.type_name.iter().flat_map(|name| edited.ancestry(name)).any(|name| types.contains(name))
            };
            let heirs = edited.fitted_subjects(inherits).into_iter().filter(|heir| before.spec(heir).is_some());
            candidates.extend(heirs.map(|heir| candidate(heir.clone(), heir)));
        }
        candidates
    }

    /// Writes no override where the inherited value fits.
    fn write_fit(&mut self, subject: &EditSubject, schema: &Schema, field: &FieldSchema, value: &Value) -> Edited {
        let model = self.model.clone();
        if model.value_of(subject, schema, field).as_ref() == Some(value) {
            return Ok(());
        }
        let layers = model.layers(subject);
        let inherited = layers.parent_type().and_then(|parent| model.value_of(parent, schema, field));
        if inherited.as_ref().unwrap_or(&field.default) == value && layers.overrides(schema, field) {
            self.revert_field(subject, &schema.name, &field.name)
        } else {
            self.set_field(subject, &schema.name, &field.name, value.clone())
        }
    }
}

/// The subjects that show a sheet whose frames have another size than before.
fn users_of_recut_sheets(before: &Model, edited: &Model) -> Vec<EditSubject> {
    let is_recut = |path: &&Name| {
        let frame_size = |model: &Model| model.sheet(path).map(|sheet| sheet.frame_size);
        let [old, new] = [before, edited].map(|model| model.files.get(path).map(std::sync::Arc::as_ptr));
        old.is_some() && old != new && frame_size(before) != frame_size(edited)
    };
    let recut: Vec<_> = edited.assets().keys().filter(|path| path.ends_with(".sheet.json")).filter(is_recut).collect();
    if recut.is_empty() {
        return Vec::new();
    }
    edited.fitted_subjects(|spec| {
        edited.sprite_of(spec).and_then(|sprite| sprite.image.0).is_some_and(|image| recut.contains(&&image))
    })
}

impl FitCandidate {
    fn has_changed(&self, before: &Model, edited: &Model) -> bool {
        let Some(spec) = edited.spec(&self.after) else { return false };
        let old_spec = before.spec(&self.before).unwrap_or_default();
        let is_new = |(schema, field): (&Schema, &FieldSchema)| {
            let was_in_use = before
                .fitted_fields(&old_spec)
                .iter()
                .any(|(old_schema, old)| (&old_schema.name, &old.name) == (&schema.name, &field.name));
            // A component that is restored comes back as its type has it.
            !was_in_use && !matches!(before.layers(&self.before).presence(schema), Presence::Removed(_))
        };
        edited.fitted_fields(&spec).into_iter().any(is_new)
            || before.picture_area(&self.before) != edited.picture_area(&self.after)
    }

    /// The fields that no designer has set, with the values that fit the picture.
    fn fitted_values<'a>(&self, before: &Model, edited: &'a Model) -> Vec<(&'a Schema, &'a FieldSchema, Value)> {
        let Some((spec, area)) = edited.spec(&self.after).zip(edited.picture_area(&self.after)) else {
            return Vec::new();
        };
        let old_area = before.picture_area(&self.before);
        let layers = edited.layers(&self.after);
        let is_free = |schema: &Schema, field: &FieldSchema| {
            let value = edited.value_of(&self.after, schema, field);
            let old_fit = old_area.and_then(|area| fitted_value(field, area));
            layers.source(schema, field).is_none()
                || value == old_fit && value == before.value_of(&self.before, schema, field)
        };
        let fields = edited.fitted_fields(&spec);
        // A designer who has sized a shape has placed it too.
        let is_sized = |component: &Name| {
            let mut sizes =
                fields.iter().filter(|(schema, field)| schema.name == *component && field.hint != Some(Hint::Offset));
            sizes.clone().next().is_none() || sizes.any(|(schema, field)| !is_free(schema, field))
        };
        let free = fields.iter().filter(|(schema, field)| !is_sized(&schema.name) && is_free(schema, field));
        free.filter_map(|&(schema, field)| Some((schema, field, fitted_value(field, area)?))).collect()
    }
}
