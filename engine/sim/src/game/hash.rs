//! The hash of a game's state, by which playtests and tests compare runs.

use weft_data::schema::{Record, Value};
use xxhash_rust::xxh3::Xxh3;

use super::state::Game;
use crate::entities::captured::{CapturedEntity, to_unbound};
use crate::entities::persist::WorldMemory;
use crate::worlds::scene::Scene;

impl Game {
    /// A hash of the tick, the random state, the stack, pending messages, what worlds remember, and each entity's id,
    /// parent, tags and fields. Hashes are comparable only within one version of the engine.
    pub fn hash(&self) -> u64 {
        let mut hasher = StateHasher(Xxh3::new());
        for number in [self.tick, self.shared.played_ticks, self.shared.random.0, self.stack().len() as u64] {
            hasher.number(number);
        }
        hasher.skipped(self.shared.skipped_ticks);
        for scene in self.scenes() {
            hasher.scene(scene);
        }
        hasher.memory(&self.shared.memory);
        hasher.0.digest()
    }
}

/// Writes lengths and little-endian numbers itself, so that every platform agrees.
struct StateHasher(Xxh3);

impl StateHasher {
    fn scene(&mut self, scene: &Scene) {
        let world = &scene.world;
        self.text(&scene.state.name);
        self.skipped(scene.state.time.skipped_ticks);
        for envelope in &scene.messages.queue {
            self.value(&to_unbound(world, envelope));
        }
        for ((to, _), delayed) in &scene.messages.delayed {
            if world.contains(*to) {
                self.value(&to_unbound(world, delayed));
            }
        }
        for (to, message) in scene.state.systems.iter().flat_map(|system| &system.inbox) {
            self.value(&to_unbound(world, &Some(*to)));
            self.value(&to_unbound(world, message));
        }
        self.number(world.entity_count() as u64);
        for spec in world.entities().map(|entity| CapturedEntity::new(world, entity).spec) {
            self.text(&spec.id);
            self.text(spec.parent.as_deref().unwrap_or_default());
            self.number(spec.tags.len() as u64);
            for tag in &spec.tags {
                self.text(tag);
            }
            self.number(spec.components.len() as u64);
            for (name, record) in &spec.components {
                self.text(name);
                self.record(record);
            }
        }
    }

    fn memory(&mut self, memory: &WorldMemory) {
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

    fn skipped(&mut self, ticks: i64) {
        if ticks != 0 {
            self.number(ticks.cast_unsigned());
        }
    }

    /// Adding zero turns -0 into 0, since a saved game cannot tell them apart.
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
            Value::Vec2(vector) => {
                self.float(vector.x);
                self.float(vector.y);
            }
            Value::Color(color) => self.0.update(&color.0),
            Value::List(items) => {
                self.number(items.len() as u64);
                for item in items.iter() {
                    self.value(item);
                }
            }
            Value::Record(record) => self.record(record),
            Value::Cells(cells) => {
                for (cell, tile) in cells.iter() {
                    for part in [cell.x.cast_unsigned(), cell.y.cast_unsigned(), tile.bits()] {
                        self.0.update(&part.to_le_bytes());
                    }
                }
            }
        }
    }
}
