//! A game's state for the outside: as a hash to compare, and as JSON to read.

use serde_json::{Value as Json, json};
use weft_content::{EntitySpec, GAME_ID};
use weft_data::schema::{Record, Value};
use xxhash_rust::xxh3::Xxh3;

use crate::Game;
use crate::ids::{hide_generated, visit_ids};
use crate::memory::Memory;
use crate::scene::Scene;
use crate::spawn::{Captured, unbound};

impl Game {
    /// Covers the tick, the random state, the stack, pending messages, what worlds remember, and each entity's id,
    /// parent, tags and fields. Hashes compare within one version of the engine.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher(Xxh3::new());
        [self.tick, self.shared.played, self.shared.random.0, self.stack().len() as u64]
            .into_iter()
            .for_each(|number| hasher.number(number));
        self.scenes().for_each(|scene| hasher.scene(scene));
        hasher.memory(&self.shared.memory);
        hasher.0.digest()
    }

    /// The top world with every field resolved, in the form of `weft-player --dump`.
    pub fn dump(&self) -> Json {
        let world = &self.top.world;
        let components = |spec: &EntitySpec| {
            Json::Object(spec.components.iter().map(|(name, record)| (name.to_string(), record.to_json())).collect())
        };
        let capture = |entity| {
            let mut spec = Captured::new(world, entity).spec;
            visit_ids(&mut spec, &mut hide_generated);
            spec
        };
        let game = world.find(GAME_ID);
        let entities = world.entities().filter(|&entity| Some(entity) != game && !self.has_ended).map(|entity| {
            let spec = capture(entity);
            let tags: Vec<&str> = spec.tags.iter().map(AsRef::as_ref).collect();
            json!({ "id": spec.id.as_str(), "type": spec.type_name.as_deref(), "tags": tags, "parent": spec.parent.as_deref(), "components": components(&spec) })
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

/// Writes lengths and little-endian numbers itself, so that every platform agrees.
struct StateHasher(Xxh3);

impl StateHasher {
    fn scene(&mut self, scene: &Scene) {
        let world = &scene.world;
        self.text(&scene.state.name);
        scene.messages.queue.iter().for_each(|envelope| self.value(&unbound(world, envelope)));
        scene
            .messages
            .delayed
            .iter()
            .filter(|((to, _), _)| world.contains(*to))
            .for_each(|(_, delayed)| self.value(&unbound(world, delayed)));
        for (to, message) in scene.state.systems.iter().flat_map(|system| &system.inbox) {
            self.value(&unbound(world, &Some(*to)));
            self.value(&unbound(world, message));
        }
        self.number(world.entity_count() as u64);
        for spec in world.entities().map(|entity| Captured::new(world, entity).spec) {
            self.text(&spec.id);
            self.text(spec.parent.as_deref().unwrap_or_default());
            self.number(spec.tags.len() as u64);
            spec.tags.iter().for_each(|tag| self.text(tag));
            self.number(spec.components.len() as u64);
            for (name, record) in &spec.components {
                self.text(name);
                self.record(record);
            }
        }
    }

    fn memory(&mut self, memory: &Memory) {
        for (world, remembered) in memory {
            self.text(world);
            self.number(remembered.len() as u64);
            for (id, fields) in remembered {
                self.text(id);
                self.value(&fields.clone().map_or(Value::Null, Value::Record));
            }
        }
    }

    fn number(&mut self, number: u64) {
        self.0.update(&number.to_le_bytes());
    }

    /// Adding zero makes -0 into 0, which a saved game cannot tell apart.
    fn float(&mut self, number: f32) {
        self.number((number + 0.0).to_bits().into());
    }

    fn text(&mut self, text: &str) {
        self.number(text.len() as u64);
        self.0.update(text.as_bytes());
    }

    fn record(&mut self, record: &Record) {
        self.number(record.iter().count() as u64);
        for (name, value) in record.iter() {
            self.text(name);
            self.value(value);
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null | Value::Entity(_) => self.number(u64::MAX),
            Value::Bool(value) => self.number((*value).into()),
            Value::Int(number) => self.number(number.cast_unsigned()),
            Value::Float(number) => self.float(*number),
            Value::Text(text) | Value::Link(text) => self.text(text),
            Value::Vec2(vector) => vector.to_array().into_iter().for_each(|part| self.float(part)),
            Value::Color(color) => self.0.update(&color.0),
            Value::List(items) => {
                self.number(items.len() as u64);
                items.iter().for_each(|item| self.value(item));
            }
            Value::Record(record) => self.record(record),
            Value::Cells(cells) => cells.iter().for_each(|(cell, tile)| {
                [cell.x.cast_unsigned(), cell.y.cast_unsigned(), tile.bits()]
                    .iter()
                    .for_each(|part| self.0.update(&part.to_le_bytes()));
            }),
        }
    }
}
