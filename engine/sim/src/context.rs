//! What a system or handler can reach during a tick.

use std::sync::Arc;

use glam::Vec2;
use weft_content::{Content, GAME_ID, suggestion};
use weft_data::components::Transform;
use weft_data::draw::{Rect, Sound};
use weft_data::ecs::{Commands, Storable, World};
use weft_data::schema::{Component, Entity, Name, Record};

use crate::message::steps_in;
use crate::resources::Resources;
use crate::scene::SceneState;
use crate::seats::Inputs;
use crate::spawn::{Home, spawn_specs};
use crate::stack::{Requests, WorldChange};
use crate::{
    Input, Message, Messages, Outbox, Probe, Program, Random, RayHit, SaveRequest, Sighting, Slots, SpatialIndex,
};

/// The running world and the means to change it. The public fields can be borrowed apart, so that a query's
/// closure can send messages and queue commands.
pub struct Context<'a> {
    /// The top world's entities.
    pub world: &'a mut World,
    /// Applied when the system, or the message in hand, is done.
    pub commands: Commands,
    /// Delivered when the system, or the message in hand, is done.
    pub messages: &'a mut Messages,
    /// The input of seat 0; [`Context::input_of`] gives an entity's own.
    pub input: &'a Input,
    /// The game's random numbers.
    pub random: &'a mut Random,
    /// The seconds that this update covers.
    pub dt: f32,
    pub inputs: &'a Inputs,
    pub(crate) played: u64,
    /// The game only shows a host's.
    pub is_replica: bool,
    /// The entity whose handler is running.
    pub(crate) subject: Option<Entity>,
    pub program: &'a Arc<Program>,
    pub(crate) scene: &'a mut SceneState,
    pub(crate) requests: &'a mut Requests,
    pub outbox: &'a mut Outbox,
    pub(crate) probe: Option<&'a dyn Probe>,
    pub(crate) inbox: Vec<(Entity, Message)>,
}

