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

use weft_sim::{Context, Registry};

pub(crate) use self::hit_area::local_area;
use self::state::Menu;
use super::layout::Scroll;
use super::widgets::{Button, Draggable, Tooltip};

pub(crate) fn button_plugin(registry: &mut Registry) {
    registry.component::<Button>().ignores_clock().on("focus", selection::focus);
    let system = registry.system("button", update).run_in_real_time();
    system.uses::<Button>().uses::<Scroll>().uses::<Draggable>().uses::<Tooltip>();
}

fn update(context: &mut Context<'_>) {
    let Some(menu) = Menu::of(context) else { return };
    if typing::work_keyboard(context, &menu) || dragging::go_on(context, &menu) {
        return;
    }
    scrolling::follow_pointer(context, &menu);
    let hovered = pressing::hovered(context, &menu);
    let chosen = selection::update(context, &menu, hovered);
    pressing::update(context, &menu, hovered, chosen);
    typing::take_text(context, &menu);
    tooltips::update(context, &menu, chosen);
}
