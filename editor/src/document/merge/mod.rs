//! The one three-way merge of files, for the editor, crash recovery, imports and git. JSON merges by its values, and what lies
//! between the values, such as comments, merges by line.

mod by_line;
mod children;
mod clash;
mod file;
mod git;
mod lines;
mod links;
mod lists;
mod pairing;
mod parts;
mod renames;
mod spelling;
mod strings;
mod tilesets;
mod values;

pub use clash::Clash;
pub use file::merge_files;
pub(super) use file::merge_roots;
pub use git::merge_for_git;
pub(super) use links::entries_of;
pub(super) use spelling::{is_same_value, spelt_alike};
