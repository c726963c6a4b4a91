//! What an entity inherits from its ancestors when it is drawn: transform, visibility, opacity and flashes.

use glam::{Affine2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Blend, Item, Primitive, Rect};
use weft_data::ecs::{BitSet, World};
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use crate::logic::Health;
use crate::ui::{Screen, is_kept_off_menu, screen_transform};
use crate::visual::{Flash, Parallax, inherited_opacity};

/// How one entity is drawn in this frame.
pub(crate) struct Appearance {
    entity: Entity,
    /// From the entity's frame to the world, or to the view if the entity is on the screen.
    pub placement: Affine2,
    pub blend: Blend,
    is_on_screen: bool,
    opacity: f32,
    glow: Color,
}

/// The entities for which [`Appearance::plain`] is not enough.
pub(crate) fn entities_with_inherited_appearance(world: &World, out_of_view: &BitSet) -> BitSet {
    let mut special = world
        .with_parents()
        .or(&world.holders_of::<Flash>())
        .or(&world.holders_of::<Screen>())
        .or(&world.holders_of::<Parallax>());
    // `for_each` is faster than `for` over a query's pages.
    world.iter_except::<&Health>(out_of_view).for_each(|(entity, health)| {
        if health.is_blinked_out() {
            special.insert(entity.index);
        }
    });
    special
}

impl Appearance {
    /// The appearance of an entity that inherits nothing. Large crowds take this path, so it makes no look-ups.
    #[inline]
    pub fn plain(entity: Entity, pose: Transform) -> Self {
        Self {
            entity,
            placement: pose.affine(),
            blend: Blend::Normal,
            is_on_screen: false,
            opacity: 1.0,
            glow: Color::CLEAR,
        }
    }

    /// Resolves all that the entity inherits. `None` if an ancestor is hidden, or stays off this menu.
    pub fn of(context: &RenderContext<'_>, entity: Entity) -> Option<Self> {
        let world = context.world;
        let is_blinked_out =
            world.lineage(entity).any(|above| world.get::<Health>(above).is_some_and(Health::is_blinked_out));
        let opacity = inherited_opacity(world, entity)? * if is_blinked_out { 0.25 } else { 1.0 };
        let glow = world.lineage(entity).find_map(|above| world.get::<Flash>(above)).map_or(Color::CLEAR, Flash::glow);
        let on_screen = screen_transform(world, entity, context.view(), |above| context.local_pose(above));
        if on_screen.is_some() && is_kept_off_menu(world, entity, context.content, context.world_name()) {
            return None;
        }
        let mut pose = on_screen.unwrap_or_else(|| context.pose(entity));
        if on_screen.is_none()
            && let Some(parallax) = world.lineage(entity).find_map(|above| world.get::<Parallax>(above))
        {
            pose.position += parallax.shift(context);
        }
        Some(Self {
            entity,
            placement: pose.affine(),
            blend: Blend::Normal,
            is_on_screen: on_screen.is_some(),
            opacity,
            glow,
        })
    }

    /// View pixels for each unit of the coordinates that `placement` leads to.
    pub fn zoom(&self, context: &RenderContext<'_>) -> f32 {
        if self.is_on_screen { 1.0 } else { context.zoom() }
    }

    /// The visible area, in the coordinates that `placement` leads to.
    pub fn visible(&self, context: &RenderContext<'_>) -> Rect {
        if self.is_on_screen { Rect { min: Vec2::ZERO, max: context.view() } } else { context.visible() }
    }

    #[inline]
    pub fn draw(&self, context: &mut RenderContext<'_>, layer: i64, color: Color, primitive: Primitive) {
        let item = self.item(color, primitive);
        if self.is_on_screen {
            context.draw_on_screen(self.entity, layer, item)
        } else {
            context.draw(self.entity, layer, item)
        }
    }

    /// As [`Appearance::draw`], for a part of the entity that stands at a `y` of its own.
    pub fn draw_at_y(&self, context: &mut RenderContext<'_>, layer: i64, y: f32, color: Color, primitive: Primitive) {
        if self.is_on_screen {
            self.draw(context, layer, color, primitive);
        } else {
            context.draw_at_y(self.entity, layer, y, self.item(color, primitive));
        }
    }

    #[inline]
    fn item(&self, color: Color, primitive: Primitive) -> Item {
        let color = if self.opacity == 1.0 { color } else { color.faded(self.opacity) };
        Item { glow: self.glow, blend: self.blend, ..Item::new(self.placement, color, primitive) }
    }
}
