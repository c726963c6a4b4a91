//! A scope with some fields at other values than its files have, as the preview of a sequence shows it.

use std::sync::{Arc, Mutex};

use weft_engine::content::{EntitySpec, WorldSpec};
use weft_engine::prelude::*;

use super::Model;
use super::specs::ScopeSpecs;
use super::subject::EditScope;

/// The whole value of one field of one entity.
pub struct PosedField {
    pub id: Name,
    pub component: Name,
    pub field: Name,
    pub value: Value,
}

/// The posed fields of a scope.
pub struct ScopePose {
    pub scope: EditScope,
    pub fields: Vec<PosedField>,
    /// The documents, with those values in the scope's entities. It is for showing, and no edit starts from it.
    pub model: Arc<Model>,
}

impl Model {
    /// The game of a world before its first tick, or a preview of any other scope.
    pub fn game_at_rest(&self, scope: &EditScope) -> Game {
        let of_world = match scope {
            EditScope::World(name) => Game::new(&self.program, &Start::in_world(name)).ok(),
            _ => None,
        };
        of_world.unwrap_or_else(|| Game::preview(&self.program, self.specs(scope).values().map(AsRef::as_ref)))
    }

    /// Poses a scope. The cost goes with the number of fields, not with the size of the world.
    pub fn pose(&self, scope: &EditScope, fields: Vec<PosedField>) -> ScopePose {
        let rest = self.specs(scope);
        let mut entities = (*rest).clone();
        for posed in &fields {
            let Some(mut spec) = entities.get(&posed.id).map(|spec| EntitySpec::clone(spec)) else { continue };
            let serves = |name: &Name| self.schemas.get(name).is_some_and(|schema| schema.serves_as(&posed.component));
            if let Some((_, record)) = spec.components.iter_mut().find(|(name, _)| serves(name)) {
                record.set(&posed.field, posed.value.clone());
            }
            entities.replace(Arc::new(spec));
        }
        let specs = match rest {
            ScopeSpecs::OfWorld(world) => {
                let mut world = WorldSpec::clone(&world);
                world.entities = entities;
                ScopeSpecs::OfWorld(Arc::new(world))
            }
            _ => ScopeSpecs::Flattened(entities),
        };
        let model = Self {
            files: self.files.clone(),
            program: self.program.clone(),
            specs: Mutex::new([(scope.clone(), specs)].into()),
            variants: Mutex::default(),
            namesakes: self.namesakes.clone(),
        };
        ScopePose { scope: scope.clone(), fields, model: Arc::new(model) }
    }
}
