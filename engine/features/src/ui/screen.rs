//! Entities that are fixed in the view, such as a HUD.

use glam::Vec2;
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::ecs::World;
use weft_data::schema::Entity;
use weft_derive::{Component, Field};
use weft_sim::Registry;

use crate::logic::{heroes, is_authored_hero};

/// Places the entity and its children in the view, above the world.
#[derive(Component, Clone)]
#[component(group = "Basics", requires(Transform), sync = All)]
pub struct Screen {
    /// The point of the view from which its position is measured.
    pub anchor: ScreenAnchor,
    /// When off, it is hidden in each world that is a menu or has no hero.
    #[field(default = true, advanced)]
    pub in_menus: bool,
    /// When off, it is hidden while another world lies over its own, as suits a menu that opens another.
    #[field(default = true, advanced)]
    pub when_covered: bool,
}

/// In reading order, three to a row.
#[derive(Field, Clone, Copy)]
pub enum ScreenAnchor {
    TopLeft,
    Top,
    TopRight,
    Left,
    Center,
    Right,
    BottomLeft,
    Bottom,
    BottomRight,
}

pub(crate) fn plugin(registry: &mut Registry) {
    registry.component::<Screen>().ignores_clock();
}

/// The nearest entity at or above `entity` that has a `screen`, and its anchor point in view coordinates.
pub fn screen_origin(world: &World, entity: Entity, view: Vec2) -> Option<(Entity, Vec2)> {
    world.lineage(entity).find_map(|above| {
        let index = world.get::<Screen>(above)?.anchor as u8;
        Some((above, view * Vec2::new(f32::from(index % 3), f32::from(index / 3)) / 2.0))
    })
}

/// Whether the entity stays off menus, and the world `name` is one. A level whose own hero has died is no menu.
pub(crate) fn is_kept_off_menu(world: &World, entity: Entity, content: &Content, name: &str) -> bool {
    let is_authored_menu = || {
        let spec = content.worlds.get(name);
        spec.is_some_and(|spec| !spec.entities.values().any(|entity| is_authored_hero(entity, &content.schemas)))
    };
    world.lineage(entity).any(|above| world.get::<Screen>(above).is_some_and(|screen| !screen.in_menus))
        && (content.worlds.get(name).is_some_and(|spec| spec.menu) || heroes(world).is_empty() && is_authored_menu())
}

/// Whether the entity shows only while its world is the top one.
pub(crate) fn hides_when_covered(world: &World, entity: Entity) -> bool {
    world.lineage(entity).any(|above| world.get::<Screen>(above).is_some_and(|screen| !screen.when_covered))
}

/// The entity's transform in view coordinates, if it is on the screen. `local` gives each entity's own transform.
pub(crate) fn screen_transform(
    world: &World,
    entity: Entity,
    view: Vec2,
    local: impl Fn(Entity) -> Option<Transform>,
) -> Option<Transform> {
    let (root, origin) = screen_origin(world, entity, view)?;
    let locals = world.lineage(entity).take_while(|&above| Some(above) != world.parent(root)).filter_map(local);
    locals.chain([Transform::at(origin)]).reduce(|inner, outer| outer.then(&inner))
}