impl<'a> Context<'a> {
    /// The project.
    pub fn content(&self) -> &'a Content {
        self.program
    }

    /// The name of the running world.
    pub fn world_name(&self) -> &Name {
        &self.scene.name
    }

    /// The entity that outlives every world.
    pub fn game(&self) -> Option<Entity> {
        self.world.find(GAME_ID)
    }

    /// A system's settings in this world.
    pub fn settings<S: Component>(&self) -> S {
        self.scene.settings()
    }

    /// The messages that the running system listens to and that reached an entity since its last update, each once.
    pub fn inbox(&mut self) -> Vec<(Entity, Message)> {
        std::mem::take(&mut self.inbox)
    }

    /// Lends this world's `T`, which starts as its default. Snapshots keep it, but hashes and saves do not:
    /// what matters to the game belongs in a component.
    pub fn with_resource<T: Storable, R>(&mut self, work: impl FnOnce(&mut Self, &mut T) -> R) -> R {
        let mut resource = self.scene.resources.take::<T>();
        let result = work(self, Arc::make_mut(&mut resource));
        self.scene.resources.put(resource);
        result
    }

    pub(crate) fn show(&self, sighting: Sighting<'_>) {
        if let Some(probe) = self.probe {
            probe.see(self.world, sighting);
        }
    }

    pub fn resources(&self) -> &Resources {
        &self.scene.resources
    }

    pub fn resources_mut(&mut self) -> &mut Resources {
        &mut self.scene.resources
    }

    /// The first solid collider between two points or, given a tag, the first collider of any kind that has it.
    pub fn raycast(&self, from: Vec2, to: Vec2, tag: Option<&str>) -> Option<RayHit> {
        self.spatial_index()?.raycast(self.world, from, to, tag)
    }

    /// The entities whose colliders overlap a box, by ascending index.
    pub fn in_box(&self, area: Rect) -> Vec<Entity> {
        self.spatial_index().map(|index| index.in_box(self.world, area)).unwrap_or_default()
    }

    /// The entities whose colliders overlap a circle, by ascending index.
    pub fn in_circle(&self, center: Vec2, radius: f32) -> Vec<Entity> {
        self.spatial_index().map(|index| index.in_circle(self.world, center, radius)).unwrap_or_default()
    }

    fn spatial_index(&self) -> Option<&dyn SpatialIndex> {
        self.program.engine.registry.spatial_index?(&self.scene.resources)
    }

    /// Travellers that arrived since the last tick.
    pub fn newcomers(&self) -> &[Entity] {
        &self.scene.newcomers
    }

    /// Makes an instance of a type, with its children. Each gets `start` when the queue is next drained.
    pub fn create(&mut self, type_name: &str, position: Vec2) -> Result<Entity, String> {
        let entity = create(self.world, self.program, type_name, position)?;
        self.start(self.world.subtree(entity), &Message::new("start"));
        Ok(entity)
    }

    /// Asks for another world at the tick's end. The first request of a tick wins.
    pub fn change_world(&mut self, change: WorldChange) {
        self.requests.change.get_or_insert(change);
    }

    /// Asks the host to save or load after this tick. Fails if the slot's name is not a plain one.
    pub fn request(&mut self, request: SaveRequest) -> Result<(), String> {
        SaveRequest::check_slot(request.slot())?;
        if !self.requests.saves.contains(&request) {
            self.requests.saves.push(request);
        }
        Ok(())
    }

    /// The slots that hold a saved game, in the order of their names.
    pub fn saved_slots(&self) -> impl Iterator<Item = &Name> {
        self.requests.slots.keys()
    }

    /// All slots that hold a saved game, as a snapshot that outlives this borrow.
    pub fn slots(&self) -> Arc<Slots> {
        self.requests.slots.clone()
    }

    /// What a slot was saved with, if it holds a game.
    pub fn save_info(&self, slot: &str) -> Option<&Record> {
        self.requests.slots.get(slot).map(|slot| &slot.info)
    }

    /// The seconds that have been played since the game was last new, over all saves and loads.
    pub fn play_time(&self) -> f64 {
        self.played as f64 / f64::from(self.program.game.tick_rate)
    }

    /// Plays a sound, if anyone listens.
    pub fn play(&mut self, sound: Sound) {
        self.outbox.play(sound, self.subject.into_iter().flat_map(|subject| self.world.lineage(subject)).collect());
    }

    /// How many updates of the running system cover `seconds`. Counting these is exact, where adding up `dt` is not.
    pub fn updates_in(&self, seconds: f32) -> i64 {
        steps_in(seconds, self.dt)
    }

    /// [`Context::updates_in`] for use inside a query.
    pub fn update_counter(&self) -> impl Fn(f32) -> i64 + use<> {
        let dt = self.dt;
        move |seconds| steps_in(seconds, dt)
    }

    /// Tells the designer of a fault that involves `entity`. The game goes on.
    pub fn report(&mut self, entity: Entity, text: impl AsRef<str>) {
        let id = self.world.id(entity).unwrap_or_default();
        let origin = self.world.get::<crate::Origin>(entity);
        let made_from = origin.and_then(|origin| origin.type_name.as_ref()).filter(|_| id.starts_with('~'));
        let diagnostic = match made_from.and_then(|name| self.program.entity_type(name)?.files().first()) {
            Some(file) => weft_content::Diagnostic::error(file.path(), text.as_ref()),
            None => self.program.error_at(&self.scene.name, &id, format!("`{id}`: {}", text.as_ref())),
        };
        self.outbox.report(diagnostic);
    }

    pub fn start(&mut self, entities: impl IntoIterator<Item = Entity>, start: &Message) {
        for entity in entities {
            if self.is_heard(entity, "start") {
                self.messages.send(entity, start.clone());
            }
        }
    }
}

/// Makes an instance of a type and tells no one.
pub fn create(world: &mut World, content: &Content, type_name: &str, position: Vec2) -> Result<Entity, String> {
    /// Far more than a tick can serve, so only a runaway reaches it.
    const MOST_ENTITIES: usize = 2_000_000;
    let missing = || format!("there is no type `{type_name}`{}", suggestion(type_name, content.types.keys()));
    let blueprint = &content.entity_type(type_name).ok_or_else(missing)?.blueprint;
    if world.entity_count() >= MOST_ENTITIES {
        return Err(format!("a world cannot have more than {MOST_ENTITIES} entities"));
    }
    world.spawn_count += 1;
    let root = smol_str::format_smolstr!("~{}", world.spawn_count);
    let home = Home::Type(blueprint.type_name.clone().unwrap_or_default());
    let specs = blueprint.flatten(&root, None, &content.schemas);
    let entity = spawn_specs(world, specs.iter().enumerate().map(|(place, spec)| (spec, &home, place)))[0];
    let transform = world.get::<Transform>(entity).copied().unwrap_or_default();
    world.insert(entity, Transform { position, ..transform });
    Ok(entity)
}
