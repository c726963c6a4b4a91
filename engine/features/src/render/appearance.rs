//! What an entity inherits from its ancestors when it is drawn: transform, visibility, opacity, flashes and effects.

use std::sync::Arc;

use glam::{Affine2, BVec2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Blend, Item, Look, Primitive, Rect};
use weft_data::ecs::BitSet;
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use super::effects::{Unlit, look_of};
use crate::logic::Health;
use crate::ui::{Screen, is_kept_off_menu, screen_transform};
use crate::visual::{Camera, Flash, Parallax, inherited_opacity};

/// How one entity is drawn in this frame.
pub(crate) struct Appearance {
    entity: Entity,
    /// From the entity's frame to the world, or to the view if the entity is on the screen.
    pub placement: Affine2,
    pub blend: Blend,
    is_on_screen: bool,
    opacity: f32,
    glow: Color,
    moves: BVec2,
    style: ItemStyle,
}

/// The effects that an entity has or inherits.
pub(crate) struct ItemStyle {
    is_lit: bool,
    look: Option<Arc<Look>>,
}

impl ItemStyle {
    const PLAIN: Self = Self { is_lit: true, look: None };

    /// `scroll` is the shift of its parallax, and `placement_of` gives the placement with which an entity is drawn.
    pub fn of(
        context: &RenderContext<'_>,
        entity: Entity,
        scroll: Vec2,
        placement_of: impl FnOnce(Entity) -> Affine2,
    ) -> Self {
        let world = context.world;
        let Some(look) = look_of(context, entity, scroll, placement_of) else { return Self::PLAIN };
        let unlit = look.owner.and_then(|owner| world.lineage(owner).find_map(|above| world.get::<Unlit>(above)));
        let is_needed = look.has_effects() || scroll != Vec2::ZERO;
        Self { is_lit: unlit.is_none_or(|unlit| !unlit.enabled), look: is_needed.then(|| Arc::new(look)) }
    }

    /// The style for tiles or particles.
    pub fn piecewise(mut self) -> Self {
        if let Some(look) = &mut self.look {
            Arc::make_mut(look).is_piecewise = true;
        }
        self
    }

    #[inline]
    pub fn applied(&self, item: Item) -> Item {
        Item { is_lit: self.is_lit, look: self.look.clone(), ..item }
    }
}

/// The entities for which [`Appearance::plain`] is not enough.
pub(crate) fn entities_with_inherited_appearance(context: &RenderContext<'_>, out_of_view: &BitSet) -> BitSet {
    let world = context.world;
    let mut special = world
        .with_parents()
        .or(&context.with_effects)
        .or(&world.holders_of::<Camera>())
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
    pub fn plain(entity: Entity, pose: Transform, moves: BVec2) -> Self {
        Self {
            entity,
            placement: pose.affine(),
            blend: Blend::Normal,
            is_on_screen: false,
            opacity: 1.0,
            glow: Color::CLEAR,
            moves,
            style: ItemStyle::PLAIN,
        }
    }

    /// Resolves all that the entity inherits. `None` if an ancestor is hidden, or stays off this menu.
    pub fn of(context: &RenderContext<'_>, entity: Entity) -> Option<Self> {
        let world = context.world;
        let is_blinked_out =
            world.lineage(entity).any(|above| world.get::<Health>(above).is_some_and(Health::is_blinked_out));
        let opacity = inherited_opacity(world, entity)? * if is_blinked_out { 0.25 } else { 1.0 };
        let glow = world.lineage(entity).find_map(|above| world.get::<Flash>(above)).map_or(Color::CLEAR, Flash::glow);
        let screen_pose = |entity| screen_transform(world, entity, context.view(), |above| context.local_pose(above));
        let on_screen = screen_pose(entity);
        let is_on_screen = on_screen.is_some();
        if is_on_screen && is_kept_off_menu(world, entity, context.content, context.world_name()) {
            return None;
        }
        let parallax = world.lineage(entity).find_map(|above| world.get::<Parallax>(above)).filter(|_| !is_on_screen);
        let scroll = parallax.map_or(Vec2::ZERO, |parallax| parallax.shift(context, entity));
        let placement_of = |entity, on_screen: Option<Transform>| {
            let pose = on_screen.unwrap_or_else(|| context.pose(entity));
            Transform { position: pose.position + scroll, ..pose }.affine()
        };
        // A frame at the end of a tick knows of no motion, but what carries the camera must stay still in the view.
        let moves = world.lineage(entity).fold(BVec2::FALSE, |moves, above| {
            moves
                | context
                    .moving_axes(above)
                    .unwrap_or_else(|| BVec2::splat(!context.is_observed() && world.has::<Camera>(above)))
        });
        let style = ItemStyle::of(context, entity, scroll, |owner| placement_of(owner, screen_pose(owner)));
        let placement = placement_of(entity, on_screen);
        Some(Self { entity, placement, blend: Blend::Normal, is_on_screen, opacity, glow, moves, style })
    }

    /// View pixels for each unit of the coordinates that `placement` leads to.
    pub fn zoom(&self, context: &RenderContext<'_>) -> f32 {
        if self.is_on_screen { 1.0 } else { context.zoom() }
    }

    /// The appearance for tiles.
    pub fn piecewise(self) -> Self {
        Self { style: self.style.piecewise(), ..self }
    }

    /// The visible area, in the coordinates that `placement` leads to.
    pub fn visible(&self, context: &RenderContext<'_>) -> Rect {
        let visible = if self.is_on_screen { Rect { min: Vec2::ZERO, max: context.view() } } else { context.visible() };
        visible.grown(Vec2::splat(self.style.look.as_ref().map_or(0.0, |look| look.reach())))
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
        let Self { placement, glow, blend, moves, style: ItemStyle { is_lit, ref look }, .. } = *self;
        Item { placement, color, glow, blend, is_lit, moves, look: look.clone(), primitive }
    }
}
