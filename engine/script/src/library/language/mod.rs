//! The functions that need no game: maths, colours, and Rhai's own functions on text, arrays and maps.

mod arrays;
mod callback;
mod colors;
mod functions;
mod iteration;
mod maps;
mod maths;
mod number_formats;
mod ranges;
mod sorting;
mod text;
mod vectors;

use crate::vm::FunctionTable;

pub(super) fn register(table: &mut FunctionTable) {
    maths::register(table);
    vectors::register(table);
    colors::register(table);
    number_formats::register(table);
    text::register(table);
    arrays::register(table);
    iteration::register(table);
    sorting::register(table);
    maps::register(table);
    ranges::register(table);
    functions::register(table);
}
