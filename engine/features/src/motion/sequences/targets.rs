//! Finds the entities that a sequence names.

use weft_content::GAME_ID;
use weft_data::ecs::World;
use weft_data::motion::TrackTarget;
use weft_data::schema::{Entity, Value};
use weft_sim::FieldPath;

use super::sequencer::Sequencer;
use crate::movement::heroes::hero_of_seat;

/// The entity that `target` means in a sequence that `owner` plays.
pub fn track_target(world: &World, owner: Entity, target: &TrackTarget) -> Option<Entity> {
    let found = match target {
        TrackTarget::This => Some(owner),
        TrackTarget::Parent => world.parent(owner),
        TrackTarget::Hero => hero_of_seat(world, world.seat_of(owner)).or_else(|| hero_of_seat(world, 0)),
        TrackTarget::Camera => camera_of_seat(world, world.seat_of(owner)),
        TrackTarget::Game => world.find(GAME_ID),
        TrackTarget::Child(path) => child_at(world, owner, path),
        TrackTarget::Link(path) => match FieldPath::parse(path).ok()?.read(world, owner)? {
            Value::Entity(linked) => Some(linked),
            _ => None,
        },
        TrackTarget::Actor(role) => {
            world.get::<Sequencer>(owner)?.actors.iter().find(|actor| actor.role == *role)?.entity
        }
        TrackTarget::Id(id) => world.find(id),
    };
    found.filter(|&entity| world.contains(entity))
}

/// The target that means `entity` for `owner`, and would serve the most other owners. `None` if nothing names it, as
/// for an entity with no id of its own.
pub fn target_for(world: &World, owner: Entity, entity: Entity) -> Option<TrackTarget> {
    let (id, own_id) = (world.id(entity)?, world.id(owner)?);
    let mut candidates = vec![TrackTarget::This];
    if let Some(path) = id.strip_prefix(own_id.as_str()).and_then(|rest| rest.strip_prefix('/')) {
        candidates.push(TrackTarget::Child(path.into()));
    }
    if let Some(sequencer) = world.get::<Sequencer>(owner) {
        candidates.extend(sequencer.actors.iter().map(|actor| TrackTarget::Actor(actor.role.clone())));
    }
    candidates.extend([TrackTarget::Parent, TrackTarget::Game, TrackTarget::Hero]);
    if !id.starts_with(['@', '~']) {
        candidates.push(TrackTarget::Id(id));
    }
    candidates.push(TrackTarget::Camera);
    candidates.into_iter().find(|target| track_target(world, owner, target) == Some(entity))
}

fn child_at(world: &World, owner: Entity, path: &str) -> Option<Entity> {
    world.find(&format!("{}/{path}", world.id(owner)?))
}

/// By name, since `visual` is a later folder.
fn camera_of_seat(world: &World, seat: u8) -> Option<Entity> {
    let holders = world.holders_of_column(world.column_id("camera")?);
    let enabled = holders
        .iter()
        .filter_map(|index| world.entity_at(index))
        .filter(|&camera| world.field(camera, "camera", "enabled") != Some(Value::Bool(false)));
    enabled.min_by_key(|&camera| world.seat_of(camera) != seat)
}

/// Turns each link in a key's value into an entity. `.` is the owner, and `./lid` its child.
pub(in crate::motion) fn bind_links(world: &World, owner: Entity, value: &mut Value) {
    value.visit_references(&mut |reference| {
        if let Value::Link(id) = reference
            && let Some(rest) = id.strip_prefix('.')
        {
            *id = format!("{}{rest}", world.id(owner).unwrap_or_default()).into();
        }
        world.bind(reference);
    });
}
