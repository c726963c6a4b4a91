//! Draws texts, with their live fields filled in.

use glam::Vec2;
use weft_data::components::Transform;
use weft_data::draw::{Primitive, TextBlock};
use weft_data::schema::Color;
use weft_sim::{Registry, RenderContext};

use super::appearance::Appearance;
use crate::text::TextScope;
use crate::ui::Screen;
use crate::visual::Text;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.render_system("text", draw).uses::<Transform>().uses::<Text>().uses::<Screen>();
}

fn draw(context: &mut RenderContext<'_>) {
    let world = context.world;
    let scope = TextScope::of_frame(context);
    for (entity, text) in world.iter::<&Text>().filter(|(_, text)| text.visible) {
        let Some(mut appearance) = Appearance::of(context, entity) else { continue };
        let shown = if context.real_time() > 0.0 { text.typed_letters() } else { usize::MAX };
        let pivot_of = |alignment: u8| [0.5, 0.0, 1.0][usize::from(alignment)];
        let block = Box::new(TextBlock {
            width: text.width,
            pivot: Vec2::new(pivot_of(text.align as u8), pivot_of(text.valign as u8)),
            shown,
            ..scope.block(text.filled(&scope, entity), &text.font, text.size)
        });
        if text.shadow != Color::CLEAR {
            let shadow_offset = appearance.placement.transform_vector2(Vec2::new(0.0, (text.size / 14.0).max(0.5)));
            appearance.placement.translation += shadow_offset;
            appearance.draw(
                context,
                text.layer,
                text.shadow.faded(text.color.opacity()),
                Primitive::Text(block.clone()),
            );
            appearance.placement.translation -= shadow_offset;
        }
        appearance.draw(context, text.layer, text.color, Primitive::Text(block));
    }
}
