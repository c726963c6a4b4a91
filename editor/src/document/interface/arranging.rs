//! Edits that put entities into a layout, take them out of one, or make one around them.

use std::slice::from_ref;

use weft_engine::content::GAME_ID;
use weft_engine::features::{Element, Layout};
use weft_engine::prelude::*;

use crate::document::edits::{ChildPlace, Draft};
use crate::document::error::{Edited, EntityEditError};
use crate::document::model::{EditSubject, Model, SCREEN};

/// The cases of `screen.anchor`, in reading order.
pub(super) const ANCHORS: [&str; 9] =
    ["top_left", "top", "top_right", "left", "center", "right", "bottom_left", "bottom", "bottom_right"];
/// Keeps a piece from the edges of the view.
pub(super) const SCREEN_MARGIN: Vec2 = Vec2::splat(12.0);

impl Model {
    /// The outermost of the layouts that place an entity, one inside the other.
    pub fn outermost_layout(&self, subject: &EditSubject) -> Option<EditSubject> {
        std::iter::successors(self.placing_layout(subject), |inner| self.placing_layout(inner)).last()
    }

    /// The way from the position of an entity on the screen to its middle.
    fn way_to_middle(&self, subject: &EditSubject) -> Option<Vec2> {
        let specs = self.specs(&subject.scope);
        let own = specs.subtrees(from_ref(subject));
        let game =
            Game::preview(&self.program, self.game.entities.get(GAME_ID).into_iter().chain(own).map(AsRef::as_ref));
        let entity = game.world().find(&subject.id)?;
        let center = game.render(&Default::default()).arrangement.get(entity)?.center;
        Some(center * specs.local_transform(&subject.id).scale)
    }
}

impl Draft {
    /// Moves entities into a layout, or within it. What placed them before is taken from them.
    pub fn put_in_layout(&mut self, subjects: &[EditSubject], place: &ChildPlace) -> Edited<Vec<EditSubject>> {
        let moved = self.move_to(subjects, place)?;
        for subject in &moved {
            let model = self.model.clone();
            let Some(spec) = model.spec(subject).filter(|spec| model.can_be_placed(spec)) else { continue };
            if model.built_in(&spec, SCREEN).is_some() {
                self.remove_component(subject, SCREEN)?;
                self.revert_own(subject, Transform::NAME, "scale")?;
                self.revert_own(subject, Element::NAME, "margin")?;
            }
            self.revert_own(subject, Transform::NAME, "position")?;
        }
        Ok(moved)
    }

    /// Reverts a field if the subject writes it, which otherwise would leave an empty component behind.
    fn revert_own(&mut self, subject: &EditSubject, component: &str, field: &str) -> Edited {
        let is_own = self.model.schemas.get(component).is_some_and(|schema| {
            schema.field(field).is_some_and(|(_, field)| self.model.layers(subject).overrides(schema, field))
        });
        if is_own { self.revert_field(subject, component, field) } else { Ok(()) }
    }

    /// Makes a placed entity stand beside its outermost layout, with its middle at `pose`. That is in a view of
    /// the size `view` for what is on the screen, and else in the world.
    pub fn take_out_of_layout(&mut self, subject: &EditSubject, pose: Transform, view: Vec2) -> Edited<EditSubject> {
        let subject = self.settle_subtrees(from_ref(subject))?.remove(0);
        let model = self.model.clone();
        let Some(root) = model.screen_root(&subject).or_else(|| model.outermost_layout(&subject)) else {
            return Ok(subject);
        };
        if subject.scope.root().as_ref() == Some(&root) {
            return Err(EntityEditError::NothingAroundLayout(model.label(&root)).into());
        }
        let spec = model.spec(&root).unwrap_or_default();
        let parent = spec.parent.as_ref().map(|id| subject.scope.subject(id));
        let new = self.adopt(&subject, parent.as_ref(), false)?;
        let Some(screen) = model.built_in(&spec, SCREEN) else {
            let frame = model.specs(&subject.scope).parent_transform(&root.id);
            return self.set_transform(&new, frame.child_for(&pose)).map(|()| new);
        };
        let cell = (pose.position / view * 3.0).floor().clamp(Vec2::ZERO, Vec2::splat(2.0));
        self.set_field(&new, SCREEN, "anchor", ANCHORS[(cell.y * 3.0 + cell.x) as usize].into())?;
        self.copy_hiding(screen, &new)?;
        self.set_transform(&new, Transform { position: Vec2::ZERO, ..pose })?;
        self.refresh();
        let origin = view * cell / 2.0 + self.model.way_to_middle(&new).unwrap_or_default();
        self.set_transform(&new, Transform { position: (pose.position - origin).round(), ..pose })?;
        Ok(new)
    }

