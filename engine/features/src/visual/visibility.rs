//! The visibility and opacity that an entity inherits from the sprites and texts above it.

use weft_data::ecs::World;
use weft_data::schema::{Color, Entity};

use super::sprite::Sprite;
use super::text::Text;

/// The product of the opacities of an entity's ancestors, or `None` if any ancestor is hidden.
pub(crate) fn inherited_opacity(world: &World, entity: Entity) -> Option<f32> {
    world.lineage(entity).skip(1).try_fold(1.0, |opacity, above| {
        let of_sprite = world.get::<Sprite>(above).map(|sprite| (sprite.visible, sprite.color));
        let (is_visible, color) = of_sprite
            .or_else(|| world.get::<Text>(above).map(|text| (text.visible, text.color)))
            .unwrap_or((true, Color::WHITE));
        is_visible.then(|| opacity * color.opacity())
    })
}
