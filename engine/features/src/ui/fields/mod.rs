//! Ties the interface to the game's fields.

mod bind;
mod item_edits;
mod list;
mod list_item;
mod write;

use weft_content::Content;
use weft_data::ecs::World;
use weft_sim::{Context, Registry, SystemSetup};

pub(crate) use self::bind::is_empty;
pub(crate) use self::list_item::{ItemList, ListItem};
pub(crate) use self::write::{FieldAddress, check_binding, schema_at, write_field};

pub(super) fn plugin(registry: &mut Registry) {
    registry.component::<ItemList>().check(list::check);
    registry.component::<ListItem>().on("remove_item", item_edits::remove);
    registry.component::<bind::Bind>().check(bind::Bind::check);
}

pub(super) fn declare_uses(system: SystemSetup<'_>) -> SystemSetup<'_> {
    system.uses::<ItemList>().uses::<bind::Bind>()
}

/// Lists come first, so that a new item's own fields are right in its first frame.
pub(super) fn follow_fields(context: &mut Context<'_>) {
    item_edits::write_back(context);
    list::update(context);
    bind::update(context);
}

pub(super) fn preview(world: &mut World, content: &Content) {
    list::preview(world, content);
    bind::preview(world, content);
}
