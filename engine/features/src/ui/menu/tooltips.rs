//! Shows the tooltip of what is pointed at or selected.

use glam::Vec2;
use weft_content::DeviceKind;
use weft_data::schema::Entity;
use weft_sim::Context;

use super::state::{DIRECTIONS, Menu};
use crate::ui::widgets::Tooltip;

pub(super) fn update(context: &mut Context<'_>, menu: &Menu<'_>, chosen: Option<Entity>) {
    let (world, input) = (&*context.world, menu.input);
    let reached = || world.iter::<&Tooltip>().filter(|(entity, _)| menu.reaches(context, *entity));
    let wanted = if input.device() == DeviceKind::Touch && !input.held("click") || input.wheel() != Vec2::ZERO {
        None
    } else if menu.uses_pointer() {
        menu.pointed(context, reached().map(|(entity, _)| entity))
    } else if DIRECTIONS.iter().any(|(action, _)| input.held(action) || input.pressed(action)) {
        chosen
    } else {
        reached().find(|(_, tooltip)| tooltip.waited > 0).map(|(entity, _)| entity)
    };
    let mut changes = Vec::new();
    for (entity, tooltip) in world.iter::<&Tooltip>() {
        let due = context.updates_in(tooltip.delay) + 1;
        let waited = if wanted == Some(entity) { (tooltip.waited + 1).min(due) } else { 0 };
        if (waited, waited == due) != (tooltip.waited, tooltip.shown) {
            changes.push((entity, Tooltip { waited, shown: waited == due, ..tooltip.clone() }));
        }
    }
    for (entity, tooltip) in changes {
        context.world.insert(entity, tooltip);
    }
}