    fn copy_hiding(&mut self, screen: &Record, to: &EditSubject) -> Edited {
        match screen.get("in_menus") {
            Some(Value::Bool(false)) => self.set_field(to, SCREEN, "in_menus", Value::Bool(false)),
            _ => Ok(()),
        }
    }

    /// Puts entities into a new layout, which takes the place of the first. `name` is that of its `kind`.
    pub fn wrap(&mut self, subjects: &[EditSubject], name: &str) -> Edited<EditSubject> {
        let mut subjects = self.settle_subtrees(subjects)?;
        let Some(scope) = subjects.first().map(|first| first.scope.clone()) else {
            return Err(EntityEditError::NotWorldEntities.into());
        };
        if let Some(root) = scope.root().filter(|root| subjects.contains(root)) {
            return Err(EntityEditError::NothingAroundLayout(self.model.label(&root)).into());
        }
        let model = self.model.clone();
        let specs = model.specs(&scope);
        if subjects.iter().all(|subject| model.placing_layout(subject).is_none()) {
            let along = |it: &EditSubject| specs.global_transform(&it.id).position[usize::from(name == "column")];
            subjects.sort_by(|one, other| along(one).total_cmp(&along(other)));
        } else {
            subjects.sort_by_key(|subject| specs.rank_of(&subject.id));
        }
        let first = &subjects[0];
        let spec = model.spec(first).unwrap_or_default();
        let layout = Value::Record(Record::from([("kind", name.into())]));
        let entry = Record::from([("components", Value::Record(Record::from([(Layout::NAME, layout)])))]);
        let wrapper = match model.placing_layout(first).and_then(|_| model.place_beside(first, false)) {
            Some(place) => self.add_at(&place, name, entry)?,
            None => {
                let parent = spec.parent.as_ref().map(|id| scope.subject(id));
                let wrapper = self.add_named(&scope, parent.as_ref(), first.as_child().is_some(), name, entry)?;
                let own = specs.local_transform(&first.id);
                if let Some(screen) = model.built_in(&spec, SCREEN) {
                    self.set_field(&wrapper, SCREEN, "anchor", screen.get("anchor").cloned().unwrap_or_default())?;
                    self.copy_hiding(screen, &wrapper)?;
                    let margin = model.built_in(&spec, Element::NAME).map(|own| Element::from_record(own).margin);
                    if let Some(margin) = margin.filter(|margin| *margin != Vec2::ZERO) {
                        self.set_field(&wrapper, Element::NAME, "margin", Value::Vec2(margin))?;
                    }
                    self.set_transform(&wrapper, Transform { rotation: 0.0, ..own })?;
                } else {
                    let all = subjects.iter().map(|subject| specs.global_transform(&subject.id).position);
                    let middle = specs.parent_transform(&first.id).unapply(Rect::around(all).center());
                    self.set_transform(&wrapper, Transform::at(middle.round()))?;
                }
                self.refresh();
                wrapper
            }
        };
        self.put_in_layout(&subjects, &ChildPlace { parent: wrapper.clone(), before: None })?;
        Ok(wrapper)
    }
}
