//! The visibility and opacity that an entity inherits from the sprites, texts and elements above it.

use weft_data::ecs::World;
use weft_data::schema::{Color, Entity};

use super::element::Element;
use super::sprite::Sprite;
use super::text::Text;

/// The product of the opacities of an entity's ancestors and of its own `element`, or `None` if any of them is hidden.
pub(crate) fn inherited_opacity(world: &World, entity: Entity) -> Option<f32> {
    let elements = world.column::<Element>();
    world.lineage(entity).try_fold(1.0, |mut opacity, above| {
        if let Some(element) = elements.and_then(|elements| elements.get(above.index)) {
            opacity *= element.visible.then_some(element.opacity)?;
        }
        if above == entity {
            return Some(opacity);
        }
        let (is_visible, color) = own_look(world, above);
        is_visible.then(|| opacity * color.opacity())
    })
}

/// Whether the entity's own sprite, text or element hides it.
pub(crate) fn hides_itself(world: &World, entity: Entity) -> bool {
    !own_look(world, entity).0 || world.get::<Element>(entity).is_some_and(|element| !element.visible)
}

fn own_look(world: &World, entity: Entity) -> (bool, Color) {
    let of_sprite = world.get::<Sprite>(entity).map(|sprite| (sprite.visible, sprite.color));
    of_sprite
        .or_else(|| world.get::<Text>(entity).map(|text| (text.visible, text.color)))
        .unwrap_or((true, Color::WHITE))
}
