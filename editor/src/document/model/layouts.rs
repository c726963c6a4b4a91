//! Which entities a layout places, as the documents say.

use weft_engine::content::EntitySpec;
use weft_engine::features::{Element, Layout};
use weft_engine::prelude::*;

use super::Model;
use super::specs::ScopeSpecs;
use super::subject::EditSubject;

/// The group of the components that an interface is made of.
const INTERFACE_GROUP: &str = "Interface";
/// The component that fixes an entity in the view.
pub const SCREEN: &str = "screen";
/// The component that makes a child for each item of a field.
pub const ITEM_LIST: &str = "item_list";

/// An entity with none of these takes no room in a layout, and so keeps its own position.
const SHOWN_COMPONENTS: [&str; 7] =
    [Layout::NAME, Element::NAME, Text::NAME, Sprite::NAME, "button", "bar", "icon_row"];

impl Model {
    /// An entity's values for one of the engine's components. A project's own component of that name is another thing.
    pub fn built_in<'a>(&self, spec: &'a EntitySpec, name: &str) -> Option<&'a Record> {
        spec.component_as(name, &self.schemas).filter(|_| self.component_file(name).is_none())
    }

    /// Whether a component is one of the engine's parts of an interface.
    pub fn is_of_interface(&self, component: &str) -> bool {
        self.schemas.get(component).is_some_and(|schema| schema.group == INTERFACE_GROUP)
            && self.component_file(component).is_none()
    }

    /// Whether the entity places its children, and they are a designer's to add and to order.
    pub fn takes_children(&self, subject: &EditSubject) -> bool {
        self.spec(subject).is_some_and(|spec| {
            self.built_in(&spec, Layout::NAME).is_some() && self.built_in(&spec, ITEM_LIST).is_none()
        })
    }

    /// Whether a layout would give the entity room.
    pub fn can_be_placed(&self, spec: &EntitySpec) -> bool {
        let floats = self.built_in(spec, Element::NAME).is_some_and(|own| Element::from_record(own).floats);
        !floats && SHOWN_COMPONENTS.iter().any(|name| self.built_in(spec, name).is_some())
    }

    /// The entity's parent, if its layout places the entity, so that the entity's own position does not count.
    pub fn placing_layout(&self, subject: &EditSubject) -> Option<EditSubject> {
        let specs = self.specs(&subject.scope);
        let spec = specs.get(&subject.id)?;
        let parent = specs.get(spec.parent.as_ref()?)?;
        self.built_in(parent, Layout::NAME)?;
        (self.can_be_placed(spec) && self.built_in(spec, SCREEN).is_none()).then(|| subject.scope.subject(&parent.id))
    }

    /// The nearest entity at or above `subject` that is fixed in the view.
    pub fn screen_root(&self, subject: &EditSubject) -> Option<EditSubject> {
        let specs = self.specs(&subject.scope);
        let root = specs.self_and_ancestors(&subject.id).find(|spec| self.built_in(spec, SCREEN).is_some());
        root.map(|spec| subject.scope.subject(&spec.id))
    }

    /// The children of an entity of a file, in the order of the outline.
    pub fn children_of(&self, parent: &EditSubject) -> Vec<EditSubject> {
        let specs = self.specs(&parent.scope);
        let subject = |spec: &EntitySpec| parent.scope.subject(&spec.id);
        match (&specs, specs.get(&parent.id)) {
            (ScopeSpecs::OfWorld(world), Some(spec)) => world.children_of(spec).map(subject).collect(),
            _ => specs.values().filter(|spec| spec.parent.as_ref() == Some(&parent.id)).map(|it| subject(it)).collect(),
        }
    }
}
