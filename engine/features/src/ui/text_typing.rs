//! Types texts out, and counts their pages. That is here and not with `text`, since a theme decides what fits a page.

use weft_data::schema::Entity;
use weft_sim::{Context, Registry};

use super::layout::text_pages;
use crate::text::TextScope;
use crate::visual::Text;

pub(crate) fn plugin(registry: &mut Registry) {
    registry.system("typing", type_letters).run_in_real_time().uses::<Text>();
}

fn type_letters(context: &mut Context<'_>) {
    let is_due = |entity: Entity, text: &Text| text.is_busy() && context.dt_of(entity) > 0.0;
    // Two passes: a text can show the fields of another, and only those that change may count as changed.
    let mut changing = Vec::new();
    for (entity, text) in context.world.iter::<&Text>() {
        let is_typing = is_due(entity, text);
        if is_typing || text.max_lines > 0 || text.pages != 0 {
            let mut pages = text_pages(&TextScope::of(context), entity, text);
            let count = pages.len() as i64;
            let page = is_typing.then(|| pages.swap_remove(text.page.clamp(0, count - 1) as usize));
            let count = if text.max_lines > 0 { count } else { 0 };
            if is_typing || count != text.pages {
                changing.push((entity, count, page));
            }
        }
    }
    for (entity, count, page) in changing {
        let Some(text) = context.world.get_mut::<Text>(entity) else { continue };
        text.pages = count;
        let Some(page) = page else { continue };
        text.type_on(&page, context.dt);
        if !text.typing {
            context.messages.notify(entity, "typed");
        }
    }
}
