//! Effects that a designer ticks: on an entity and its children, or on the whole view.

mod entity;
mod looks;
mod view;

use weft_sim::Registry;

pub(crate) use self::entity::{Dissolve, Unlit};
pub(crate) use self::looks::look_of;

pub(crate) fn plugin(registry: &mut Registry) {
    entity::register(registry);
    view::register(registry);
    let system = registry.render_system("draw_effects", |context| {
        looks::find_holders(context);
        view::collect(context);
    });
    view::declare_uses(entity::declare_uses(system)).priority(200);
}
