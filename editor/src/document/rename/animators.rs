//! Keeps the animators that pick an animation by its name playing it after a rename.

use std::collections::{BTreeMap, BTreeSet};

use weft_engine::content::{EntitySpec, FileRole};
use weft_engine::prelude::*;

use super::picking::{ANIMATOR, AnimationPicker, PickOutcome};
use crate::document::edits::Draft;
use crate::document::error::Edited;
use crate::document::model::{EditScope, EditSubject, Model};

/// The types and entities whose animators may pick one animation by its name.
pub struct PickingAnimators {
    name: Name,
    /// An instance that picks as its type does is left out.
    labels: BTreeMap<AnimationPicker, Vec<String>>,
}

impl PickingAnimators {
    /// Those that a rename sets up to play it as before, and those that stop playing it.
    pub fn after_rename(&self, new: &str) -> (Vec<&str>, Vec<&str>) {
        let (mut kept, mut lost) = (Vec::new(), Vec::new());
        for (picker, labels) in &self.labels {
            match picker.outcome(&self.name, new) {
                PickOutcome::Unchanged => {}
                PickOutcome::Lost => lost.extend(labels.iter().map(String::as_str)),
                PickOutcome::Named | PickOutcome::States(_) => kept.extend(labels.iter().map(String::as_str)),
            }
        }
        (kept, lost)
    }
}

/// Finds the pickers of the entities that have one of the sheets whose animation is renamed.
struct PickerFinder<'a> {
    model: &'a Model,
    sheets: BTreeSet<Name>,
    has_own_poses: bool,
}

impl<'a> PickerFinder<'a> {
    fn new(model: &'a Model, sheet: &Name, name: &Name) -> Self {
        let texts = model.files.iter().filter(|file| file.role() == FileRole::Json || file.role().is_script());
        let mut texts = texts.filter_map(|file| file.bytes().ok());
        let has_own_poses = texts.any(|bytes| String::from_utf8_lossy(bytes).contains("animator.pose"));
        Self { model, sheets: model.animation_uses(sheet, name).sheets, has_own_poses }
    }

    fn picker_of(&self, spec: &EntitySpec) -> Option<AnimationPicker> {
        let schemas = &self.model.schemas;
        spec.component_as(ANIMATOR, schemas)?.get("animation")?.as_text().filter(|name| name.is_empty())?;
        let image = spec.component_as(Sprite::NAME, schemas)?.get("image")?.as_text()?;
        let names = self.model.sheet(self.sheets.get(image)?)?.animations.keys().cloned().collect();
        Some(AnimationPicker::new(spec, schemas, names, self.has_own_poses))
    }
}

impl Model {
    /// The animators that name no animation, and whose sheet has the animation `name` of `sheet`.
    pub fn picking_animators(&self, sheet: &Name, name: &Name) -> PickingAnimators {
        let finder = PickerFinder::new(self, sheet, name);
        let mut labels = BTreeMap::<_, Vec<_>>::new();
        for subject in self.animators() {
            let Some(spec) = self.spec(&subject) else { continue };
            let Some(picker) = finder.picker_of(&spec) else { continue };
            if subject.as_type().is_some() {
                labels.entry(picker).or_default().push(self.label(&subject).to_string());
                continue;
            }
            let top = subject.top_level();
            let of_type =
                |ty: &Name, child: &str| self.spec(&EditScope::Type(ty.clone()).subject(&format!(".{child}")));
            let outer = self.spec(&top).filter(|_| top.as_type().is_none());
            let sources = [
                spec.type_name.as_ref().and_then(|ty| of_type(ty, "")),
                outer.and_then(|outer| of_type(outer.type_name.as_ref()?, &subject.id[top.id.len()..])),
            ];
            if sources.iter().flatten().all(|source| finder.picker_of(source).as_ref() != Some(&picker)) {
                labels.entry(picker).or_default().push(format!("{} in {}", self.label(&subject), subject.scope));
            }
        }
        PickingAnimators { name: name.clone(), labels }
    }

