//! Edits to lists of rules. A layer writes only what it changes, so it keeps following the rules that it inherits.

mod component;
mod list;
mod states;
