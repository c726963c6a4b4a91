//! A list that repeats a type, and what each copy knows of its item.

use weft_data::schema::{Entity, Name, TypeName, Value};
use weft_derive::Component;

use crate::ui::containers::Layout;

/// Has a child of one type for each item of a field. Its `layout` places them, and each has a `list_item`.
#[derive(Component, Clone)]
#[component(group = "Interface", requires(Layout), sync = All)]
pub struct ItemList {
    /// A list, a record, or a number of children.
    #[field(hint = Field)]
    pub field: Name,
    /// What shows one item.
    #[field(name = "type")]
    pub item_type: TypeName,
    /// How many items it shows.
    #[field(runtime)]
    pub count: i64,
    /// The type of the children that it has.
    #[field(runtime, name = "_made")]
    pub(super) made_type: TypeName,
}

/// An `item_list` gives this to each child that it makes, and to that child's own children. They get `item_changed`.
#[derive(Component, Clone, PartialEq)]
#[component(group = "Interface", sync = All)]
pub struct ListItem {
    /// The item. Writing it changes the list, and the message `remove_item` takes it out.
    #[field(runtime)]
    pub value: Value,
    /// Its place in the list, from 0.
    #[field(runtime)]
    pub index: i64,
    /// Its name in a record, or else its index as text.
    #[field(runtime)]
    pub key: Name,
    /// The entity with the `item_list`.
    #[field(runtime)]
    pub list: Option<Entity>,
    /// `value` as the list gave it, which tells what has been written since.
    #[field(runtime, local, name = "_given")]
    pub(super) given: Value,
}
