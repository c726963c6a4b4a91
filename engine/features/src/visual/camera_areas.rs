//! The parts of a world that steer a camera: its limits, and zones.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::Rect;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_derive::Component;
use weft_sim::Registry;

/// Keeps the view inside this box, in place of a camera's own bounds. Of several, the one nearest to the camera counts.
#[derive(Component, Clone)]
#[component(group = "Rooms", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct CameraLimits {
    /// What the view may show, around this entity. An axis that is 0 is free.
    #[field(default = Vec2::new(640.0, 360.0), min = 0.0, max = 1e9, unit = "px", hint = Size)]
    pub size: Vec2,
    /// When off, it limits nothing.
    #[field(default = true)]
    pub enabled: bool,
}

/// Changes the view while the entity that has the camera is inside this box. Of several, the smallest counts.
#[derive(Component, Clone)]
#[component(group = "Rooms", requires(Transform), sync = All)]
#[non_exhaustive]
pub struct CameraZone {
    /// The box, around this entity.
    #[field(default = Vec2::new(640.0, 360.0), min = 0.0, max = 1e9, unit = "px", hint = Size)]
    pub size: Vec2,
    /// The view stays inside the zone, or on its middle if the zone is smaller than the view.
    #[field(default = true)]
    pub confines: bool,
    /// A factor on the camera's zoom.
    #[field(default = 1.0, min = 0.01, max = 100.0)]
    pub zoom: f32,
    /// Added to the camera's offset.
    #[field(min = -1e6, max = 1e6, unit = "px")]
    pub offset: Vec2,
    /// About how long the view takes to glide in, and out again.
    #[field(default = 0.5, min = 0.0, unit = "s")]
    pub glide: f32,
    /// When off, it changes nothing.
    #[field(default = true)]
    pub enabled: bool,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<CameraLimits>();
    registry.component::<CameraZone>();
}

fn placed(world: &World, entity: Entity, size: Vec2) -> Rect {
    Rect::centered(Vec2::ZERO, size).placed(world.global_transform(entity).affine())
}

/// The box of the limits that are nearest to `position`.
pub(super) fn limits_near(world: &World, position: Vec2) -> Option<Rect> {
    let distance = |area: &Rect| position.max(area.min).min(area.max).distance_squared(position);
    let enabled = world.iter::<&CameraLimits>().filter(|(_, limits)| limits.enabled);
    let areas = enabled.map(|(entity, limits)| placed(world, entity, limits.size));
    areas.min_by(|one, other| distance(one).total_cmp(&distance(other)))
}

/// The smallest zone around `position`, with its box.
pub(super) fn zone_at(world: &World, position: Vec2) -> Option<(Entity, &CameraZone, Rect)> {
    let enabled = world.iter::<&CameraZone>().filter(|(_, zone)| zone.enabled);
    let areas = enabled.map(|(entity, zone)| (entity, zone, placed(world, entity, zone.size)));
    let around = areas.filter(|(.., area)| area.contains(position));
    around.min_by(|(.., one), (.., other)| one.size().element_product().total_cmp(&other.size().element_product()))
}

/// The point nearest to `center` from which a view of twice `half` stays inside `area`. An axis with no length is free.
pub(super) fn confined(center: Vec2, half: Vec2, area: Rect) -> Vec2 {
    let on_axis = |axis: usize| match (area.min[axis], area.max[axis]) {
        (min, max) if min >= max => center[axis],
        (min, max) if min + half[axis] >= max - half[axis] => f32::midpoint(min, max),
        (min, max) => center[axis].max(min + half[axis]).min(max - half[axis]),
    };
    Vec2::new(on_axis(0), on_axis(1))
}