    /// Each type and entity with an animator.
    fn animators(&self) -> Vec<EditSubject> {
        let types = self.types.keys().cloned().map(EditScope::Type);
        let mut all = Vec::new();
        for scope in types.chain([EditScope::Game]).chain(self.worlds.keys().cloned().map(EditScope::World)) {
            let specs = self.specs(&scope);
            let animated = specs.values().filter(|spec| spec.component_as(ANIMATOR, &self.schemas).is_some());
            all.extend(animated.map(|spec| scope.subject(&spec.id)));
        }
        all
    }

    /// The component that serves as the subject's animator, and its fields.
    fn animator_of(&self, subject: &EditSubject) -> Option<(Name, Record)> {
        let serves = |name: &Name| self.schemas.get(name).is_some_and(|schema| schema.serves_as(ANIMATOR));
        self.spec(subject)?.components.iter().find(|(name, _)| serves(name)).cloned()
    }
}

impl Draft {
    /// Names `new` in each animator that picked it as `old` in the model `before`, where its fields can say when.
    pub(super) fn keep_picks(&mut self, before: &Model, sheet: &Name, old: &Name, new: &str) -> Edited {
        let finder = PickerFinder::new(before, sheet, old);
        self.refresh();
        let model = self.model.clone();
        let mut outcomes = BTreeMap::new();
        let mut generations = BTreeMap::<_, Vec<_>>::new();
        for subject in model.animators() {
            let Some((_, mut fields)) = model.animator_of(&subject) else { continue };
            if let Some(picker) = before.spec(&subject).and_then(|spec| finder.picker_of(&spec)) {
                let outcome = outcomes.entry(picker.clone()).or_insert_with(|| picker.outcome(old, new));
                name_in(&mut fields, outcome, new, picker.is_mirrored);
            }
            let generation = match &subject.scope {
                EditScope::Type(name) => (usize::from(subject.as_type().is_none()), model.ancestry(name).count()),
                _ => (2, 0),
            };
            generations.entry(generation).or_default().push((subject, fields));
        }
        if outcomes.values().all(|outcome| matches!(outcome, PickOutcome::Unchanged | PickOutcome::Lost)) {
            return Ok(());
        }
        // An heir inherits what its base gets. It needs values of its own only where those are wrong for it.
        for generation in generations.into_values() {
            let model = self.model.clone();
            for (subject, wanted) in generation {
                let Some((component, fields)) = model.animator_of(&subject) else { continue };
                let Some(schema) = model.schemas.get(&component) else { continue };
                for (_, field) in ["animation", "states", "face"].into_iter().filter_map(|name| schema.field(name)) {
                    let (Some(value), Some(current)) = (wanted.get(&field.name), fields.get(&field.name)) else {
                        continue;
                    };
                    if value != current && field.convert(value).as_ref() != Some(current) {
                        self.set_field(&subject, &component, &field.name, value.clone())?;
                    }
                }
            }
            self.refresh();
        }
        Ok(())
    }
}

fn name_in(animator: &mut Record, outcome: &PickOutcome, name: &str, is_mirrored: bool) {
    let name = Value::Text(name.into());
    match outcome {
        PickOutcome::Unchanged | PickOutcome::Lost => return,
        PickOutcome::Named => animator.set("animation", name),
        PickOutcome::States(all) => {
            let state = |conditions: &Vec<Value>| {
                Value::Record(Record::from([("animation", name.clone()), ("if", conditions.to_value())]))
            };
            let own = animator.get("states").and_then(Value::as_list).unwrap_or_default();
            let states = Vec::from_iter(own.iter().cloned().chain(all.iter().map(state)));
            animator.set("states", states.to_value());
        }
    }
    if is_mirrored {
        animator.set("face", Value::Bool(true));
    }
}
