//! The functions that scripts can call, one file for each topic of the manual.

mod game;
mod language;

use std::sync::{Arc, LazyLock};

use crate::vm::FunctionTable;

/// The table without any plugin's functions.
pub(crate) fn built_in() -> Arc<FunctionTable> {
    static TABLE: LazyLock<Arc<FunctionTable>> = LazyLock::new(|| {
        let mut table = FunctionTable::default();
        game::register(&mut table);
        language::register(&mut table);
        Arc::new(table)
    });
    TABLE.clone()
}
