//! Where a part of the interface is in the view.

use glam::Vec2;
use weft_content::Content;
use weft_data::components::Transform;
use weft_data::draw::{Arrangement, Rect, ViewPose};
use weft_data::ecs::World;
use weft_data::schema::Entity;

use crate::ui::layout::fitted_sprite;
use crate::ui::screen::screen_transform;
use crate::ui::widgets::{Bar, Button};
use crate::visual::{Sprite, seat_viewpoint};

/// The area of what has no size, sprite or box.
const DEFAULT_SIZE: Vec2 = Vec2::new(96.0, 24.0);

/// A rectangle, its pose, and the viewpoint from which that is seen.
pub(super) struct HitArea {
    pub local: Rect,
    /// In the world, or in the view for what is on the screen.
    pub pose: Transform,
    viewpoint: ViewPose,
    view: Vec2,
}

/// What the pointer hits of an entity, in its own frame.
pub(crate) fn local_area(world: &World, content: &Content, arrangement: &Arrangement, entity: Entity) -> Rect {
    let sprite = world.get::<Sprite>(entity).map(|sprite| (sprite, sprite.area(world, content, entity)));
    let size = world.get::<Button>(entity).map_or(Vec2::ZERO, |button| button.size);
    match (arrangement.get(entity), sprite) {
        (Some(found), Some((sprite, natural))) if size == Vec2::ZERO => {
            fitted_sprite(world, entity, sprite, natural, found)
        }
        (Some(found), _) => Rect::centered(Vec2::ZERO, found.size),
        _ if size != Vec2::ZERO => Rect::centered(Vec2::ZERO, size),
        (None, Some((_, natural))) => natural,
        (None, None) => world
            .get::<Bar>(entity)
            .map_or(Rect::centered(Vec2::ZERO, DEFAULT_SIZE), |bar| Rect::centered(bar.offset, bar.size)),
    }
}

impl HitArea {
    pub fn of(world: &World, content: &Content, arrangement: &Arrangement, view: Vec2, entity: Entity) -> Self {
        let shown = |above| Some(arrangement.placed(above, *world.get::<Transform>(above)?));
        let (pose, viewpoint) = match screen_transform(world, entity, view, shown) {
            Some(pose) => (pose, ViewPose::identity(view)),
            None => {
                let pose = world.lineage(entity).filter_map(shown).reduce(|inner, outer| outer.then(&inner));
                (pose.unwrap_or_default(), seat_viewpoint(world, content, view, world.seat_of(entity)))
            }
        };
        Self { local: local_area(world, content, arrangement, entity), pose, viewpoint, view }
    }

    fn rect(&self) -> Rect {
        self.local.placed(self.pose.affine())
    }

    /// In the view.
    pub fn center(&self) -> Vec2 {
        self.viewpoint.to_view(self.rect().center(), self.view)
    }

    /// The box around it in the view.
    pub fn in_view(&self) -> Rect {
        Rect::around(self.rect().corners().map(|corner| self.viewpoint.to_view(corner, self.view)))
    }

    /// A point of the view, where `pose` is measured.
    pub fn beside_pose(&self, point: Vec2) -> Vec2 {
        self.viewpoint.to_world(point, self.view)
    }

    /// A point of the view, in the entity's frame.
    pub fn to_local(&self, point: Vec2) -> Vec2 {
        self.pose.unapply(self.beside_pose(point))
    }

    pub fn contains(&self, pointer: Vec2) -> bool {
        self.rect().contains(self.beside_pose(pointer))
    }
}
