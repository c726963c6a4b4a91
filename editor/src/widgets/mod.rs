//! The controls that panels are made of. They know documents, but not the workspace.

mod arrival_picker;
mod controls;
mod form;
mod free_value;
mod key_button;
mod paging;
mod path_filter;
mod picker;
mod sources;
mod template_menu;
mod thumbnails;
mod tile_pictures;
mod tile_sheet;
mod translated;
mod value_editors;
mod value_form;

pub use controls::{
    chip, elided, empty_state, icon_button, icon_toggle, labelled, labelled_button, list_row, padded, primary_button,
    quoted, row, search_box, section, select_text, text_field, toolbar, while_shown,
};
pub use form::{FieldMark, Form, described};
pub use key_button::{KeyMark, diamond};
pub use paging::is_long;
pub use path_filter::PathFilter;
pub use picker::{PickerEntry, dropdown, popup, search_list, search_long_list, search_or_new};
pub use sources::FormSources;
pub use thumbnails::{Thumbnail, Thumbnails};
pub use tile_pictures::{paint_stamp, swatch};
pub use tile_sheet::TileSheet;
pub use translated::{language_entries, paint_translated};
pub use value_editors::knot_entries;
pub use value_form::{blank_value, value_colors, value_form};
