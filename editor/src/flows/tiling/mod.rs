//! What the brush, kept stamps and the wizard of tile rules do in several steps.

mod brush;
mod stamps;
mod values;
mod wizard;

pub use brush::{add_value, make_room_for, switch_brush};
pub use stamps::{ask_keep_stamp, ask_rename_stamp};
pub use values::ask_delete_value;
pub use wizard::{TemplatePlan, add_group, copy_layers, make_layer};
