//! The basic methods of a context: the content, resources, time, spawning and sounds.

use std::sync::Arc;

use glam::Vec2;
use weft_content::{Content, Diagnostic, GAME_ID};
use weft_data::components::Transform;
use weft_data::draw::Sound;
use weft_data::ecs::Storable;
use weft_data::schema::{Component, Entity, Name, Value};

use crate::entities::spawn::instantiate;
use crate::messages::message::Message;
use crate::plugins::resources::Resources;
use crate::plugins::types::Context;

impl<'a> Context<'a> {
    /// The project.
    #[inline]
    pub fn content(&self) -> &'a Content {
        self.program
    }

    /// The name of the running world.
    pub fn world_name(&self) -> &Name {
        &self.scene.name
    }

    /// The entity that outlives every world.
    #[inline]
    pub fn game(&self) -> Option<Entity> {
        self.world.find(GAME_ID)
    }

    /// A system's settings in this world.
    pub fn settings<S: Component>(&self) -> S {
        self.scene.settings()
    }

    /// Whether this world runs the system of this name.
    pub fn is_system_enabled(&self, name: &str) -> bool {
        let mut systems = self.program.plugins.registry.systems.iter().zip(&self.scene.systems);
        systems.any(|(system, state)| system.schema.name == name && state.enabled)
    }

    /// Takes the messages that the running system listens to, and that reached an entity since its last update.
    pub fn inbox(&mut self) -> Vec<(Entity, Message)> {
        std::mem::take(&mut self.inbox)
    }

    /// Lends this world's resource `T`, which starts as its default. Snapshots keep it, and hashes do not cover it.
    /// Saved games hold it only if its system declares it with
    /// [`SystemSetup::saved_resource`](crate::SystemSetup::saved_resource).
    ///
    /// `work` must not ask for the same `T` again. That inner call gets a default, and is reported as an error.
    pub fn with_resource<T: Storable, R>(&mut self, work: impl FnOnce(&mut Self, &mut T) -> R) -> R {
        let mut resource = self.scene.resources.take::<T>();
        let result = work(self, Arc::make_mut(&mut resource));
        if self.scene.resources.get::<T>().is_some() {
            let name = std::any::type_name::<T>();
            let text = format!("`with_resource` for `{name}` ran inside itself, so the inner call's changes are lost");
            self.outbox.report(Diagnostic::error("plugin", text));
        }
        self.scene.resources.put(resource);
        result
    }

    /// This world's resources, to read one without creating it.
    #[inline]
    pub fn resources(&self) -> &Resources {
        &self.scene.resources
    }

    /// This world's resources, for code that cannot run inside [`Context::with_resource`].
    #[inline]
    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.scene.resources
    }

    /// The travellers that arrived since the last tick, with their children.
    #[inline]
    pub fn newcomers(&self) -> &[Entity] {
        &self.scene.newcomers
    }

    /// Makes an instance of a type, with its children. Each gets `start` when the queue is next drained.
    /// The error is the text of a [`CreateError`](crate::CreateError).
    pub fn create(&mut self, type_name: &str, position: Vec2) -> Result<Entity, String> {
        let entity = instantiate(self.world, self.program, type_name, position)?;
        self.send_start(self.world.subtree(entity), &Message::new("start"));
        Ok(entity)
    }

    /// Queues the message `start` for those of the entities that listen for it. Use it after
    /// [`instantiate`].
    pub fn send_start(&mut self, entities: impl IntoIterator<Item = Entity>, start: &Message) {
        for entity in entities {
            if self.has_listener(entity, "start") {
                self.messages.send(entity, start.clone());
            }
        }
    }

    /// Works out an expression in the language of scripts, as a handler of `entity` would for this message. If it fails,
    /// it has had no effect, and the error says why.
    pub fn evaluate(&mut self, expression: &str, entity: Entity, message: &mut Message) -> Result<Value, String> {
        let program = self.program;
        program.evaluate.as_ref().ok_or("this program has no script compiler")?(self, expression, entity, message)
    }

    /// Plays a sound, if the host has audio. In a handler it comes from the handler's entity.
    pub fn play(&mut self, sound: Sound) {
        match self.running_handler {
            Some((_, entity)) => self.play_from(entity, sound, None),
            None => self.outbox.queue_sound(sound, Vec::new()),
        }
    }

    /// Plays a sound that an entity makes. It has the entity's position if it has a range: `range`, or else its cue's.
    pub fn play_from(&mut self, entity: Entity, mut sound: Sound, range: Option<f32>) {
        let emitter: Vec<_> = self.world.lineage(entity).collect();
        if let Sound::Effect { path, volume, pitch } = &sound
            && let speed = self.sound_speed_of(entity)
            && speed != 1.0
        {
            sound = Sound::effect(path, *volume, pitch * speed);
        }
        if let Sound::Effect { path, .. } = &sound
            && let Some(range) = range.or_else(|| Some(self.program.sound_cue(path)?.range))
            && emitter.iter().any(|above| self.world.has::<Transform>(*above))
        {
            sound = sound.at(&self.scene.name, self.world.global_transform(entity).position, range);
        }
        self.outbox.queue_sound(sound, emitter);
    }
}
