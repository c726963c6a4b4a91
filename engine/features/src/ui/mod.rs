//! The interface: entities that are fixed in the view, layouts, widgets, menus, and what covers the view.
//!
//! Each folder imports only those above it:
//!
//! - `fields`: how a widget reads and writes the field that it is bound to, and lists.
//! - `widgets`: the components, each with what is particular to it.
//! - `layout`: gives each part its box. That is a pure function, which a tick and a frame both call.
//! - `menu`: turns input into selection, clicks, scrolling, dragging and typing.

mod containers;
pub(crate) mod curtain;
mod fields;
pub(crate) mod game_screens;
pub(crate) mod layout;
mod menu;
pub(crate) mod screen;
pub(crate) mod text_check;
pub(crate) mod text_typing;
pub(crate) mod theme;
pub(crate) mod widgets;

use weft_content::Content;
use weft_data::ecs::World;
use weft_sim::{Context, Registry};

pub use self::game_screens::title_screen;
pub use self::layout::{Layout, LayoutKind};
pub(crate) use self::menu::{button_plugin, local_area};
pub use self::screen::screen_origin;
pub(crate) use self::screen::{Screen, hides_when_covered, is_kept_off_menu, screen_transform};
pub use self::theme::Theme;
pub use self::widgets::{Button, TextField, bound_components, edited_field, is_rebinding};
use crate::visual::Element;

/// After the game's logic and its tweens, so that a frame shows the values of its own tick.
const PRIORITY: i64 = -190;

pub(crate) fn plugin(registry: &mut Registry) {
    layout::plugin(registry);
    registry.component::<Element>();
    theme::plugin(registry);
    widgets::plugin(registry);
    fields::plugin(registry);
    menu::plugin(registry);
    let system = registry.system("widgets", follow_fields).run_in_real_time().priority(PRIORITY);
    widgets::declare_uses(fields::declare_uses(system));
}

fn follow_fields(context: &mut Context<'_>) {
    fields::follow_fields(context);
    widgets::follow_fields(context);
}

/// Fills the lists of a world that never ticks, for an editor to show. A list with no items gets samples.
pub fn preview_lists(world: &mut World, content: &Content) {
    game_screens::preview(world, content);
    fields::preview(world, content);
}
