//! Draws texts, with their live fields filled in.

use glam::{Affine2, Vec2};
use weft_data::components::Transform;
use weft_data::draw::{Primitive, Rect, TextBlock};
use weft_data::schema::{Color, Entity};
use weft_sim::{Registry, RenderContext};

use super::appearance::Appearance;
use crate::text::TextScope;
use crate::ui::layout::styled_text;
use crate::ui::{Layout, Screen};
use crate::visual::Text;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system("text", draw).uses::<Transform>().uses::<Text>().uses::<Screen>();
}

fn draw(context: &mut RenderContext<'_>) {
    let scope = TextScope::of_frame(context);
    for (entity, text) in context.world.iter::<&Text>().filter(|(_, text)| text.visible) {
        let Some(mut appearance) = Appearance::of(context, entity) else { continue };
        let room = room_of(context, entity);
        if room.is_some_and(|room| !appearance.is_unclipped(Rect::centered(Vec2::ZERO, room))) {
            continue;
        }
        let (mut block, color) = styled_text(&scope, entity, text, room.is_some());
        let pivot_of = |alignment: u8| [0.5, 0.0, 1.0][usize::from(alignment)];
        block.pivot = Vec2::new(pivot_of(text.align as u8), pivot_of(text.valign as u8));
        block.width = text.width;
        block.shown = if context.real_time() > 0.0 { text.typed_letters() } else { usize::MAX };
        if let Some(room) = room {
            if scope.is_right_to_left() {
                block.pivot.x = 1.0 - block.pivot.x;
            }
            // Rounding may have taken a pixel from the width that it was measured at.
            block.width = if text.width > 0.0 { text.width.min(room.x + 1.0) } else { room.x + 1.0 };
            appearance.placement *= Affine2::from_translation((block.pivot - 0.5) * room);
        }
        // Exact bounds take shaping, which a text far out of view is spared.
        if !appearance.is_on_screen()
            && !block.rough_bounds().placed(appearance.placement).overlaps(appearance.visible(context))
        {
            continue;
        }
        if text.shadow != Color::CLEAR {
            let shadow_offset = appearance.placement.transform_vector2(Vec2::new(0.0, (block.size / 14.0).max(0.5)));
            appearance.placement.translation += shadow_offset;
            let shadow = Primitive::Text(Box::new(TextBlock { is_shadow: true, ..block.clone() }));
            appearance.draw(context, text.layer, text.shadow.faded(color.opacity()), shadow);
            appearance.placement.translation -= shadow_offset;
        }
        appearance.draw(context, text.layer, color, Primitive::Text(Box::new(block)));
    }
}

/// The size of the box that a text is laid out in, inside its padding.
fn room_of(context: &RenderContext<'_>, entity: Entity) -> Option<Vec2> {
    let size = context.arrangement.get(entity)?.size;
    let padding = context.world.get::<Layout>(entity).map_or(Vec2::ZERO, |layout| layout.padding);
    Some((size - 2.0 * padding).max(Vec2::ZERO))
}
