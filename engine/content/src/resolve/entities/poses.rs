//! Where entities are authored, in the coordinates of their world.

use weft_data::components::Transform;
use weft_data::schema::{Component as _, NameMap};

use super::map::EntityMap;
use super::spec::EntitySpec;

/// Finds global transforms. It remembers those of parents, so a long chain of them takes linear time.
pub struct AuthoredPoses<'a> {
    entities: &'a EntityMap,
    of_parents: NameMap<Transform>,
}

impl<'a> AuthoredPoses<'a> {
    /// A finder that knows no transform yet.
    pub fn new(entities: &'a EntityMap) -> Self {
        Self { entities, of_parents: NameMap::default() }
    }

    /// The global transform of one of the entities.
    pub fn of(&mut self, spec: &EntitySpec) -> Transform {
        let within = |outer: Transform, spec: &EntitySpec| {
            spec.component(Transform::NAME).map_or(outer, |local| outer.then(&Transform::from_record(local)))
        };
        let mut pose = Transform::default();
        let mut unknown = Vec::new();
        let mut next = spec.parent.as_ref();
        while let Some(parent) = next.and_then(|id| self.entities.get(id)) {
            if let Some(known) = self.of_parents.get(&parent.id) {
                pose = *known;
                break;
            }
            unknown.push(parent);
            next = parent.parent.as_ref();
        }
        for parent in unknown.into_iter().rev() {
            pose = within(pose, parent);
            self.of_parents.insert(parent.id.clone(), pose);
        }
        within(pose, spec)
    }
}
