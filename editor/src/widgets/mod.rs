//! The pieces that panels are made of. They know documents, but not the workspace.

mod controls;
mod form;
mod free_value;
mod picker;
mod thumbnails;
mod tile_sheet;
mod value_editors;

pub use controls::{
    chip, elided, empty_state, icon_button, icon_toggle, labelled, labelled_button, list_row, padded, primary_button,
    row, search_box, section, select_text, text_field, toolbar,
};
pub use form::{Form, Mark, Sources, described};
pub use picker::{Entry, dropdown, popup, search_list, search_or_new};
pub use thumbnails::{Picture, Thumbnails};
pub use tile_sheet::TileSheet;
