//! Translations as a table of keys by languages: reading it, editing its cells in their files, and CSV.

mod cells;
mod csv_export;
mod csv_import;
mod edits;
mod error;
mod new_keys;
mod table;

pub use csv_import::StringImport;
pub use edits::StringColumn;
pub use error::StringError;
pub use new_keys::can_become_key;
pub use table::{StringRow, StringTable};
