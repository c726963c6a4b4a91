//! The list of entities for an id that is written as text, such as a door's `at`.

use egui::Ui;
use weft_engine::prelude::*;

use super::{Form, PickerEntry, Thumbnail, dropdown, popup, search_long_list};
use crate::document::EditScope;

impl Form<'_> {
    /// Notes which world the ids of `field` are in: the one that a sibling in `owner` names, or else the subject's.
    /// Of a widget, it also notes the field that it is bound to.
    pub fn set_owner(&mut self, field: &FieldSchema, siblings: &[FieldSchema], owner: &Record) {
        if self.path.is_empty()
            && self.name().split('.').next().is_some_and(|it| self.sources.model.is_of_interface(it))
        {
            self.binding = siblings
                .iter()
                .find(|it| it.hint == Some(Hint::Field))
                .and_then(|it| Name::from_value(owner.get(&it.name)?));
        }
        let world = siblings.iter().find(|sibling| sibling.ty == FieldType::World);
        let scope = match world.and_then(|world| owner.get(&world.name)) {
            Some(Value::Text(name)) => Some(EditScope::World(name.clone())),
            None | Some(Value::Null) => self.subject.map(|subject| subject.scope.clone()),
            Some(_) => None,
        };
        self.id_scope = scope.filter(|scope| matches!(scope, EditScope::World(_)) && field.names_entity(siblings));
        let story = siblings.iter().find(|sibling| sibling.ty == FieldType::Asset(AssetKind::Story));
        self.story = story.and_then(|story| owner.get(&story.name)?.as_text()).map(Name::from);
    }

    /// Shows the chosen entity by its name. Returns the id that is picked.
    pub(super) fn id_picker(&self, ui: &mut Ui, scope: &EditScope, value: Option<&Value>) -> Option<Value> {
        let model = self.sources.model;
        let chosen = value.and_then(Value::as_text).map(|id| scope.subject(id));
        let (text, picture) = match &chosen {
            None => ("mixed".into(), None),
            Some(subject) if subject.id.is_empty() => ("none".into(), None),
            Some(subject) if model.spec(subject).is_none() => (format!("{} (not in {scope})", subject.id), None),
            Some(subject) => (model.label(subject).to_string(), Some((Thumbnail::of(model, subject), self.sources))),
        };
        let button = dropdown(ui, &self.name(), &text, picture);
        let entries = || {
            let specs = model.specs(scope);
            let mut subjects: Vec<_> = specs.keys().map(|id| scope.subject(id)).collect();
            subjects.sort_by_cached_key(|subject| model.doorway(subject).is_none());
            let entries = subjects.iter().map(|subject| {
                let position = specs.global_transform(&subject.id).position.round();
                let entry = PickerEntry::new(Value::Text(subject.id.clone()), model.label(subject))
                    .noted(format!("at {}, {}", position.x, position.y))
                    .pictured(Thumbnail::of(model, subject));
                PickerEntry { is_current: chosen.as_ref() == Some(subject), ..entry }
            });
            std::iter::once(PickerEntry::new("".into(), "none")).chain(entries).collect()
        };
        popup(&button, |ui| search_long_list(ui, self.sources, entries))
    }
}
