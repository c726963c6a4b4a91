//! The box that looks for a way, and which walls count for it.

use glam::Vec2;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::{Entity, Name};

use crate::physics::{Body, BodyKind, Collider, Platformer, Shape, Topdown};

/// The side of the box of an entity that has no collider. It is small, since nothing stops such an entity from
/// overlapping a wall, and its picture may be wider than a corridor.
const BODILESS_SIDE: f32 = 8.0;
/// A plain dynamic body jams in a gap of exactly its size, which a character slides through.
const RIGID_PLAY: f32 = 0.25;

/// What moves along a path: a box whose sides follow the axes.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct NavAgent {
    /// Width and height, up to [`NavAgent::MAX_SIDE`].
    pub size: Vec2,
    /// From the positions that a query takes and gives to the centre of the box.
    pub offset: Vec2,
    pub(super) filter: WallFilter,
    /// An entity is no wall to itself.
    pub(super) entity: Option<Entity>,
}

/// Collision layers, as a collider has them.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct WallFilter {
    pub layers: Vec<Name>,
    pub meets: Vec<Name>,
}

impl WallFilter {
    pub fn of(collider: &Collider) -> Self {
        Self { layers: collider.layers.clone(), meets: collider.meets.clone() }
    }

    /// Whether each accepts the other.
    pub fn collides_with(&self, other: &Self) -> bool {
        self.accepts(other) && other.accepts(self)
    }

    fn accepts(&self, other: &Self) -> bool {
        let is_on = |name: &Name| other.layers.contains(name) || other.layers.is_empty() && name == "default";
        self.meets.is_empty() || self.meets.iter().any(is_on)
    }
}

impl NavAgent {
    /// A larger agent counts as this large.
    pub const MAX_SIDE: f32 = 2048.0;

    /// An agent on the collision layer `default`.
    pub fn of_size(size: Vec2) -> Self {
        Self { size, ..Self::default() }
    }

    /// The box around the entity's solid collider, or else those of its children, or else its sensor.
    pub fn of(world: &World, entity: Entity) -> Self {
        let collider = |part| Some((part, world.get::<Collider>(part).filter(|collider| collider.enabled)?));
        let solid = |part| collider(part).filter(|(_, collider)| !collider.sensor);
        let mut parts = Vec::from_iter(solid(entity));
        if parts.is_empty() {
            let below = world.subtree(entity).into_iter().filter(|part| !world.is_generated(*part));
            parts.extend(below.filter_map(solid));
        }
        if parts.is_empty() {
            parts.extend(collider(entity));
        }
        let filter = parts.first().map(|(_, collider)| WallFilter::of(collider)).unwrap_or_default();
        let boxes = parts.into_iter().map(|(part, collider)| box_around(world, entity, part, collider));
        let area = boxes.reduce(Rect::union).filter(|area| area.size().is_finite());
        let area = area.unwrap_or(Rect::centered(Vec2::ZERO, Vec2::splat(BODILESS_SIDE)));
        let is_rigid = world.get::<Body>(entity).is_some_and(|body| body.kind == BodyKind::Dynamic)
            && !world.has::<Topdown>(entity)
            && !world.has::<Platformer>(entity);
        let play = if is_rigid { RIGID_PLAY } else { 0.0 };
        // Whole pixels let agents of nearly the same size share a search.
        Self { size: (area.size() - 0.01).ceil() + play, offset: area.center(), filter, entity: Some(entity) }
    }

    /// The same agent with another box, around its position.
    pub fn resized(self, size: Vec2) -> Self {
        Self { size, offset: Vec2::ZERO, ..self }
    }
}

/// The box around a collider, from the position of `entity`. For a turned shape it fits at any angle, so that an agent
/// keeps its path while it turns.
fn box_around(world: &World, entity: Entity, part: Entity, collider: &Collider) -> Rect {
    let mut pose = world.global_transform(part);
    pose.position -= world.global_transform(entity).position;
    let local = collider.rounded_box().map_or_else(|| Rect::around(collider.outline()), |(area, _)| area);
    let size = local.size() * pose.scale.abs();
    let side = match collider.shape {
        _ if pose.rotation % 90.0 == 0.0 => return local.placed(pose.affine()),
        Shape::Circle | Shape::Capsule => size.max_element(),
        Shape::Box | Shape::Polygon => size.length(),
    };
    Rect::centered(pose.apply(local.center()), Vec2::splat(side))
}
