//! What an entity inherits from its ancestors when it is drawn: transform, visibility, opacity, flashes, effects and clipping.

use std::sync::Arc;

use glam::{Affine2, BVec2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Blend, Item, Look, Primitive, Rect};
use weft_data::ecs::BitSet;
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use super::effects::{Unlit, look_of};
use crate::logic::Health;
use crate::ui::layout::Scroll;
use crate::ui::widgets::Draggable;
use crate::ui::{Layout, Screen, hides_when_covered, is_kept_off_menu, screen_transform};
use crate::visual::{Camera, Element, Flash, Parallax, inherited_opacity};

/// What is dragged lies over the rest of the interface, and under tooltips.
const DRAGGED_LAYER: i64 = 800_000;

/// How one entity is drawn in this frame.
#[derive(Clone)]
pub(crate) struct Appearance {
    entity: Entity,
    /// From the entity's frame to the world, or to the view if the entity is on the screen.
    pub placement: Affine2,
    pub blend: Blend,
    is_on_screen: bool,
    /// Is added to the layer of each item.
    layer: i64,
    opacity: f32,
    glow: Color,
    moves: BVec2,
    style: ItemStyle,
}

/// The effects that an entity has or inherits.
#[derive(Clone)]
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
        .or(&context.arrangement.affected)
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
            layer: 0,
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
        if is_on_screen && !std::ptr::eq(world, context.top_world) && hides_when_covered(world, entity) {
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
        let mut own =
            Self { entity, placement, blend: Blend::Normal, is_on_screen, layer: 0, opacity, glow, moves, style };
        if context.arrangement.affected.contains(entity.index) {
            own.follow_interface(context, |above| placement_of(above, screen_pose(above)));
        }
        Some(own)
    }

    /// Applies the layers, the clipping and the dragging of the entity and its ancestors.
    fn follow_interface(&mut self, context: &RenderContext<'_>, placement_of: impl Fn(Entity) -> Affine2) {
        let world = context.world;
        let mut shift = None;
        for above in world.lineage(self.entity) {
            self.layer += world.get::<Element>(above).map_or(0, |element| element.layer);
            let clips = world.has::<Scroll>(above) || world.get::<Layout>(above).is_some_and(|layout| layout.clips);
            // What is dragged has left the layouts around it.
            if let Some(found) =
                context.arrangement.get(above).filter(|_| clips && above != self.entity && shift.is_none())
            {
                self.narrow_clip(Rect::centered(Vec2::ZERO, found.size).placed(placement_of(above)));
            }
            shift = shift.or(world.get::<Draggable>(above).filter(|own| own.dragging).map(|own| own.shift));
        }
        if let Some(shift) = shift {
            self.placement.translation += shift;
            self.layer += DRAGGED_LAYER;
            if let Some(look) = self.style.look.as_mut().map(Arc::make_mut) {
                look.clip = look.clip.map(|clip| clip.shifted(shift));
            }
        }
    }

    fn clip(&self) -> Option<Rect> {
        self.style.look.as_ref()?.clip
    }

    fn narrow_clip(&mut self, area: Rect) {
        let look = Arc::make_mut(self.style.look.get_or_insert_default());
        look.clip = Some(look.clip.map_or(area, |clip| clip.intersection(area)));
    }

    /// Cuts off what is outside an area of the entity's frame.
    pub fn clip_to(&mut self, area: Rect) {
        self.narrow_clip(area.placed(self.placement));
    }

    /// Whether the clipping leaves any of an area of the entity's frame.
    pub fn is_unclipped(&self, area: Rect) -> bool {
        self.clip().is_none_or(|clip| clip.overlaps(area.placed(self.placement)))
    }

    pub fn is_on_screen(&self) -> bool {
        self.is_on_screen
    }

    /// For what the entity draws in the view, with nothing that it inherits.
    pub fn in_view(&self, placement: Affine2) -> Self {
        Self { placement, is_on_screen: true, ..Self::plain(self.entity, Transform::default(), BVec2::FALSE) }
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
        let (item, layer) = (self.item(color, primitive), layer.saturating_add(self.layer));
        if self.clip().is_some_and(|clip| !clip.overlaps(item.bounds())) {
            return;
        }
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
            context.draw_at_y(self.entity, layer.saturating_add(self.layer), y, self.item(color, primitive));
        }
    }

    #[inline]
    fn item(&self, color: Color, primitive: Primitive) -> Item {
        let color = if self.opacity == 1.0 { color } else { color.faded(self.opacity) };
        let Self { placement, glow, blend, moves, style: ItemStyle { is_lit, ref look }, .. } = *self;
        Item { placement, color, glow, blend, is_lit, moves, look: look.clone(), primitive }
    }
}
