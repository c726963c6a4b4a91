//! What an entity inherits from its ancestors when it is drawn: place, visibility, opacity and flashes.

use glam::{Affine2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Item, Primitive, Rect};
use weft_data::ecs::{BitSet, World};
use weft_data::schema::{Color, Entity};
use weft_sim::RenderContext;

use crate::parallax::Parallax;
use crate::screen::{Screen, screen_transform};
use crate::tweens::Flash;
use crate::{Health, Sprite, Text};

pub(crate) struct Appearance {
    entity: Entity,
    pub placement: Affine2,
    is_on_screen: bool,
    opacity: f32,
    glow: Color,
}

/// The opacity that an entity's ancestors leave it, or `None` if one of them is hidden.
pub(crate) fn inherited_opacity(world: &World, entity: Entity) -> Option<f32> {
    world.lineage(entity).skip(1).try_fold(1.0, |opacity, above| {
        let of_sprite = world.get::<Sprite>(above).map(|sprite| (sprite.visible, sprite.color));
        let (is_visible, color) = of_sprite
            .or_else(|| world.get::<Text>(above).map(|text| (text.visible, text.color)))
            .unwrap_or((true, Color::WHITE));
        is_visible.then(|| opacity * color.opacity())
    })
}

/// The entities that are not [plain](Appearance::plain).
pub(crate) fn special_entities(world: &World) -> BitSet {
    let mut special = world
        .with_parents()
        .or(&world.holders_of::<Flash>())
        .or(&world.holders_of::<Screen>())
        .or(&world.holders_of::<Parallax>());
    world
        .iter::<&Health>()
        .filter(|(_, health)| health.is_blinked_out())
        .for_each(|(entity, _)| _ = special.insert(entity.index));
    special
}

impl Appearance {
    /// Of an entity that only its own transform places. Crowds are of these, so it asks nothing else.
    #[inline]
    pub fn plain(entity: Entity, pose: Transform) -> Self {
        Self { entity, placement: pose.affine(), is_on_screen: false, opacity: 1.0, glow: Color::CLEAR }
    }

    /// `None` if the entity is hidden.
    pub fn of(context: &RenderContext<'_>, entity: Entity) -> Option<Self> {
        let world = context.world;
        let is_blinked_out =
            world.lineage(entity).any(|above| world.get::<Health>(above).is_some_and(Health::is_blinked_out));
        let opacity = inherited_opacity(world, entity)? * if is_blinked_out { 0.25 } else { 1.0 };
        let glow = world.lineage(entity).find_map(|above| world.get::<Flash>(above)).map_or(Color::CLEAR, Flash::glow);
        let on_screen = screen_transform(world, entity, context.view(), |above| context.local(above));
        let mut pose = on_screen.unwrap_or_else(|| context.pose(entity));
        if let Some(parallax) =
            world.lineage(entity).find_map(|above| world.get::<Parallax>(above)).filter(|_| on_screen.is_none())
        {
            pose.position += parallax.shift(context);
        }
        Some(Self { entity, placement: pose.affine(), is_on_screen: on_screen.is_some(), opacity, glow })
    }

    /// What the frame shows of the space that `placement` leads to.
    pub fn visible(&self, context: &RenderContext<'_>) -> Rect {
        if self.is_on_screen { Rect { min: Vec2::ZERO, max: context.view() } } else { context.visible() }
    }

    #[inline]
    pub fn draw(&self, context: &mut RenderContext<'_>, layer: i64, color: Color, primitive: Primitive) {
        let color = if self.opacity == 1.0 { color } else { color.faded(self.opacity) };
        let item = Item { glow: self.glow, ..Item::new(self.placement, color, primitive) };
        if self.is_on_screen {
            context.draw_on_screen(self.entity, layer, item)
        } else {
            context.draw(self.entity, layer, item)
        }
    }
}
