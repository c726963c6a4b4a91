//! The top world's live entities in a readable form, for tools.

use serde_json::{Value as Json, json};
use weft_content::{EntitySpec, GAME_ID};
use weft_data::ecs::World;
use weft_data::schema::{Entity, Value};

use super::state::Game;
use crate::entities::captured::CapturedEntity;
use crate::entities::ids::{hide_generated, visit_ids};

/// A live entity in authored form, with its current values and its links as ids.
pub fn live_spec(world: &World, entity: Entity) -> EntitySpec {
    let mut spec = CapturedEntity::new(world, entity).spec;
    visit_ids(&mut spec, &mut hide_generated);
    for (_, record) in &mut spec.components {
        record.visit_references(&mut |link| {
            if matches!(link, Value::Link(id) if id.is_empty()) {
                *link = Value::Null;
            }
        });
    }
    spec
}

impl Game {
    /// The [`live_spec`] of an entity of the top world.
    pub fn entity_spec(&self, entity: Entity) -> EntitySpec {
        live_spec(&self.top.world, entity)
    }

    /// The top world with every field resolved, in the form of `weft-player --dump`.
    pub fn dump(&self) -> Json {
        let world = &self.top.world;
        let components = |spec: &EntitySpec| {
            Json::Object(spec.components.iter().map(|(name, record)| (name.to_string(), record.to_json())).collect())
        };
        let capture = |entity| {
            let mut spec = CapturedEntity::new(world, entity).spec;
            visit_ids(&mut spec, &mut hide_generated);
            spec
        };
        let game = world.find(GAME_ID);
        let entities = world.entities().filter(|&entity| Some(entity) != game && !self.has_ended).map(|entity| {
            let spec = capture(entity);
            let tags: Vec<&str> = spec.tags.iter().map(AsRef::as_ref).collect();
            json!({
                "id": spec.id.as_str(),
                "type": spec.type_name.as_deref(),
                "tags": tags,
                "parent": spec.parent.as_deref(),
                "components": components(&spec),
            })
        });
        json!({
            "tick": self.tick,
            "hash": format!("{:016x}", self.hash()),
            "stack": self.stack().into_iter().map(AsRef::as_ref).collect::<Vec<&str>>(),
            "game": game.map_or_else(|| json!({}), |game| components(&capture(game))),
            "entities": entities.collect::<Vec<_>>(),
        })
    }
}
