//! Turns input into selection, clicks, scrolling, dragging and typing. The widgets of a world form one menu.

mod dragging;
mod hit_area;
mod navigation;
mod pressing;
mod scrolling;
mod selection;
mod state;
mod tooltips;
mod typing;

use weft_data::components::InputHold;
use weft_data::schema::Entity;
use weft_sim::{Context, Registry};

pub(crate) use self::hit_area::local_area;
use self::state::Menu;
use super::layout::Scroll;
use super::widgets::{Button, Draggable, TextField, Tooltip};

pub(crate) fn button_plugin(registry: &mut Registry) {
    registry.component::<Button>().ignores_clock().on("focus", selection::focus);
    let system = registry.system("button", update).run_in_real_time();
    system.uses::<Button>().uses::<Scroll>().uses::<Draggable>().uses::<Tooltip>();
}

/// Registering a component again keeps its place among the columns.
pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<Scroll>().on("loaded", scrolling::let_go_after_load);
    registry.component::<Draggable>().on("loaded", dragging::put_back_after_load);
}

fn update(context: &mut Context<'_>) {
    let Some(menu) = Menu::of(context) else { return };
    if !typing::work_keyboard(context, &menu) && !dragging::go_on(context, &menu) {
        scrolling::follow_pointer(context, &menu);
        let hovered = pressing::hovered(context, &menu);
        let chosen = selection::update(context, &menu, hovered);
        pressing::update(context, &menu, hovered, chosen);
        typing::take_text(context, &menu);
        tooltips::update(context, &menu, chosen);
    }
    hold_input(context);
}

/// While the on-screen keyboard is open or keys carry something, no press reaches the game. So `pause` cancels only that.
fn hold_input(context: &mut Context<'_>) {
    let world = &*context.world;
    let is_busy = |entity: Entity| {
        world.get::<TextField>(entity).is_some_and(|field| field.key >= 0)
            || world.get::<Draggable>(entity).is_some_and(|own| own.dragging && own.is_carried_by_keys)
    };
    let widgets = world.holders_of::<TextField>().or(&world.holders_of::<Draggable>());
    let widgets = widgets.iter().filter_map(|index| world.entity_at(index));
    let is_holding = |entity: Entity| world.get::<InputHold>(entity).is_some_and(|hold| hold.holds_pause);
    let wrong = widgets.filter(|&entity| is_busy(entity) != is_holding(entity));
    for (entity, is_busy) in Vec::from_iter(wrong.map(|entity| (entity, is_busy(entity)))) {
        if is_busy {
            context.world.insert(entity, InputHold { holds_pause: true, ..InputHold::default() });
        } else {
            context.world.remove::<InputHold>(entity);
        }
    }
}
